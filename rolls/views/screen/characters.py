"""What the GM does to one character without rolling for it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.accounts.access import author_of, gm_view
from campaign.models import Campaign
from campaign.views.responses import action, refusable, valid
from rolls.forms.characters import ConditionForm, GaugeForm, SwitchForm, TurnForm, VitalityForm
from rolls.play import acts, scene
from rolls.play.table import Table
from rolls.rules.adjustments import ChangeVitality, GiveCondition, LiftCondition, MoveGauge
from rolls.rules.faces import cup_for
from rolls.rules.turns import TakeTurn


@gm_view
@refusable
def controls(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    table = Table(campaign)
    sheet = table.sheet(key)
    context = {"campaign": campaign, "sheet": sheet, "character": sheet.character, "fight": table.fight}
    context["state"] = table.now.stance(key)
    context["conditions"] = table.state([key]).actors[key].conditions
    context |= {"vitality_form": VitalityForm(auto_id=False), "condition_form": ConditionForm(auto_id=False)}
    return render(request, "screen/controls.html", context)


@gm_view
@action
def change_vitality(request: HttpRequest, campaign: Campaign, key: str) -> None:
    asked = valid(VitalityForm(request.POST)).cleaned_data
    plan = ChangeVitality((key,), asked["amount"], asked["heals"], reason=asked["reason"])
    acts.perform(author_of(request, campaign), plan, cup_for(asked["typed"]))


@gm_view
@action
def move_gauge(request: HttpRequest, campaign: Campaign, key: str) -> None:
    asked = valid(GaugeForm(request.POST)).cleaned_data
    acts.perform(author_of(request, campaign), MoveGauge((key,), **asked))


@gm_view
@action
def flip_switch(request: HttpRequest, campaign: Campaign, key: str) -> None:
    asked = valid(SwitchForm(request.POST)).cleaned_data
    scene.flip(author_of(request, campaign), key, asked["switch"], asked["on"])


@gm_view
@action
def change_condition(request: HttpRequest, campaign: Campaign, key: str) -> None:
    asked, author = valid(ConditionForm(request.POST)).cleaned_data, author_of(request, campaign)
    if asked["lift"]:
        acts.perform(author, LiftCondition((key,), asked["name"]))
    else:
        acts.perform(author, GiveCondition((key,), asked["name"], asked["modifier"] or 0, asked["rounds"]))


@gm_view
@action
def take_turn(request: HttpRequest, campaign: Campaign, key: str) -> None:
    acts.perform(author_of(request, campaign), TakeTurn(key, **valid(TurnForm(request.POST)).cleaned_data))
