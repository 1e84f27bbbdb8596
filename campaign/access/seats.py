"""A seat is held by a cookie of its own, so a browser can hold several and stay logged in as a GM."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from hashlib import sha256
from typing import Any, Concatenate

from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.utils.crypto import constant_time_compare

from campaign.access.gms import still_gm, token_of, wants_fragment
from campaign.access.presence import Presence
from campaign.live.regions import Dismissed, Moment, Subscription
from campaign.models import Campaign, Seat
from campaign.models.seats import PREVIEW_PREFIX

COOKIE_PREFIX = "paravent_seat_"
COOKIE_SECONDS = 400 * 24 * 3600  # Browsers allow no longer.


@dataclass(frozen=True)
class Visit:
    seat: Seat

    @property
    def preview(self) -> bool:
        """A GM is looking over the player's shoulder: nothing can be done, and private notes stay private."""
        return self.seat.is_preview

    @property
    def campaign(self) -> Campaign:
        return self.seat.campaign

    @property
    def character_key(self) -> str:
        return self.seat.character.key if self.seat.character else ""


def usable_seats() -> QuerySet[Seat]:
    """A seat sleeps while its character is archived or an NPC."""
    return Seat.objects.filter(Q(character=None) | Q(character__is_player=True, character__archived=False))


def fingerprint(secret: str) -> str:
    """Return what the seat's cookie holds, which cannot be turned back into its link."""
    return sha256(secret.encode()).hexdigest()[:32]


def hand_over(response: HttpResponseBase, seat: Seat) -> None:
    options: dict[str, Any] = {"httponly": True, "samesite": "Lax", "secure": settings.SESSION_COOKIE_SECURE}
    response.set_cookie(COOKIE_PREFIX + seat.key, fingerprint(seat.secret), COOKIE_SECONDS, **options)


def take_back(response: HttpResponseBase, seat: Seat) -> None:
    response.delete_cookie(COOKIE_PREFIX + seat.key, samesite="Lax")


def held_seats(request: HttpRequest) -> list[Seat]:
    keys = [name.removeprefix(COOKIE_PREFIX) for name in request.COOKIES if name.startswith(COOKIE_PREFIX)]
    seats = usable_seats().filter(key__in=keys).select_related("campaign", "character").order_by("pk")
    return [seat for seat in seats if holds(request, seat)]


def seat_view(
    view: Callable[Concatenate[HttpRequest, Visit, ...], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Turn the URL's `seat_key` into a visit, for the seat's holder or, to look only, a GM of its campaign."""

    @wraps(view)
    def authorised(request: HttpRequest, seat_key: str, **arguments: Any) -> HttpResponseBase:
        key = seat_key.removeprefix(PREVIEW_PREFIX)
        seat = usable_seats().select_related("campaign", "character").filter(key=key).first()
        held = seat is not None and seat_key == key and holds(request, seat)
        if seat is None or not (held or (request.method in ("GET", "HEAD") and _is_gm(request, seat))):
            return (
                HttpResponse(status=401) if wants_fragment(request) else no_seat(request, _sleeping_seat(request, key))
            )
        if not held:
            # This is never saved. The page's links and streams are built from the key, and so stay in the preview.
            seat.key, seat.notes = seat.preview_key, ""
        response = view(request, Visit(seat), **arguments)
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return authorised


def no_seat(request: HttpRequest, asleep: Seat | None = None) -> HttpResponse:
    """`asleep` is the visitor's own seat, if their link is still good and only their character is out of play."""
    return render(request, "seats/no_seat.html", {"asleep": asleep}, status=404)


def _sleeping_seat(request: HttpRequest, key: str) -> Seat | None:
    seat = Seat.objects.filter(key=key).exclude(pk__in=usable_seats()).first()
    return seat if seat and holds(request, seat) else None


def still_seated(request: HttpRequest, visit: Visit) -> Callable[[Moment], None]:
    """Return the check that a seat's stream makes before it renders. Renewing the seat's link ends it."""
    seat, check_gm = visit.seat, still_gm(request) if visit.preview else None

    def check(moment: Moment) -> None:
        def secrets() -> dict[int, str]:
            return dict(usable_seats().filter(campaign=moment.campaign).values_list("pk", "secret"))

        if moment.while_unchanged("seats", secrets).get(seat.pk) != seat.secret:
            raise Dismissed
        if check_gm:
            check_gm(moment)

    return check


def count_as_present(request: HttpRequest, visit: Visit, subscription: Subscription) -> None:
    """Count the seat as present for as long as this stream is open. A GM's preview does not count."""
    if not visit.preview:
        presence = Presence(visit.seat, token_of(request.GET.get("page", "")))
        subscription.on_open, subscription.on_close = presence.arrive, presence.leave
        subscription.on_heartbeat, subscription.on_poll = presence.stay, presence.look_in


def holds(request: HttpRequest, seat: Seat) -> bool:
    return constant_time_compare(request.COOKIES.get(COOKIE_PREFIX + seat.key, ""), fingerprint(seat.secret))


def _is_gm(request: HttpRequest, seat: Seat) -> bool:
    return request.user.is_authenticated and seat.campaign.members.filter(user=request.user).exists()
