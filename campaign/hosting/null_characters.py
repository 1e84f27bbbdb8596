"""PostgreSQL can neither store nor look for a NUL character, so none may reach a query."""

from collections.abc import Callable
from itertools import chain

from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase
from django.utils.translation import get_language_from_request, gettext, override

View = Callable[[HttpRequest], HttpResponseBase]


def refuse_in_addresses(get_response: View) -> View:
    """This middleware checks the address and the cookies. Forms check what is posted, and name the field at fault."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        asked = chain([request.path], request.GET, *(values for _, values in request.GET.lists()))
        if any("\0" in text for text in asked):
            with override(get_language_from_request(request)):
                cause = gettext("An address cannot hold a null character.")
            return HttpResponseBadRequest(cause, content_type="text/plain; charset=utf-8")
        request.COOKIES = {name: value for name, value in request.COOKIES.items() if "\0" not in name + value}
        return get_response(request)

    return middleware
