"""Reading what a link leads to, and editing pages."""

from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from campaign import limits
from campaign.access.gms import gm_view
from campaign.codex import services
from campaign.codex.reading import reading
from campaign.codex.viewers import SORTS, Viewer
from campaign.journal import AlreadyDone
from campaign.journal.revisions import Conflict
from campaign.models import Campaign, Page
from campaign.refusal import Refusal
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.responses import CONFLICT, show_refusal
from rolls.codex.forms import PageForm
from rolls.play.calls import Call, gm_page, seat_page


def _read(viewer: Viewer, ref: str) -> dict[str, Any]:
    """What a viewer does not know is missing, just as what does not exist is."""
    sort, _, key = ref.partition("-")
    if sort not in SORTS:
        raise Http404
    return {"read": reading(viewer, get_object_or_404(viewer.known(sort), key=key))}


@gm_page
def look_up(call: Call, ref: str) -> HttpResponse:
    template = "codex/reading.html" if "tab" in call.request.GET else "codex/whole.html"
    return call.render(template, **_read(Viewer.gm(call.campaign), ref))


@seat_page
def seat_look_up(call: Call, ref: str) -> HttpResponse:
    assert call.visit
    return call.render("codex/seat_reading.html", **_read(Viewer.at(call.visit.seat), ref))


@gm_view
def edit(request: HttpRequest, campaign: Campaign, key: str = "") -> HttpResponse:
    page = get_object_or_404(campaign.pages, key=key) if key else _blank(request, campaign)
    form = PageForm(page, posted(request))
    context: dict[str, Any] = {"campaign": campaign, "page": page, "form": form}
    if form.is_valid():
        try:
            with suppress(AlreadyDone):
                page = services.save_page(form_author(request, campaign), form.edit, key)
        except Conflict as conflict:
            context |= {"conflict": conflict, "contested": form.contested(conflict)}
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            return redirect(page if page.pk else campaign)
    return render(request, "codex/editor.html", context, status=CONFLICT if "conflict" in context else status_of(form))


def _blank(request: HttpRequest, campaign: Campaign) -> Page:
    kind = request.GET.get("kind", "")
    title = request.GET.get("title", "")[: limits.NAME]
    return Page(campaign=campaign, title=title, kind=kind if kind in Page.Kind.values else Page.Kind.OTHER.value)
