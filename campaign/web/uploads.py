"""A request's route and sender decide how much it may weigh. Only its headers are read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve

from campaign import limits
from campaign.access.gms import wants_fragment
from campaign.explain import explain
from campaign.hosting.handler import ASKING, FREE_BYTES, GoAhead
from campaign.refusal import Refusal, gettext_noop

TOO_LARGE = 413
_FORM = gettext_noop("A form takes at most %(limit)s MB, so nothing was saved. Shorten its text.")
_LOGGED_OUT = gettext_noop("Only a GM can send a file this large. Log in, then send it again.")

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


@dataclass(frozen=True)
class _Allowance:
    most_bytes: int
    refusal: Refusal


def takes_upload(megabytes: int, message: str, *, copies: float = 1) -> Callable[[View], View]:
    """Let a GM send this view a file, or several `copies` of one. `message` has a place for the `limit`.

    The form around the file has its usual room too, so the view must still weigh the file itself.
    """

    def declare(view: View) -> View:
        # Any decorator made with `wraps` passes it on.
        most_bytes = int(copies * megabytes * limits.MEGABYTE) + FREE_BYTES
        vars(view)["upload"] = _Allowance(most_bytes, Refusal(message, limit=megabytes))
        return view

    return declare


def refuse_oversized(get_response: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """This middleware acts before the CSRF check, which reads the body, since that runs just before the view."""

    def weighed(request: HttpRequest) -> HttpResponseBase:
        declared = str(request.META.get("CONTENT_LENGTH", ""))
        size = int(declared) if declared.isdecimal() else 0
        if size > FREE_BYTES:
            allowance = _allowance(request)
            if size > allowance.most_bytes:
                template = "components/refusal.html" if wants_fragment(request) else "413.html"
                page = render_to_string(template, {"message": explain(allowance.refusal)})
                return HttpResponse(page, status=TOO_LARGE)
            if getattr(request, "scope", {}).get(ASKING):
                return GoAhead(allowance.most_bytes)
        return get_response(request)

    return weighed


def _allowance(request: HttpRequest) -> _Allowance:
    """Every account is a GM's, and may found a campaign to send files to: membership would add nothing."""
    try:
        upload: _Allowance | None = getattr(resolve(request.path_info).func, "upload", None)
    except Resolver404:
        upload = None
    if not request.user.is_authenticated:
        return _Allowance(FREE_BYTES, Refusal(_LOGGED_OUT) if upload else Refusal(_FORM, limit=limits.FORM_MB))
    return upload or _Allowance(limits.GM_FORM_MB * limits.MEGABYTE, Refusal(_FORM, limit=limits.GM_FORM_MB))
