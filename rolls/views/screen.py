"""The GM screen: one page that never reloads."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.views.decorators.csrf import ensure_csrf_cookie

from campaign.access import gm_view, still_gm
from campaign.journal.reading import GM, WINDOW, render_entries
from campaign.live.regions import Moment, Regions, Subscription
from campaign.live.response import stream_response
from campaign.models import Campaign
from rolls.play.table import Table
from rolls.views import cast
from rolls.views.order import gm_order
from rolls.views.panel import Panel


def table_regions(table: Table) -> Regions:
    campaign = table.campaign
    # What is not a region, such as the roll panel, asks for itself again when the pulse changes.
    pulse = format_html('<span data-part="pulse">{}</span>', campaign.table_revision)
    return cast.cast_regions(table) | {"order": gm_order(table), "pulse": [("pulse", pulse)]}


def journal_region(campaign: Campaign) -> Regions:
    entries = render_entries(GM.entries(campaign)[:WINDOW], campaign, GM)
    return {"journal": [*entries] or [("hint", render_to_string("screen/screen.html#no-entries"))]}


@gm_view
@ensure_csrf_cookie
def screen(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    table = Table(campaign)
    regions = table_regions(table) | journal_region(campaign)
    context = {"campaign": campaign, "regions": regions, "panel": Panel(table, request.GET)}
    return render(request, "screen/screen.html", context)


@gm_view
def stream(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    check_access, language = still_gm(request), request.LANGUAGE_CODE

    def regions(moment: Moment) -> Regions:
        check_access(moment)
        now = moment.campaign
        of_table = moment.while_unchanged(("gm", language), lambda: table_regions(shared_table(moment)))
        return of_table | moment.once(("gm journal", language), lambda: journal_region(now))

    return stream_response(request, campaign, Subscription(campaign.pk, language, regions))


def shared_table(moment: Moment) -> Table:
    return moment.once("table", lambda: Table(moment.campaign))


@gm_view
def find_characters(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    context = {"text": text, "found": cast.search(Table(campaign), text) if text else []}
    return render(request, "screen/cast.html#found", context)
