"""A newcomer's pages. They show the campaign's name, its traits, its lists and its budget, and nothing else of it."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from campaign.access.gms import token_of, wants_fragment
from campaign.access.seats import COOKIE_PREFIX, hand_over, holds
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.web.page_forms import posted, status_of
from campaign.web.responses import show_refusal
from rolls.models import Newcomer, OpenLink
from rolls.session_zero import parts, services
from rolls.session_zero.forms import BeginForm, MakingForm, PasteForm
from rolls.session_zero.making import Making
from rolls.session_zero.pasting import pasted_over


def _reload() -> HttpResponse:
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})


def _newcomer_view(view: Callable[[HttpRequest, Newcomer], HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Turn the URL's key into the newcomer, for the browser that started it. Once approved, it goes to its seat."""

    @never_cache
    @wraps(view)
    def authorised(request: HttpRequest, newcomer_key: str) -> HttpResponse:
        newcomer = Newcomer.objects.filter(key=newcomer_key, campaign__in=Campaign.objects.all()).first()
        if newcomer is None or not holds(request, newcomer.seat()):
            if wants_fragment(request):
                return HttpResponse(status=401)
            return render(request, "session_zero/closed.html", status=404)
        if newcomer.is_approved:
            return _reload() if wants_fragment(request) else redirect(newcomer.seat())
        return view(request, newcomer)

    return authorised


@never_cache
def begin(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link changes nothing, because chat apps open links to preview them."""
    link = OpenLink.objects.filter(secret=secret, campaign__in=Campaign.objects.all()).first()
    if link is None:
        return render(request, "session_zero/closed.html", {"started": _started(request)}, status=404)
    form = BeginForm(posted(request))
    if form.is_valid():
        try:
            newcomer = services.begin(link, form.cleaned_data["name"], token_of(request.POST.get("token", "")))
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            hand_over(response := redirect(newcomer), newcomer.seat())
            return response
    started = [each for each in _started(request) if each.campaign_id == link.campaign_id]
    context = {"title": link.campaign.name, "form": form, "started": started}
    return render(request, "session_zero/begin.html", context, status=status_of(form))


def _started(request: HttpRequest) -> list[Newcomer]:
    """Return the characters that this browser has begun, since their player has only the shared link to return by."""
    keys = [name.removeprefix(COOKIE_PREFIX) for name in request.COOKIES if name.startswith(COOKIE_PREFIX)]
    return [each for each in Newcomer.objects.filter(key__in=keys).order_by("pk") if holds(request, each.seat())]


@_newcomer_view
def editor(request: HttpRequest, newcomer: Newcomer) -> HttpResponse:
    """The page sends itself at every change, and is answered with its new counts."""
    context = {"newcomer": newcomer, "title": newcomer.campaign.name}
    if newcomer.submitted:
        if request.method == "POST":
            return _reload() if wants_fragment(request) else redirect(newcomer)
        return render(request, "session_zero/waiting.html", context | {"making": Making.of(newcomer)})
    form = MakingForm(Making.of(newcomer), posted(request))
    submitting = form.is_valid() and "send" in request.POST
    making = form.making
    try:
        if submitting:
            services.submit(newcomer, making)
            return redirect(newcomer)
        if form.is_bound:
            services.keep(newcomer, making)
    except Refusal as refusal:
        show_refusal(form, refusal)
    if wants_fragment(request):
        return render(request, "session_zero/editor.html#form", context | parts.editor(form, making))
    return render(request, "session_zero/editor.html", context | parts.editor(form, making), status=status_of(form))


@_newcomer_view
def paste(request: HttpRequest, newcomer: Newcomer) -> HttpResponse:
    form = PasteForm(posted(request))
    if form.is_valid():
        try:
            making, missed = pasted_over(Making.of(newcomer), form.cleaned_data["text"])
            services.keep(newcomer, making)
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            return render(
                request, "session_zero/paste.html", {"newcomer": newcomer, "making": making, "missed": missed}
            )
    return render(request, "session_zero/paste.html", {"newcomer": newcomer, "form": form}, status=status_of(form))


@_newcomer_view
def wait(request: HttpRequest, newcomer: Newcomer) -> HttpResponse:
    """The waiting page asks here for the GM's answer. Posting here takes the character back instead."""
    if request.method == "POST":
        services.take_back(newcomer)
        return redirect(newcomer)
    return HttpResponse(status=204) if newcomer.submitted else _reload()
