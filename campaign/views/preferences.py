"""The language and the theme that a device has chosen."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

COOKIE_SECONDS = 400 * 24 * 3600  # The most that browsers allow.


@never_cache
@require_safe
def keep(request: HttpRequest) -> HttpResponse:
    """Sets again the cookies that the page has just set: Safari drops a script's after a week, but not a server's."""
    response = HttpResponse(status=204)
    choices = {settings.LANGUAGE_COOKIE_NAME: list(dict(settings.LANGUAGES)), "paravent_theme": ["dark", "light"]}
    for name, allowed in choices.items():
        if (value := request.COOKIES.get(name, "")) in allowed:
            response.set_cookie(name, value, COOKIE_SECONDS, samesite="Lax")
    return response
