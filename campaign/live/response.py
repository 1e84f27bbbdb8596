from django.http import HttpRequest, HttpResponse

from campaign.explain import explain
from campaign.live.asgi import SCOPE_KEY
from campaign.live.regions import Moment, Subscription
from campaign.models import Campaign
from campaign.refusal import Refusal


def stream_response(request: HttpRequest, campaign: Campaign, subscription: Subscription) -> HttpResponse:
    response = HttpResponse(
        content_type="text/event-stream; charset=utf-8",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )
    waiting = getattr(request, "scope", {}).get(SCOPE_KEY)
    if waiting is None:
        # `runserver` cannot stream, so the present state is sent, and the page asks again.
        response.write(subscription.news(Moment(campaign)))
        response.write("event: poll\ndata: {}\n\n")
        return response
    try:
        subscription.on_open()
    except Refusal as refusal:
        return HttpResponse(explain(refusal), content_type="text/plain; charset=utf-8", status=429)
    waiting.append(subscription)
    return response
