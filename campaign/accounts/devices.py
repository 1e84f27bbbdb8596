"""A browser that has been logged in to an account has its own count of failures, which no stranger can raise.

Behind a tunnel or on a shared network, its address alone would not tell it from the stranger.
"""

import secrets
from collections.abc import Callable
from ipaddress import IPv6Address, IPv6Network, ip_address

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from campaign.access.seats import COOKIE_SECONDS

# Axes counts by address, so each device gets one from the block that is reserved for discarding (RFC 6666).
_STAND_INS = IPv6Network("100::/64")
# So many addresses on the word of an unlisted proxy have a count of their own, for each name.
MOST_CLAIMED = 10


def address_of(request: HttpRequest) -> str | None:
    """Return the address under which a login's failures are counted."""
    name = User.normalize_username(request.POST.get("username", "").strip())
    peer: str | None = request.META.get("REMOTE_ADDR")
    if "\0" in name:
        return peer
    user = User.objects.filter(username=name).first()
    return (user and _stand_in(request, user)) or _claimed(request, name) or peer


def _claimed(request: HttpRequest, name: str) -> str | None:
    """Return the visitor's address according to a proxy on this machine, where PARAVENT_PROXY lists none.

    A bare tunnel passes on whatever the visitor wrote, so endless addresses must not give endless tries.
    """
    if not settings.PARAVENT_URL or settings.PARAVENT_PROXIES or request.META.get("REMOTE_ADDR") != "127.0.0.1":
        return None
    try:
        address = ip_address(request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip())
    except ValueError:
        return None
    if isinstance(address, IPv6Address):  # One subscriber has a whole /64.
        address = address.ipv4_mapped or IPv6Address(int(address) >> 64 << 64)
    failed = AccessAttempt.objects.filter(username=name, attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    counted = set(failed.values_list("ip_address", flat=True))
    return str(address) if str(address) in counted or len(counted) < MOST_CLAIMED else None


def remember(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """This middleware marks the browser when it logs in, changes its password or logs out."""

    def respond(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or not request.path.startswith(("/accounts/", "/admin/")):
            return get_response(request)
        was = request.user if request.user.is_authenticated else None
        response = get_response(request)
        user = request.user if request.user.is_authenticated else was
        if isinstance(user, User) and not _stand_in(request, user):
            response.set_signed_cookie(
                _cookie(user),
                str(_STAND_INS[secrets.randbits(64)]),
                salt=user.password,
                max_age=COOKIE_SECONDS,
                httponly=True,
                samesite="Lax",
                secure=settings.SESSION_COOKIE_SECURE,
            )
        return response

    return respond


def _cookie(user: User) -> str:
    return f"paravent_device_{user.pk}"


def _stand_in(request: HttpRequest, user: User) -> str | None:
    """The password's hash is in the signature, so whoever knew an older password has no tries of their own."""
    return request.get_signed_cookie(_cookie(user), None, salt=user.password)
