"""What is done to one character without rolling for it."""

import json
from typing import get_args

from django.forms import ChoiceField
from django.http import HttpResponse

from campaign.journal.recorder import write_lock
from campaign.names import fold
from campaign.sheets.experience import obstacle_to_moving
from rolls.cast import parts
from rolls.cast.entries import recent_conditions
from rolls.cast.forms import ConditionForm, GaugeForm, VitalityForm
from rolls.cast.services import Switch, flip
from rolls.play import acts
from rolls.play.calls import Call, gm_action, gm_dialog, gm_page, seat_action
from rolls.play.forms import flag_field
from rolls.rules.adjustments import ChangeVitality, GiveCondition, LiftCondition, MoveGauge
from rolls.rules.combat import mobs


@gm_page
def find(call: Call) -> HttpResponse:
    text = call.request.GET.get("q", "").strip()
    return call.render("cast/cast.html#found", text=text, found=parts.search(call.table, text) if text else [])


@gm_dialog
def controls(call: Call, key: str) -> HttpResponse:
    table, keys = call.table, call.table.named([key])
    sheet, actors = table.sheet(keys[0]), table.state(keys).actors
    return call.render(
        "cast/controls.html",
        key=key,
        mob=mobs.band_of(table.now, key) if mobs.is_mob_key(key) else None,
        sheet=sheet,
        character=sheet.character,
        table=table,
        is_numbered=bool(mobs.mob_name(sheet.name)) and not sheet.character.is_player,
        fight=table.fight,
        state=table.now.stance(sheet.key),
        conditions={fold(one.name): one for each in keys for one in actors[each].conditions}.values(),
        recent=[(one, json.dumps(ConditionForm.fields_of(one))) for one in recent_conditions(call.campaign)],
        vitality_form=VitalityForm(auto_id=False),
        condition_form=ConditionForm(auto_id=False),
    )


@gm_action
def change_vitality(call: Call, key: str) -> None:
    asked = call.read(VitalityForm)
    keys = call.table.named([key])
    plan = ChangeVitality(keys, asked["amount"], asked["heals"], asked["damage_kind"], reason=asked["reason"])
    acts.perform(call.author, plan, call.cup)


@gm_action
def move_gauge(call: Call, key: str) -> None:
    acts.perform(call.author, MoveGauge((key,), **call.read(GaugeForm)))


@seat_action
def move_own_gauge(call: Call) -> None:
    plan = MoveGauge((call.player.key,), **call.read(GaugeForm))
    with write_lock(call.campaign):
        gauge = call.table.catalog.traits.get(plan.gauge)
        if gauge and (obstacle := obstacle_to_moving(gauge, plan.points)):
            raise obstacle
        acts.perform(call.author, plan, table=call.table)


@gm_action
def flip_switch(call: Call, key: str) -> None:
    asked = call.read(switch=ChoiceField(choices=[(name, name) for name in get_args(Switch)]), on=flag_field())
    flip(call.author, call.table.named([key]), **asked)


@gm_action
def change_condition(call: Call, key: str) -> None:
    asked, keys = call.read(ConditionForm), call.table.named([key])
    given = GiveCondition(
        keys, asked["name"], asked["modifier"] or 0, asked["rounds"], asked["against"], asked["until"], asked["days"]
    )
    acts.perform(call.author, LiftCondition(keys, asked["name"]) if asked["lift"] else given)
