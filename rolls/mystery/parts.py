"""The conclusions' cards, for the GM's pages. None is a live region: no roll waits for their figures."""

from collections.abc import Collection
from fractions import Fraction
from itertools import accumulate
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from campaign.codex.conclusions import conclusions_in, leading_from
from campaign.models import Campaign, Page, Scene
from campaign.web.paging import Paged, paged
from campaign.web.tags import percent
from rolls.mystery.outlook import Mystery, Outlook
from rolls.play.drawing import register
from rolls.play.table import Table

MOST_LISTED = 20
# Past this many, a conclusion is one line until it is opened, so that a long campaign's page stays light.
MOST_WHOLE = 6
# Among so many, no further one opens by itself once this many rows are in sight.
_MOST_ROWS = 20
# Under this chance, one table in three misses the conclusion.
RISKY = Fraction(2, 3)

# A scene may lead to 200 of these, so they are drawn without a template.
_CARD = (
    '<article class="card conclusion {state}" id="conclusion-{key}" data-conclusion="{title}" data-chance="{chance}"'
    ' data-alerts><header>{fold}<h3>{title}</h3><p><span class="soft">{tally}</span> <b>{verdict}</b></p></header>'
    "{body}</article>"
)
_OPEN = '<input type="hidden" name="open" value="{}">'
_FOLD = '<input type="checkbox" class="fold" name="open" value="{}" aria-label="{}"{}>'


@register.simple_tag
def all_conclusions(table: Table, request: HttpRequest) -> tuple[list[SafeString], Paged]:
    """The first page has the newest."""
    shown = paged(request, conclusions_in(table.campaign).reverse().values_list("key", flat=True), MOST_LISTED)
    return _cards(table, Mystery(table).outlooks(list(shown.rows)), request, with_grid=True), shown


@register.simple_tag
def conclusions_of_scene(table: Table, scene: Scene, request: HttpRequest) -> list[SafeString]:
    return _cards(table, _led_to(table, list(scene.clues.values_list("key", flat=True))), request, with_grid=False)


@register.simple_tag
def out_of_reach(table: Table, clues: list[str]) -> list[str]:
    """Return the titles of the conclusions of these clues that too few clues can still lead to."""
    outlooks = _led_to(table, clues, weighs=False)
    return [each.title for each in outlooks if sum(bool(trail.lead.chance) for trail in each.trails) < each.needs]


@register.simple_tag
def conclusion_card(campaign: Campaign, page: Page) -> SafeString:
    table = Table(campaign)
    cards = (_card(each, _body(table, each, with_grid=True)) for each in Mystery(table).outlooks([page.key]))
    return SafeString("".join(cards))


def _led_to(table: Table, clues: list[str], *, weighs: bool = True) -> list[Outlook]:
    keys = {each.key for found in leading_from(table.campaign, clues).values() for each in found}
    return Mystery(table, weighs=weighs).outlooks(keys) if keys else []


def _cards(table: Table, outlooks: list[Outlook], request: HttpRequest, *, with_grid: bool) -> list[SafeString]:
    """A page that draws itself again says which cards are open, so that none folds under the pointer."""
    if len(outlooks) <= MOST_WHOLE:
        return [_card(each, _body(table, each, with_grid=with_grid), format_html(_OPEN, each.key)) for each in outlooks]
    opened: Collection[str] = request.GET.getlist("open")
    if "HX-Request" not in request.headers:
        ahead = [each for each in outlooks if not each.is_reached][:MOST_WHOLE]
        above = accumulate((len(each.trails) for each in ahead), initial=0)
        opened = [each.key for each, rows in zip(ahead, above, strict=False) if rows < _MOST_ROWS]
    return [
        _card(
            each,
            _body(table, each, with_grid=with_grid) if each.key in opened else "",
            format_html(_FOLD, each.key, each.title, " checked" * (each.key in opened)),
        )
        for each in outlooks
    ]


def _card(outlook: Outlook, body: str, fold: str = "") -> SafeString:
    chance = outlook.prospect.chance
    if outlook.is_reached:
        state, verdict = "reached", gettext("Reached")
    elif not chance:
        state, verdict = "lost", gettext("Out of reach")
    else:
        state, verdict = "risky" if chance < RISKY else "likely", percent(chance)
    wording = gettext("Clues: %(known)s") if outlook.known > outlook.needs else gettext("Clues: %(known)s of %(needs)s")
    tally = wording % {"known": outlook.known, "needs": outlook.needs}
    parts = {"state": state, "verdict": verdict, "tally": tally, "fold": fold, "body": body}
    return format_html(_CARD, key=outlook.key, title=outlook.title, chance=f"{float(chance):.6f}", **parts)


def _body(table: Table, outlook: Outlook, *, with_grid: bool) -> SafeString:
    players = table.players if with_grid else []
    table.sheets(one.key for one in players)
    context: dict[str, Any] = {
        "campaign": table.campaign,
        "outlook": outlook,
        "players": [(one, table.face(one.key)) for one in players],
        "rows": [
            (trail, [(one, one.pk in trail.knowers or None in trail.knowers) for one in players])
            for trail in outlook.trails
        ],
        "nobody_searches": not table.able_party and any(trail.state == "sought" for trail in outlook.trails),
    }
    return render_to_string("mystery/conclusion.html", context)
