"""What the GM does to one character without rolling for it."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.access.gms import author_of, gm_view
from campaign.models import Campaign
from campaign.names import fold
from campaign.web.responses import action, refusable, valid
from rolls.cast import services as switches
from rolls.cast.entries import recent_conditions
from rolls.cast.forms import ConditionForm, GaugeForm, SwitchForm, TurnForm, VitalityForm
from rolls.play import acts
from rolls.play.table import Table
from rolls.rules.adjustments import ChangeVitality, GiveCondition, LiftCondition, MoveGauge
from rolls.rules.combat import mobs
from rolls.rules.combat.turns import TakeTurn
from rolls.rules.dice.faces import cup_for


@gm_view
@refusable
def controls(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    table = Table(campaign)
    keys = table.named([key])
    sheet, band = table.sheet(keys[0]), mobs.band_of(table.now, key) if mobs.is_mob_key(key) else None
    actors = table.state(keys).actors
    context = {
        "campaign": campaign,
        "key": key,
        "mob": band,
        "sheet": sheet,
        "character": sheet.character,
        "fight": table.fight,
        "state": table.now.stance(sheet.key),
        "conditions": {fold(one.name): one for each in keys for one in actors[each].conditions}.values(),
        "recent": [(one, json.dumps(ConditionForm.fields_of(one))) for one in recent_conditions(campaign)],
        "vitality_form": VitalityForm(auto_id=False),
        "condition_form": ConditionForm(auto_id=False),
    }
    return render(request, "cast/controls.html", context)


@gm_view
@action
def change_vitality(request: HttpRequest, campaign: Campaign, key: str) -> None:
    asked = valid(VitalityForm(request.POST)).cleaned_data
    plan = ChangeVitality(Table(campaign).named([key]), asked["amount"], asked["heals"], reason=asked["reason"])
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
    switches.flip_all(author_of(request, campaign), Table(campaign).named([key]), asked["switch"], asked["on"])


@gm_view
@action
def change_condition(request: HttpRequest, campaign: Campaign, key: str) -> None:
    asked, keys = valid(ConditionForm(request.POST)).cleaned_data, Table(campaign).named([key])
    given = GiveCondition(
        keys, asked["name"], asked["modifier"] or 0, asked["rounds"], asked["against"], asked["until"]
    )
    acts.perform(author_of(request, campaign), LiftCondition(keys, asked["name"]) if asked["lift"] else given)


@gm_view
@action
def take_turn(request: HttpRequest, campaign: Campaign, key: str) -> None:
    keys = mobs.named_by(Table(campaign).now, [key], to_act=True)
    acts.perform(author_of(request, campaign), TakeTurn(keys, **valid(TurnForm(request.POST)).cleaned_data))
