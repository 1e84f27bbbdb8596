"""The page that closes the evening."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from campaign import limits
from campaign.access.gms import author_of, gm_view
from campaign.explain import explain
from campaign.hosting.backups import automatic
from campaign.hosting.backups.snapshots import Sort
from campaign.journal import AlreadyDone
from campaign.models import Campaign, Carried
from campaign.refusal import Refusal
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.responses import refusable, show_refusal, valid
from rolls.evening import closing, loot, recap
from rolls.evening.forms import ClosingForm, HandOverForm, RestForm
from rolls.play import acts
from rolls.play.asking import table_of
from rolls.play.table import Table
from rolls.rules.adjustments import Rest


@gm_view
def page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    last, after = recap.newest(campaign), closing.last_key(campaign)
    form = ClosingForm(Table(campaign), posted(request), initial={"recap": recap.draft(campaign), "after": after})
    closed = gettext("The evening is closed.")
    if form.is_valid():
        try:
            with suppress(AlreadyDone):
                closing.close(form_author(request, campaign), form.closing)
                transaction.on_commit(lambda: automatic.back_up_meanwhile(Sort.EVENING))
        except Refusal as refusal:
            show_refusal(form, refusal)
            form.data = request.POST.dict() | {"after": after}
        else:
            messages.success(request, closed)
            return redirect("close_evening", campaign.key)
    context = {"campaign": campaign, "form": form, "last": last, "unshared": recap.known_to_some(campaign)}
    context["just_closed"] = not form.is_bound and closed in map(str, messages.get_messages(request))
    return render(request, "evening/closing.html", context, status=status_of(form))


@gm_view
def preview(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    table = Table(campaign)
    context: dict[str, Any] = {}
    try:
        context["previews"] = [
            acts.preview(table, plan) for plan in valid(ClosingForm(table, request.GET)).closing.plans
        ]
    except Refusal as refusal:
        context["problem"] = explain(refusal)
    return render(request, "evening/closing.html#effects", context)


def _plan(form: RestForm) -> Rest:
    return Rest(tuple(valid(form).cleaned_data["among"]), form.cleaned_data["days"])


@gm_view
@refusable
def rest(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    if request.method == "POST":
        form = RestForm(request.POST)
        acts.perform(author_of(request, campaign), _plan(form), shown=form.cleaned_data["shown"])
        return None
    table, asked = table_of(request, campaign), request.GET.copy()
    if "days" not in asked:
        asked["days"] = "1"
        asked.setlist("among", [one.key for one in table.party[: limits.PARTICIPANTS]])
    context: dict[str, Any] = {"campaign": campaign, "form": (form := RestForm(asked)), "among": asked.getlist("among")}
    context["players"] = [one for one in table.cast if one.is_player]
    try:
        context["preview"] = acts.preview(table, _plan(form))
    except Refusal as refusal:
        context["problem"] = explain(refusal)
    return render(request, "evening/rest.html", context)


@gm_view
@refusable
def hand_over(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    if request.method == "POST":
        loot.hand_over(author_of(request, campaign), **valid(HandOverForm(request.POST)).cleaned_data)
        return None
    givers = request.GET.get("from", "").split(",")[: limits.FIGHTERS]
    here = (one for one in Table(campaign).cast if one.in_scene and one.vitality and one.key not in givers)
    receivers = [one for one in here if not one.copy_of][: limits.PARTICIPANTS]
    held = set(Carried.objects.filter(character__in=[one.pk for one in receivers]).values_list("character", "gear"))
    # A pile that has run out keeps its place, or the next one would slide under the pointer.
    shown = campaign.gear.filter(key__in=request.GET.getlist("shown")[: limits.GEAR])
    found = {gear.pk: loot.Pile(gear, []) for gear in shown}
    found |= {pile.gear.pk: pile for pile in loot.piles_of(campaign, givers)}
    piles = [(pile, [(one, (one.pk, pk) in held) for one in receivers]) for pk, pile in found.items()]
    return render(request, "evening/hand_over.html", {"campaign": campaign, "piles": piles, "givers": ",".join(givers)})
