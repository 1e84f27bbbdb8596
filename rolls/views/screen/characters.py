"""What the GM does to one character without rolling for it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.accounts.access import author_of, gm_view
from campaign.models import Campaign
from campaign.views.responses import action, refusable, valid
from rolls.forms.characters import ConditionForm, GaugeForm, SwitchForm, TurnForm, VitalityForm
from rolls.play import scene
from rolls.play.checks import gauges
from rolls.play.combat import conditions, turns, wounds
from rolls.play.table import Table
from rolls.rules.faces import cup_for


@gm_view
@refusable
def controls(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    table = Table(campaign)
    sheet = table.sheet(key)
    context = {"campaign": campaign, "sheet": sheet, "character": sheet.character, "battle": table.battle}
    context["state"] = table.battle.state(key) if table.battle else None
    return render(request, "screen/controls.html", context)


@gm_view
@action
def change_vitality(request: HttpRequest, campaign: Campaign, key: str) -> None:
    asked = valid(VitalityForm(request.POST)).cleaned_data
    author, cup = author_of(request, campaign), cup_for(asked["typed"])
    wounds.change_vitality(author, [key], asked["amount"], cup, heals=asked["heals"], reason=asked["reason"])


@gm_view
@action
def move_gauge(request: HttpRequest, campaign: Campaign, key: str) -> None:
    asked = valid(GaugeForm(request.POST)).cleaned_data
    gauges.move_gauge(author_of(request, campaign), [key], asked["gauge"], asked["points"])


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
        conditions.lift(author, [key], asked["name"])
    else:
        conditions.give(author, [key], asked["name"], asked["modifier"] or 0, asked["rounds"])


@gm_view
@action
def take_turn(request: HttpRequest, campaign: Campaign, key: str) -> None:
    asked, author = valid(TurnForm(request.POST)).cleaned_data, author_of(request, campaign)
    options = {"secret": asked["secret"], "reason": asked["reason"]}
    if asked["deed"] == "draw":
        turns.draw(author, key, asked["weapon"], **options)
    elif asked["deed"] == "brief":
        turns.act_briefly(author, key, **options)
    else:
        turns.pass_turn(author, key, **options)
