"""A page gets a stream or, if it asks for one with `poll`, a single answer: some tunnels hold a stream back."""

from hashlib import sha256

from django.http import HttpRequest, HttpResponse

from campaign.explain import explain
from campaign.hosting.static_files import edition
from campaign.live.asgi import SCOPE_KEY
from campaign.live.hub import DISMISSED
from campaign.live.regions import Dismissed, Moment, Regions, Subscription
from campaign.memo import Memo
from campaign.models import Campaign
from campaign.refusal import Refusal

# A page names what it shows by a digest, since the campaign's revision would tell it that something secret happened.
_shown = Memo[Regions](256)
_digests = Memo[str](1024)


def stream_response(request: HttpRequest, campaign: Campaign, subscription: Subscription) -> HttpResponse:
    response = HttpResponse(
        content_type="text/event-stream; charset=utf-8",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )
    if request.GET.get("edition", edition()) != edition():
        response.write(b"event: outdated\ndata: {}\n\n")
        return response
    waiting = getattr(request, "scope", {}).get(SCOPE_KEY)
    if "poll" in request.GET:
        subscription.on_poll()
    # `runserver` cannot stream either.
    if waiting is None or "poll" in request.GET:
        response.write(_one_answer(request, campaign, subscription))
        return response
    try:
        subscription.on_open()
    except Refusal as refusal:
        return HttpResponse(explain(refusal), content_type="text/plain; charset=utf-8", status=429)
    subscription.is_probed = "probe" in request.GET
    waiting.append(subscription)
    return response


def _one_answer(request: HttpRequest, campaign: Campaign, subscription: Subscription) -> bytes:
    """Nothing is drawn for a page that asks the same again while the campaign has not changed."""
    known, news = request.GET.get("poll", ""), b""
    question = (campaign.key, campaign.revision, request.get_full_path(), subscription.language)
    if (digest := _digests.find(question)) != known:
        subscription.sent = _shown.find((request.path, known)) or {}
        try:
            news = subscription.news(Moment(campaign))
        except Dismissed:
            return DISMISSED
        digest = sha256(repr(subscription.sent).encode()).hexdigest()[:32]
        _shown.get((request.path, digest), lambda: subscription.sent)
        _digests.get(question, lambda: digest)
    name = f"id: {digest}\n" if "poll" in request.GET else ""
    return (b"" if digest == known else news) + f"{name}event: poll\ndata: {{}}\n\n".encode()
