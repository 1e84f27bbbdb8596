"""Inviting players, sitting down, and leaving."""

import segno
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from campaign.accounts.access import gm_view, still_gm
from campaign.live.regions import Moment, Part, Regions, Subscription
from campaign.live.response import stream_response
from campaign.models import Campaign
from campaign.seats import links, presence
from campaign.seats.access import Visit, hand_over, no_seat, seat_view, take_back
from campaign.views.responses import action

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")


def public_address(request: HttpRequest) -> tuple[str, bool]:
    """Where players' phones find this server, and whether they can."""
    if settings.PARAVENT_URL:
        return settings.PARAVENT_URL, True
    own = f"{request.scheme}://{request.get_host()}"
    if not request.get_host().startswith(LOOPBACK_HOSTS):
        return own, True
    if settings.PARAVENT_LAN_ADDRESSES:
        return f"http://{settings.PARAVENT_LAN_ADDRESSES[0]}:{request.get_port()}", True
    return own, False


def _cards(campaign: Campaign, address: str) -> list[Part]:
    here = {seat.pk for seat in presence.connected(campaign)}
    parts: list[Part] = []
    for seat in links.seats_of(campaign):
        link = address + seat.invite_path
        context = {"campaign": campaign, "seat": seat, "link": link, "connected": seat.pk in here, "code": _qr(link)}
        parts.append((seat.key, render_to_string("seats/invite.html#card", context)))
    return parts


def _qr(link: str) -> str:
    # With a fixed mask, since trying all eight is most of the work.
    drawing = segno.make(link, error="m", mask=2).svg_inline(omitsize=True, light="#fff", border=4)
    return mark_safe(drawing)  # noqa: S308


@gm_view
@never_cache
def invite(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    address, reachable = public_address(request)
    context = {"campaign": campaign, "cards": _cards(campaign, address), "reachable": reachable}
    return render(request, "seats/invite.html", context)


@gm_view
def invite_stream(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    check_access, language, (address, _) = still_gm(request), request.LANGUAGE_CODE, public_address(request)

    def regions(moment: Moment) -> Regions:
        check_access(moment)
        return {"seats": moment.while_unchanged(("invites", address, language), lambda: _cards(campaign, address))}

    return stream_response(request, campaign, Subscription(campaign.pk, language, regions))


@gm_view
@action
def renew(request: HttpRequest, campaign: Campaign, key: str) -> None:
    links.renew(get_object_or_404(campaign.seats, key=key))


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link changes nothing, because chat apps open links to preview them."""
    seat = links.usable_seats().select_related("campaign", "character").filter(secret=secret).first()
    if seat is None:
        return no_seat(request)
    if request.method != "POST":
        return render(request, "seats/join.html", {"seat": seat})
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
