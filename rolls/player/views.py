"""The page on a player's phone, or on the shared screen."""

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.gzip import gzip_page

from campaign.access.seats import Visit, count_as_present, hand_over, seat_view, still_seated
from campaign.codex.sections import SECTIONS
from campaign.live.regions import Moment, Regions, Subscription
from campaign.live.response import stream_response
from campaign.seats.services import version_of
from campaign.sheets.forms import SheetForm
from campaign.sheets.views import save_sheet_form
from campaign.web.page_forms import form_author, posted, status_of
from rolls.play.calls import Call, seat_page
from rolls.play.drawing import shared_table
from rolls.play.table import Table
from rolls.player.chances import chances
from rolls.player.parts import seat_regions

TABS = {"play": _("Play"), "clues": _("Notebook"), "sheet": _("Sheet"), "journal": _("Journal")}


@seat_view
@gzip_page
@ensure_csrf_cookie
def page(request: HttpRequest, visit: Visit) -> HttpResponse:
    seat, moment = visit.seat, Moment(visit.seat.campaign)
    regions = seat_regions(moment, visit)
    context = {"seat": seat, "read_only": visit.preview, "regions": regions}
    if seat.character:
        context |= chances(shared_table(moment), visit.character_key, QueryDict()) | {
            "seen": version_of(seat.notes),
            "tabs": TABS,
            "notebook": [(section.name, regions[section.name]) for section in SECTIONS],
        }
    response = render(request, "player/page.html" if seat.character else "player/shared_screen.html", context)
    if not visit.preview:
        hand_over(response, seat)  # Each visit starts the cookie's life again.
    return response


@seat_view
def stream(request: HttpRequest, visit: Visit) -> HttpResponse:
    check_access, campaign = still_seated(request, visit), visit.seat.campaign

    def regions(moment: Moment) -> Regions:
        check_access(moment)
        return seat_regions(moment, visit)

    subscription = Subscription(campaign.pk, request.LANGUAGE_CODE, regions)
    count_as_present(request, visit, subscription)
    return stream_response(request, campaign, subscription)


@seat_view
def edit_sheet(request: HttpRequest, visit: Visit) -> HttpResponse:
    seat = visit.seat
    if not seat.character:
        raise Http404
    if request.method != "POST" and not seat.character.open_to_player:
        return redirect(seat)
    form = SheetForm(Table(seat.campaign).sheet(visit.character_key), posted(request), for_player=True)
    unsaved = save_sheet_form(form, form_author(request, seat.campaign, seat.character.name))
    if unsaved is None:
        return redirect(seat)
    return render(request, "player/editor.html", {"seat": seat, "form": unsaved}, status=status_of(unsaved))


@seat_page
def my_chances(call: Call) -> HttpResponse:
    return call.render("player/chances.html", **chances(call.table, call.player.key, call.request.GET))
