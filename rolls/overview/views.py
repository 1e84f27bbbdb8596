"""The campaign's own page says where the story stands. It shows only what the campaign has."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from campaign.access.gms import gm_view, still_gm
from campaign.codex import calendar
from campaign.codex.drawing import link, with_links
from campaign.codex.links import Found
from campaign.codex.viewers import Viewer
from campaign.live.regions import Moment, Regions, Subscription
from campaign.live.response import stream_response
from campaign.models import Campaign, Page
from rolls.evening import recap
from rolls.play.calls import Call, gm_dialog, gm_page
from rolls.play.drawing import gathered, pulse

THREADS_LISTED = 20


@gm_page
def overview(call: Call) -> HttpResponse:
    campaign, viewer = call.campaign, Viewer.gm(call.campaign)
    threads = campaign.pages.filter(kind=Page.Kind.THREAD, closed=False).only("key", "title", "campaign").reverse()
    newest = Paginator(threads, THREADS_LISTED).page(1)
    words = (last.for_gm.words or "") if (last := recap.newest(campaign)) else ""
    context = {
        "table": call.table,
        "regions": pulse(campaign),
        "threads": [(thread, link(viewer, Found.of(thread))) for thread in newest],
        "sections": [part for parts in gathered("for_overview", call.table).values() for part in parts],
        "more_threads": newest.has_next(),
        "recap": with_links(words, viewer, last.key) if last else "",
    }
    return call.render("overview/page.html", **context)


@gm_view
def stream(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """It says only that something has changed. The page then asks for itself, so that no roll waits for its figures."""
    check_access = still_gm(request)

    def regions(moment: Moment) -> Regions:
        check_access(moment)
        return pulse(moment.campaign)

    subscription = Subscription(campaign.pk, request.LANGUAGE_CODE, regions, served_last=True)
    return stream_response(request, campaign, subscription)


@gm_dialog
def date(call: Call) -> HttpResponse | None:
    if call.posted is None:
        return call.render("overview/date.html")
    calendar.set_date(call.author, call.posted.get("date", ""))
    return None
