from collections.abc import Callable
from functools import lru_cache

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from campaign import limits
from campaign.access.gms import gm_view
from campaign.models import Campaign, Page, Picture
from campaign.pictures.access import is_withheld, visible_picture
from campaign.pictures.encoding import CONTENT_TYPE
from campaign.pictures.reading import TOO_HEAVY, require_weight
from campaign.pictures.store import add_picture, content_of
from campaign.refusal import Refusal, gettext_noop
from campaign.web.responses import action
from campaign.web.uploads import takes_upload

# The maps add the view that serves a withheld picture with its hidden rooms painted out.
MASKED: list[Callable[[HttpRequest, Picture], HttpResponseBase]] = []


def picture(request: HttpRequest, key: str) -> HttpResponseBase:
    return serve(request, visible_picture(request, key))


def smaller(request: HttpRequest, key: str, shrink: Callable[[bytes], bytes]) -> HttpResponseBase:
    return serve(request, visible_picture(request, key), lambda picture: _shrunk(picture, key, shrink))


@lru_cache(maxsize=256)
def _shrunk(picture: Picture, _digest: str, shrink: Callable[[bytes], bytes]) -> bytes | None:
    """Every phone asks at once. The digest is part of the cache's key, since a deleted row's id may be given again."""
    content = content_of(picture)
    return content and shrink(content)


@require_safe
def serve(
    request: HttpRequest, found: Picture | None, read: Callable[[Picture], bytes | None] = content_of
) -> HttpResponseBase:
    if found is None:
        raise Http404
    if is_withheld(request, found):
        return MASKED[0](request, found)
    return serve_content(request, found.key, lambda: read(found))


@require_safe
@cache_control(private=True, no_cache=True)
def serve_content(request: HttpRequest, key: str, read: Callable[[], bytes | None]) -> HttpResponseBase:
    """A browser keeps the bytes but asks each time whether it may show them, so an Undo takes effect at once."""
    tag = f'"{key}"'
    response = get_conditional_response(request, etag=tag)
    if response is None:
        if (content := read()) is None:
            raise Http404
        response = HttpResponse(content, content_type=CONTENT_TYPE)
    response.headers["ETag"] = tag
    return response


takes_picture = takes_upload(limits.PICTURE_MB, TOO_HEAVY)


@takes_picture
@action
def receive(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if (file := request.FILES.get("file")) is None:
        raise Refusal(gettext_noop("Choose a picture."))
    require_weight(file.size or 0)
    is_map = request.POST.get("kind") == Page.Kind.MAP
    return JsonResponse({"key": add_picture(campaign, file.read(), is_map=is_map).key})


upload = gm_view(receive)
