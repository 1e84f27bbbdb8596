from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from campaign.accounts.access import gm_view
from campaign.models import Campaign
from campaign.pictures.access import visible_picture
from campaign.pictures.encoding import CONTENT_TYPE
from campaign.pictures.reading import require_weight
from campaign.pictures.store import add_picture, content_of
from campaign.refusal import Refusal, gettext_noop
from campaign.views.responses import action


@require_safe
@cache_control(private=True, no_cache=True)
def picture(request: HttpRequest, key: str) -> HttpResponseBase:
    """A browser keeps the bytes but asks each time whether it may show them, so an Undo takes effect at once."""
    found, tag = visible_picture(request, key), f'"{key}"'
    if found is None:
        raise Http404
    response = get_conditional_response(request, etag=tag)
    if response is None:
        if (content := content_of(found)) is None:
            raise Http404
        response = HttpResponse(content, content_type=CONTENT_TYPE)
    response.headers["ETag"] = tag
    return response


@gm_view
@action
def upload(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if (file := request.FILES.get("file")) is None:
        raise Refusal(gettext_noop("Choose a picture."))
    require_weight(file.size or 0)
    return JsonResponse({"key": add_picture(campaign, file.read()).key})
