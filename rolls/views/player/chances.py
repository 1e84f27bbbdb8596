"""What are my chances?"""

from dataclasses import replace
from typing import Any

from django.http import QueryDict

from campaign.explain import explain
from campaign.refusal import Refusal
from campaign.seats.access import Visit
from rolls.forms.panel import MODES
from rolls.forms.player import AskForm
from rolls.play.checks.attempts import attempt, willpower_of
from rolls.play.combat import attacks
from rolls.play.table import Table
from rolls.rules.plans import Roll, Side
from rolls.rules.system import Bar
from rolls.views import trait_buttons
from rolls.views.player.regions import Scene


def chances(table: Table, visit: Visit, query: QueryDict) -> dict[str, Any]:
    scene = Scene(table)
    table, sheet = scene.table, scene.table.sheet(visit.character_key)
    fighter = scene.order.fighter(sheet.key) if scene.order else None
    offered = {"action": True, "magic": sheet.character.entelechie > 0, "attack": fighter is not None}
    modes = {mode: MODES[mode] for mode, is_offered in offered.items() if is_offered}
    form = AskForm(query)
    if not form.is_valid():
        form = AskForm(QueryDict())
        form.is_valid()
    choices = form.cleaned_data
    mode = choices["mode"] = choices["mode"] if choices["mode"] in modes else "action"
    willpower, system = willpower_of(sheet), table.rules.system_for(magic=mode == "magic")
    spendable = willpower.trait if willpower and willpower.current and system.counts_successes else None
    choices["willpower"] &= spendable is not None
    context = {"sheet": sheet, "modes": modes, "choices": choices, "willpower": spendable}
    if mode == "action":
        context["slots"] = trait_buttons.slots(table.catalog, [sheet], choices)
    if mode == "attack" and scene.order and fighter:
        foes = table.found(other.key for other in scene.order.present if other.side != fighter.side)
        context["targets"] = [(foe, scene.health(foe)) for foe in foes if scene.health(foe) not in ("dead", "out")]
    plan = form.plan(sheet.key)
    if isinstance(plan, Roll):
        side = plan.sides[0]
    else:
        side = Side(sheet.key, attacks.weapon_traits(table, sheet.weapon), willpower=plan.willpower)
    return context | (_odds(table, side) if side.magic or side.traits else {})


def _odds(table: Table, side: Side) -> dict[str, Any]:
    try:
        tried = attempt(table, side)
    except Refusal as refusal:
        return {"problem": explain(refusal)}
    system = tried.system
    bars = [
        Bar(system.label(level), system.chance(replace(tried.check, difficulty=level)), level == tried.check.difficulty)
        for level in system.difficulties
        if table.rules.players_see_odds
    ]
    return {"attempt": tried, "bars": bars}
