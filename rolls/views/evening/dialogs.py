from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign import limits
from campaign.accounts.access import author_of, gm_view
from campaign.explain import explain
from campaign.models import Campaign, Carried
from campaign.refusal import Refusal
from campaign.views.responses import refusable, valid
from rolls.forms.evening import HandOverForm, RestForm
from rolls.play import acts
from rolls.play.evening import loot
from rolls.play.table import Table
from rolls.rules.rest import Rest
from rolls.views.screen.asking import table_of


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
