from collections.abc import Callable
from itertools import chain

from django.conf import settings
from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase, HttpResponseRedirect
from django.utils.translation import get_language_from_request, gettext, override

View = Callable[[HttpRequest], HttpResponseBase]


def refuse_null_characters(get_response: View) -> View:
    """PostgreSQL can neither store nor look for one. Forms check what is posted, and name the field at fault."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        asked = chain([request.path], request.GET, *(values for _, values in request.GET.lists()))
        if any("\0" in text for text in asked):
            with override(get_language_from_request(request)):
                cause = gettext("An address cannot hold a null character.")
            return HttpResponseBadRequest(cause, content_type="text/plain; charset=utf-8")
        request.COOKIES = {name: value for name, value in request.COOKIES.items() if "\0" not in name + value}
        return get_response(request)

    return middleware


def keep_to_https(get_response: View) -> View:
    """This serves behind a proxy that is not believed. Whoever falsely claims plain HTTP only redirects themselves."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        # Browsers send Sec-Fetch-Site only over HTTPS, so it shows when a second proxy has overwritten the scheme.
        is_plain = request.headers.get("X-Forwarded-Proto") == "http" and "Sec-Fetch-Site" not in request.headers
        if is_plain and request.path != "/healthz":
            return HttpResponseRedirect(settings.PARAVENT_URL + request.get_full_path())
        response = get_response(request)
        response["Strict-Transport-Security"] = f"max-age={settings.SECURE_HSTS_SECONDS}"
        return response

    return middleware
