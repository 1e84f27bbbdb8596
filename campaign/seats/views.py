"""The GM invites players here, and they take their seats, keep notes and leave."""

import segno
from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from campaign import limits
from campaign.access import presence
from campaign.access.gms import gm_view, still_gm
from campaign.access.seats import Visit, hand_over, held_seats, no_seat, seat_view, take_back, usable_seats
from campaign.hosting import lan
from campaign.live.regions import Moment, Part, Regions, Subscription
from campaign.live.response import stream_response
from campaign.memo import Memo
from campaign.models import Campaign, Seat
from campaign.seats import services
from campaign.seats.services import save_notes, version_of
from campaign.web.fields import LongText
from campaign.web.page_forms import mark_saved
from campaign.web.responses import CONFLICT, action, refusable, valid

# Any change at the table has the open Invite page drawn again, and few of them change a card.
_drawn_pages: Memo[list[Part]] = Memo(32)
_drawn_cards: Memo[str] = Memo(2 * limits.CHARACTERS)


class NotesForm(forms.Form):
    notes = LongText(label=_("Private notes"), required=False, strip=False, max_length=limits.NOTES)
    seen = forms.CharField(required=False)


def _cards(campaign: Campaign, address: str) -> list[Part]:
    here = presence.connected_keys(campaign)
    return _drawn_pages.get(
        (campaign.key, campaign.name, address, get_language(), here, services.roll_call(campaign)),
        lambda: [(seat.key, _card(campaign, seat, address, seat.key in here)) for seat in services.seats_of(campaign)],
    )


def _card(campaign: Campaign, seat: Seat, address: str, connected: bool) -> str:
    link = address + seat.invite_path
    context = {"campaign": campaign, "seat": seat, "link": link, "connected": connected}
    return _drawn_cards.get(
        (campaign.name, str(seat), link, connected, get_language()),
        lambda: render_to_string("seats/invite.html#card", context | {"code": qr_code(link)}),
    )


def qr_code(link: str) -> str:
    # The mask is fixed, since trying all eight is most of the work.
    drawing = segno.make(link, error="m", mask=2).svg_inline(omitsize=True, light="#fff", border=4)
    return mark_safe(drawing)  # noqa: S308


@gm_view
@never_cache
def invite(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    offered = lan.addresses_to_offer(request)
    if request.method == "POST":
        if request.POST.get("address") in offered:
            request.session[lan.CHOSEN_ADDRESS] = request.POST["address"]
        else:
            messages.error(request, gettext("This computer no longer has that address."))
        return redirect(request.path)
    address, reachable = lan.public_address(request)
    context = {
        "campaign": campaign,
        "cards": _cards(campaign, address),
        "reachable": reachable,
        "addresses": offered,
        "chosen": lan.chosen_address(request, offered),
    }
    return render(request, "seats/invite.html", context)


@gm_view
def invite_stream(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    check_access, language, (address, _) = still_gm(request), request.LANGUAGE_CODE, lan.public_address(request)

    def regions(moment: Moment) -> Regions:
        check_access(moment)
        key = ("invites", address, language)
        return {"seats": moment.while_unchanged(key, lambda: _cards(moment.campaign, address))}

    return stream_response(request, campaign, Subscription(campaign.pk, language, regions, served_last=True))


@gm_view
@action
def renew(request: HttpRequest, campaign: Campaign, key: str) -> None:
    services.renew(get_object_or_404(campaign.seats, key=key))


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link changes nothing, because chat apps open links to preview them."""
    seat = usable_seats().select_related("campaign", "character").filter(secret=secret).first()
    if seat is None:
        return no_seat(request, Seat.objects.filter(secret=secret).first())
    if request.method != "POST":
        # Those who are seated are not redirected: scripts count on this page and its one button.
        return render(request, "seats/join.html", {"seat": seat, "is_held": seat in held_seats(request)})
    response = redirect(seat)
    hand_over(response, seat)
    return response


@seat_view
def leave(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Only this browser leaves: the link and the seat's other devices go on working."""
    if visit.preview:
        raise Http404
    if request.method != "POST":
        return render(request, "seats/leave.html", {"seat": visit.seat})
    messages.success(request, gettext("This device has left the seat."))
    response = redirect("home")
    take_back(response, visit.seat)
    return response


@seat_view
@refusable
def notes(request: HttpRequest, visit: Visit) -> HttpResponse:
    seat, in_conflict = visit.seat, False
    if visit.preview or not seat.character:
        raise Http404
    if request.method == "POST":
        written = valid(NotesForm(request.POST)).cleaned_data
        in_conflict = not save_notes(seat, written["notes"], written["seen"].split())
    context = {"notes": seat.notes, "seen": version_of(seat.notes), "in_conflict": in_conflict}
    if in_conflict:
        return render(request, "seats/notes.html", context, status=CONFLICT)
    return mark_saved(request, render(request, "seats/notes.html", context))
