"""Reading what a link leads to; listing, editing and giving pages."""

from functools import partial

from django.http import HttpResponse, JsonResponse

from campaign import limits
from campaign.codex import links, services
from campaign.codex.drawing import link
from campaign.codex.links import Found
from campaign.codex.reading import Reading
from campaign.codex.sections import jottings
from campaign.codex.viewers import Viewer
from campaign.journal.revisions import Revision
from campaign.models import Label, Page
from campaign.sheets.services import edit_sheet
from campaign.text.links import link_to
from campaign.web.paging import paged
from rolls.codex.forms import AttachmentForm, OnOffForm, PageForm
from rolls.codex.lines import tab_of
from rolls.play.calls import Call, gm_action, gm_dialog, gm_page, seat_page

PAGES_LISTED = 100


def _read(call: Call, viewer: Viewer, ref: str) -> Reading:
    return Reading(viewer, viewer.looked_up(ref), all_links="all" in call.request.GET)


@gm_page
def look_up(call: Call, ref: str) -> HttpResponse:
    template = "codex/reading.html" if "tab" in call.request.GET else "codex/whole.html"
    return call.render(template, read=_read(call, Viewer.gm(call.campaign), ref))


@seat_page
def seat_look_up(call: Call, ref: str) -> HttpResponse:
    assert call.visit
    template = "codex/seat_reading.html" + "#reading" * (call.request.headers.get("HX-Target") == "dialog")
    read = _read(call, Viewer.at(call.visit.seat), ref)
    jotting = jottings(call.visit, read.sort, [read.row.key]).get(read.row.key, "")
    return call.render(template, read=read, jotting=jotting)


@gm_page
def pages(call: Call) -> HttpResponse:
    """They are listed by their labels, which sort without regard to accents or case."""
    campaign, kind = call.campaign, call.request.GET.get("kind", "")
    labels = Label.objects.filter(campaign=campaign, sort="page", is_alias=False).order_by("whole", "key")
    if kind:
        labels = labels.filter(key__in=campaign.pages.filter(kind=kind).values("key"))
    shown = paged(call.request, labels.values_list("key", flat=True), PAGES_LISTED)
    keys = list(shown.rows)
    rows = campaign.pages.filter(key__in=keys).defer("text").prefetch_related("knowledge__knower")
    listed = [
        (page, link(Viewer.gm(campaign), Found.of(page))) for page in sorted(rows, key=lambda one: keys.index(one.key))
    ]
    used = set(campaign.pages.order_by().values_list("kind", flat=True).distinct())
    kinds = [choice for choice in Page.Kind.choices if choice[0] in used]
    return call.render("codex/list.html", listed=listed, paged=shown, kinds=kinds, kind=kind)


@gm_page
def names(call: Call) -> HttpResponse:
    asked = call.request.GET
    found = links.completions(call.campaign, asked.get("q", ""), of_pictures="pictures" in asked)
    return JsonResponse({"names": [{"title": title, "link": link_to(title)} for title in found]})


@gm_action
def attach(call: Call) -> HttpResponse:
    attachment = services.add_attachment(call.author, **call.read(partial(AttachmentForm, call.campaign)))
    return JsonResponse({"link": f"!{link_to(attachment.name)}"})


@gm_dialog
def edit(call: Call, key: str = "") -> HttpResponse | None:
    page = services.find_page(call.campaign, key) if key else _blank(call)
    saved: list[Page] = []

    def save(revision: Revision) -> None:
        saved.append(services.save_page(call.author, revision, key))

    answer = call.edit(PageForm(page, call.posted), save, "codex/editor.html", page=page)
    return tab_of(saved[0]) if saved and not key else answer


def _blank(call: Call) -> Page:
    kind, title = call.request.GET.get("kind", ""), call.request.GET.get("title", "")[: limits.NAME]
    return Page(campaign=call.campaign, title=title, kind=kind if kind in Page.Kind.values else Page.Kind.OTHER.value)


@gm_dialog
def give(call: Call, key: str) -> HttpResponse | None:
    if call.posted is not None:
        services.give(call.author, key, call.posted.getlist("to"))
        return None
    page = services.find_page(call.campaign, key)
    knowers = set(page.knowledge.values_list("knower", flat=True))
    players = [(one, not knowers.isdisjoint({one.pk, None})) for one in call.table.cast if one.is_player]
    return call.render("codex/give.html", page=page, players=players, is_public=None in knowers)


@gm_action
def describe(call: Call, key: str) -> None:
    edit_sheet(call.author, key, {"shows_description": call.read(OnOffForm)["on"]})
