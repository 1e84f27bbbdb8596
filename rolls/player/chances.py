"""What are my chances?"""

from dataclasses import replace
from typing import Any

from django.http import QueryDict

from campaign.sheets.sheet import Sheet
from rolls.magic.parts import composing, spells_at_hand, usable
from rolls.play import trait_buttons
from rolls.play.drawing import noting_refusal
from rolls.play.forms import MODES, traits_of
from rolls.play.table import Table
from rolls.requests.asks import usual_roll
from rolls.requests.forms import AskForm, asked_plan
from rolls.requests.stakes import foreseen
from rolls.rules.attempts import attempt, speciality_of, willpower_of
from rolls.rules.combat import mobs
from rolls.rules.dice.system import Bar
from rolls.rules.draft import Draft
from rolls.rules.magic.casting import PARADOX, PLAIN, QUINTESSENCE, spheres_of
from rolls.rules.plans import Attempt, Side

MOST_AIMS = 50


def chances(table: Table, player: str, query: QueryDict) -> dict[str, Any]:
    state, sheet = table.state([player]).without_hidden(player), table.sheet(player)
    actor, fighter = state.actor(sheet.key), state.fighter(sheet.key)
    fighting = fighter is not None and not state.is_felled(actor.key)
    offered = {"action": True, "magic": actor.entelechie > 0, "attack": fighting}
    modes = {mode: MODES[mode] for mode, is_offered in offered.items() if is_offered}
    form = AskForm(query)
    if not form.is_valid():
        form = AskForm(QueryDict())
        form.is_valid()
    choices = form.cleaned_data
    # By post a button only picks its roll, in place of any traits, since what is posted cannot be unsaid.
    picks = {"usual": choices["usual"], "saved": choices["saved"], "mode": choices["mode"] == "parry" and "parry"}
    picked = next((pick for pick in picks.items() if pick[1] and table.rules.by_post), None)
    if picked:
        choices.update(trait_0="", trait_1="", trait_2="", mode="" if choices["mode"] == "attack" else choices["mode"])
    mode = choices["mode"] = choices["mode"] if choices["mode"] in modes else "action"
    willpower, system = willpower_of(state.game), state.game.system_for(magic=mode == "magic")
    spendable = (
        willpower.names if willpower and actor.gauges[willpower.key].points and system.counts_successes else None
    )
    choices["willpower"] &= spendable is not None
    context: dict[str, Any] = {"sheet": sheet, "modes": modes, "choices": choices, "willpower": spendable}
    context |= {"by_post": table.rules.by_post, "ask_route": "seat_post" if table.rules.by_post else "seat_ask"}

    tasks = {key: task for key, task in state.tasks.items() if task.state == "open" and mode != "attack"}
    weapon = next((each for each in actor.weapons if each.key == choices["weapon"]), actor.weapon)
    context["weapon"] = next(each for each in sheet.weapons if each.key == weapon.key)
    traits = {"attack": weapon.traits, "action": traits_of(choices)}.get(mode, ())
    speciality = speciality_of(state.game, actor, traits)
    choices["speciality"] &= bool(speciality)
    choices["into"] = choices["into"] if choices["into"] in tasks else ""
    choices.update(saved="", spell=usable(state, actor, choices["spell"]) if mode == "magic" else PLAIN)
    context |= {"tasks": tasks, "speciality": speciality, "see_odds": table.rules.players_see_odds}
    if "magic" in modes:
        context["may_aim"] = fighting and mode == "magic"
        context |= _saved_spells(table, sheet, choices, may_aim=context["may_aim"])

    targets = []
    if mode == "action":
        context["slots"] = trait_buttons.slots(table, [sheet], choices)
    if mode == "attack" and state.order and fighter:
        foes = mobs.bands(state, (other.key for other in state.order.present if other.side != fighter.side))
        context["targets"] = standing = [foe for foe in foes if foe.able]
        chosen = choices["target"] or (standing[0].key if len(standing) == 1 else "")
        # Which of a mob is the most wounded may be more than players know, so its cover is left out.
        targets = [one for foe in standing for one in foe.able if one.key == chosen]
        names = {foe.key: foe.name for foe in standing} | {one.key: one.name for one in targets}
        context["aimed_at"] = names.get(chosen)
    tried = None
    with noting_refusal(context):
        if picked == ("mode", "parry"):
            context["picked"] = picked
        elif picked:
            name, key = picked
            asked = choices | {name: key, "aim": ""}
            plan = usual_roll(table, key, player) if name == "usual" else asked_plan(asked, sheet)
            stakes = foreseen(state, plan)
            context |= {"picked": picked, "plan": plan, "stakes": stakes}
            tried = stakes.attempt
        elif mode == "attack":
            side = Side(sheet.key, traits, willpower=choices["willpower"], speciality=choices["speciality"])
            tried = attempt(Draft(state), side, targets)
        elif traits or mode == "magic":
            context["stakes"] = stakes = foreseen(state, asked_plan(choices | {"aim": ""}, sheet))
            tried = stakes.attempt
    if mode == "magic":
        context |= composing(state, actor, choices["spell"], None if picked else tried)
    return context | {"attempt": tried, "bars": _bars(tried) if tried and table.rules.players_see_odds else []}


def _bars(tried: Attempt) -> list[Bar]:
    system = tried.system
    return [
        Bar(system.label(level), system.chance(replace(tried.check, difficulty=level)), level == tried.check.difficulty)
        for level in system.difficulties
    ]


def _saved_spells(table: Table, sheet: Sheet, choices: dict[str, Any], *, may_aim: bool) -> dict[str, Any]:
    """Return the saved spells, each as its button would ask for it, and whom they may be aimed at."""
    needs_aim = may_aim or any(spell.effect for spell in sheet.spells)
    keys = [one.key for one in table.in_view[:MOST_AIMS]] if needs_aim else []
    seen = table.state([sheet.key, *keys]).without_hidden(sheet.key)
    caster, own = seen.actor(sheet.key), seen.fighter(sheet.key)
    if seen.order and own and needs_aim:
        keys = [one.key for one in sorted(seen.order.present, key=lambda one: one.side == own.side)]
    # Those who are out of the fight may still be healed or finished: they come last, and say so.
    fallen = {key: health for key in keys if (health := seen.health(key)) in ("dead", "down", "out")}
    keys = sorted((key for key in keys if fallen.get(key) != "dead"), key=fallen.__contains__)
    aims, aim = [(seen.actors[key], fallen.get(key)) for key in keys], choices["aim"] if choices["aim"] in keys else ""
    found = spells_at_hand(sheet, lambda key: foreseen(seen, asked_plan(choices | {"saved": key, "aim": aim}, sheet)))
    gauges = filter(None, map(seen.game.gauge, (QUINTESSENCE, PARADOX) if spheres_of(seen.game, caster) else ()))
    held = [(gauge.names, caster.gauges[gauge.key].points) for gauge in gauges]
    context = {"saved_spells": found, "aims": aims, "aim": aim, "held": held, "aimed_at": aim and seen.actor(aim).name}
    if may_aim and own and (target := seen.fighter(aim)):
        unsaid = "heal" if target.side == own.side else "wound"
        context["effect"] = choices["aimed"].effect if "aimed" in choices else unsaid
    return context
