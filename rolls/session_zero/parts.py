"""How a character in the making is laid out, and where the budget shows on other features' pages."""

from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from django.forms import BoundField
from django.template import Context
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign.live.regions import Regions
from campaign.models import Campaign, Trait
from campaign.sheets.experience import settled_values
from campaign.sheets.forms import SheetForm
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import Values, values_of
from campaign.starters import BACKGROUNDS
from rolls.models import Budget
from rolls.play.drawing import draw, register
from rolls.play.table import Table
from rolls.rules.dice.budget import Purse, Sort, price_of_next_dot
from rolls.rules.dice.system import Check
from rolls.session_zero.forms import MakingForm
from rolls.session_zero.making import Jotted, Making, Scale
from rolls.session_zero.services import newcomers_of

TITLES: dict[Sort, Any] = {
    "attribute": _("Attributes"),
    "skill": _("Skills"),
    "arete": _("Arete"),
    "sphere": _("Spheres"),
    "willpower": _("Willpower"),
    "background": _("Backgrounds"),
}


class Row(NamedTuple):
    scale: Scale
    field: BoundField
    speciality: BoundField | None
    # The next dot takes a typical roll from the first of these chances to the second, and costs so many freebies.
    odds: tuple[Fraction, Fraction] | None
    price: int


def editor(form: MakingForm, making: Making) -> dict[str, Any]:
    """Return the context of the editor: a section for each sort of rating, with a fold for each of its groups."""
    tally, sections = making.tally, []
    for sort, title in TITLES.items():
        folds = [
            {
                "title": _group_name(group),
                "purse": tally and tally.purse(sort, group),
                "rows": [_row(form, making, scale) for scale in scales],
            }
            for group, scales in _groups(making, sort)
        ]
        section = {"sort": sort, "title": title, "folds": folds, "purse": tally and tally.purse(sort)}
        free = making.budget.free(sort) if making.budget else ()
        sections += [section | {"free": free, "typical": _typical(making, sort)}] if folds else []
    lists = [
        (heading, form.lines_under(heading.key), tally and heading.key == BACKGROUNDS and tally.purse("background"))
        for heading in making.headings
    ]
    return {"form": form, "making": making, "sections": sections, "lists": lists}


def _groups(making: Making, sort: Sort) -> list[tuple[str, list[Scale]]]:
    order = [*Trait.Group.values, ""]
    scales = sorted((each for each in making.scales if each.sort == sort), key=lambda each: order.index(each.group))
    return [(group, list(members)) for group, members in groupby(scales, lambda each: each.group)]


def _group_name(group: str | None) -> str:
    return str(Trait.Group(group).label) if group else ""


def _row(form: MakingForm, making: Making, scale: Scale) -> Row:
    speciality = form[scale.speciality] if scale.speciality else None
    dots, odds = making.values[scale.key], None
    if dots >= scale.maximum:
        return Row(scale, form[scale.key], speciality, None, 0)
    if (rest := _typical(making, scale.sort)) is not None:
        system = making.table.game.system_for(magic=scale.sort == "arete")
        now, then = (system.chance(Check(rest + each, system.usual_difficulty)) for each in (dots, dots + 1))
        odds = now, then
    price = price_of_next_dot(making.budget, making.rated, scale.key) if making.budget else 0
    return Row(scale, form[scale.key], speciality, odds, price)


def _typical(making: Making, sort: Sort) -> int | None:
    """Return what the rest of a typical roll adds to such a rating, or None if it shows no odds.

    The other traits of that roll are each halfway up their scale, so that one row's odds never move with another's.
    """
    if sort in ("sphere", "background") or not making.table.rules.players_see_odds:
        return None
    if sort not in ("attribute", "skill"):
        return 0
    halfway = {each.sort: (each.minimum + each.maximum) // 2 for each in reversed(making.scales)}
    attributes = len(making.table.catalog.starter.action)
    return attributes * halfway.get("attribute", 0) + halfway.get("skill", 0) - halfway.get(sort, 0)


@register.filter
def purse_name(purse: Purse) -> str:
    return _group_name(purse.group) or str(TITLES[purse.sort])


@register.inclusion_tag("session_zero/summary.html")
def summary_of(making: Making) -> dict[str, Any]:
    """Show what a character has, and leave out what is at 0."""
    values, parts = making.values, []
    for sort, title in TITLES.items():
        rated = [each for each in making.scales if each.sort == sort and values[each.key]]
        worded = [(each.name, values[each.key], values.get(each.speciality)) for each in rated]
        parts.append(("" if sort in ("arete", "willpower") else title, worded))
    parts += [(each.name, [line[1:] for line in making.lines if line.heading == each.key]) for each in making.headings]
    return {"making": making, "parts": [part for part in parts if part[1]]}


def for_gm(table: Table) -> Regions:
    waiting = list(newcomers_of(table.campaign).filter(submitted=True))
    context = {"campaign": table.campaign, "waiting": waiting}
    return {"newcomers": [draw("newcomers", "session_zero/page.html#waiting", context)] if waiting else []}


def making_of(sheet: Sheet, typed: Values | None = None) -> Making:
    """Return a sheet of the campaign as the budget sees it, which is without the lines for the GM alone."""
    keys = {heading.pk: key for key, heading in sheet.catalog.headings.items()}
    lines = sheet.lines if sheet.character.pk else []
    backgrounds = [
        Jotted(BACKGROUNDS, line.name, line.number, "")
        for line in lines
        if keys[line.heading_id] == BACKGROUNDS and not line.gm_only
    ]
    return Making(Table(sheet.character.campaign), values_of(sheet) | (typed or {}), backgrounds)


def _is_counted(sheet: Sheet) -> bool:
    """The budget is for a player character who has not yet played."""
    one = sheet.character
    return one.is_player and Budget.of(one.campaign) is not None and not (one.pk and settled_values(sheet))


@register.simple_tag
def over_budget(sheet: Sheet) -> str:
    return render_to_string("session_zero/tally.html#over", {"making": making_of(sheet)}) if _is_counted(sheet) else ""


@register.simple_tag(takes_context=True)
def budget_bar(context: Context, form: SheetForm) -> str:
    if not _is_counted(sheet := form.sheet):
        return ""
    if form.for_player:
        address = reverse("seat_tally", args=[context["seat"].key])
    else:
        address = reverse("tally", args=[sheet.character.campaign.key], query={"who": "" if form.is_new else sheet.key})
    return render_to_string("session_zero/tally.html#asking", {"address": address, "making": making_of(sheet)})


@register.simple_tag
def budget_rules(campaign: Campaign) -> str:
    if not (budget := Budget.of(campaign)):
        return ""
    allowance = budget.allowance
    rows = [(title, free, allowance.price(sort)) for sort, title in TITLES.items() if (free := allowance.free(sort))]
    is_usual = allowance == Budget.usual(campaign).allowance
    return render_to_string("session_zero/rules.html", {"budget": allowance, "rows": rows, "is_usual": is_usual})
