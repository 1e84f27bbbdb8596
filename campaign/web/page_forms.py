"""These helpers serve the pages with an ordinary, whole-page form."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from urllib.parse import parse_qs, urlsplit

from django.contrib.auth import REDIRECT_FIELD_NAME
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict

from campaign.access.gms import author_of, token_of
from campaign.journal import Author
from campaign.models import Campaign
from campaign.web.responses import REFUSED


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def form_author(request: HttpRequest, campaign: Campaign, name: str = "") -> Author:
    """A form can be changed and sent again while its page waits, so only the same content is the same act."""
    author = author_of(request, campaign, name)
    return replace(author, token=sha256(request.POST.urlencode().encode()).hexdigest()) if author.token else author


def status_of(form: BaseForm) -> int:
    return REFUSED if form.errors else 200


def mark_saved(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Tell the next page which sending was saved, so that the browser drops its draft."""
    if token := token_of(request.POST.get("token", "")):
        response.set_cookie("paravent_saved", token, samesite="Lax", secure=request.is_secure())
    return response


def mark_saved_forms(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """This middleware takes a redirect to mean that a form was saved, unless its sender must log in first."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method != "POST" or not isinstance(response, HttpResponseRedirect):
            return response
        to_login = REDIRECT_FIELD_NAME in parse_qs(urlsplit(response.url).query)
        return response if to_login else mark_saved(request, response)

    return respond
