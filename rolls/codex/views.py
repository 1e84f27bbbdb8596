"""Reading what a link leads to; listing, editing and giving pages."""

from django.forms import CharField
from django.http import HttpResponse, JsonResponse, QueryDict
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.codex import links, services
from campaign.codex.drawing import link
from campaign.codex.links import Found
from campaign.codex.reading import Reading
from campaign.codex.sections import jottings
from campaign.codex.viewers import Viewer
from campaign.journal.revisions import Revision
from campaign.models import Label, Page
from campaign.pictures.forms import PictureField
from campaign.sheets.services import edit_sheet
from campaign.text.links import link_to
from campaign.web.fields import form_field
from campaign.web.paging import paged
from rolls.codex.lines import tab_of
from rolls.play.calls import Call, gm_action, gm_dialog, gm_page, seat_page
from rolls.play.forms import flag_field
from rolls.scenes.forms import Illustrated


class PageForm(Illustrated):
    title = form_field(Page, "title")
    kind = form_field(Page, "kind")
    needs = form_field(Page, "needs")
    text = form_field(
        Page,
        "text",
        help_text=_("Markdown. Type [[ to link to a name. Players never read what stands between %% and %%."),
    )
    aliases = form_field(Page, "aliases", help_text=_("One on each line. Links find the page by these too."))

    def __init__(self, page: Page, data: QueryDict | None = None) -> None:
        super().__init__(page, page.campaign, data)
        self.fields["text" if page.title else "title"].widget.attrs["autofocus"] = True


PAGES_LISTED = 50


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
    rows = campaign.pages.filter(key__in=keys).defer("text").order_by().prefetch_related("knowledge__knower")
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
    sent = call.read(name=CharField(required=False), picture=PictureField(call.campaign, required=True))
    attachment = services.add_attachment(call.author, **sent)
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
    is_public = page.knowledge.filter(knower=None).exists()
    return call.render("codex/give.html", page=page, players=call.players_knowing(page), is_public=is_public)


@gm_action
def describe(call: Call, key: str) -> None:
    edit_sheet(call.author, key, {"shows_description": call.read(on=flag_field())["on"]})
