"""Views load and authorise in one step. What is not yours does not exist: a 404, never a 403."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.contrib.sessions.models import Session
from django.forms import CheckboxInput
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase

from campaign.journal import Author
from campaign.live.regions import Dismissed, Moment
from campaign.models import Campaign, Member, direct

TOKEN_LENGTH = 64


def gm_view(
    view: Callable[Concatenate[HttpRequest, Campaign, ...], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Turn the URL's `campaign_key` into the campaign, for its GMs only."""

    @wraps(view)
    def authorised(request: HttpRequest, campaign_key: str, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            if wants_fragment(request):
                return HttpResponse(status=401)
            return redirect_to_login(request.get_full_path())
        for campaign in direct.select(Campaign, key=campaign_key):
            if direct.values(Member, "id", campaign_id=campaign.pk, user_id=request.user.pk):
                return view(request, campaign, **arguments)
        raise Http404

    return authorised


def wants_fragment(request: HttpRequest) -> bool:
    """A fragment or a stream has no use for a login page: on a 401 the script reloads the whole page instead."""
    return "HX-Request" in request.headers or "text/event-stream" in request.headers.get("Accept", "")


def still_gm(request: HttpRequest) -> Callable[[Moment], None]:
    """Return the check that a GM's stream makes before it renders. Logging out or losing the campaign ends it."""
    user_id, session_key = request.user.pk, request.session.session_key or ""

    def check(moment: Moment) -> None:
        if not (
            direct.values(Member, "id", campaign_id=moment.campaign.pk, user_id=user_id)
            and direct.values(User, "id", id=user_id, is_active=True)
            and direct.values(Session, "pk", session_key=session_key)
        ):
            raise Dismissed

    return check


def author_of(request: HttpRequest, campaign: Campaign, name: str = "") -> Author:
    """A player acts under their character's `name`, and a GM under that of their account."""
    token = token_of(request.POST.get("token", ""))
    if name:
        return Author(campaign, name, token, is_player=True)
    return Author(campaign, request.user.get_username(), token, secret=is_secret(request))


def is_secret(request: HttpRequest) -> bool:
    """While the GM's screen is in its Secret state, each of its previews, acts and streams says so."""
    return any(
        CheckboxInput().value_from_datadict(data, request.FILES, "secret") for data in (request.POST, request.GET)
    )


def token_of(text: str) -> str:
    return "".join(filter(str.isalnum, text))[:TOKEN_LENGTH]
