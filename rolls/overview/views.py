"""The campaign's own page says where the story stands. It shows only what the campaign has."""

from django.core.paginator import Paginator
from django.http import HttpResponse

from campaign.codex import calendar
from campaign.codex.drawing import draw, link
from campaign.codex.links import Found, with_names_linked
from campaign.codex.viewers import Viewer
from campaign.models import Page
from rolls.evening import recap
from rolls.play.calls import Call, gm_dialog, gm_page

THREADS_LISTED = 50


@gm_page
def overview(call: Call) -> HttpResponse:
    campaign, viewer = call.campaign, Viewer.gm(call.campaign)
    threads = campaign.pages.filter(kind=Page.Kind.THREAD, closed=False).only("key", "title", "campaign").reverse()
    newest = Paginator(threads, THREADS_LISTED).page(1)
    words = (last.for_gm.words or "") if (last := recap.newest(campaign)) else ""
    context = {
        "table": call.table,
        "threads": [(thread, link(viewer, Found.of(thread))) for thread in newest],
        "more_threads": newest.has_next(),
        "recap": draw(with_names_linked(viewer, words), viewer),
    }
    return call.render("overview/page.html", **context)


@gm_dialog
def date(call: Call) -> HttpResponse | None:
    if call.posted is None:
        return call.render("overview/date.html")
    calendar.set_date(call.author, call.posted.get("date", ""))
    return None
