import random
from collections import Counter
from dataclasses import replace
from math import sqrt

import pytest

from campaign import dice
from campaign.refusal import Refusal
from rolls.rules import initiative, pool
from rolls.rules.combat.turns import EndBeat, TakeTurn
from rolls.rules.dice.faces import TypedCup
from rolls.rules.engine import resolve
from rolls.rules.forecast.lineup import line_up
from rolls.rules.forecast.outcome import forecast
from rolls.rules.pool import Pool, PoolRules
from rolls.rules.state import ConditionFigures
from rolls.systems.d20 import D20
from tests.rolls.rules.skirmish import exact, fight, fighter, figures, played

THORVELD = fighter("Thorveld", 14, 16, "2D6-1", 14, side=0)
DALYRUS = fighter("Dalyrus", 12, 13, "1D6", 12, side=0)
PIRATES = [fighter(f"Pirate{number}", 14, 15, "1D6+1", 8) for number in range(48)]
SWITCHES = {
    "d20": {},
    "strictly under": {"system": D20(strictly_under=True)},
    "naturals": {"system": D20(naturals=True)},
    "d20 wounds": {"feels_wounds": True},
    "d20 good hits": {"good_hits": True},
    "down": {"survives": True},
    "d10": {"system": Pool()},
    "tens once": {"system": Pool(PoolRules(tens="once")), "good_hits": True},
    "tens off": {"system": Pool(PoolRules(tens="off"))},
    "ones first": {"system": Pool(PoolRules(ones="first"))},
    "ones off": {"system": Pool(PoolRules(ones="off"))},
    "botch": {"system": Pool(PoolRules(botch="no-success"))},
    "d10 wounds": {"system": Pool(), "feels_wounds": True},
    "d10 good hits": {"system": Pool(), "good_hits": True},
}


def small_fight(switches):
    """Lopsided on purpose, so that a switch does not help both sides alike."""
    good, poor = (6, 2) if isinstance(switches.get("system"), Pool) else (20, 5)
    heroes = fighter("Ana", 2, poor, "2D4", 6, side=0), fighter("Bo", 1, poor, "1D6", 3, 1, side=0)
    return fight(*heroes, fighter("Foe", 2, good, "1D4", 6), **switches)


def counted_by_hand(state):
    """Each attack's damage, from the rules as they are written rather than from the tables that the forecast uses."""
    system = state.game.actions

    def damages(key, points, target):
        actor, chances = state.actors[key], Counter()
        thirds = sum(points <= actor.vitality.maximum * share / 3 for share in (1, 2)) * actor.vitality.feels_wounds
        if isinstance(system, Pool):
            size = actor.ratings["aim"] - thirds
            reach = [float(pool.chance(size, 6, n, system.rules)) if size > 0 else 0 for n in range(1, 20)]
            hits = [(past, reach[past] - reach[past + 1]) for past in range(18)]
        else:
            size = actor.ratings["aim"] - 2 * thirds
            faces = {face for face in range(1, 21) if face <= size - system.strictly_under}
            hits = [(max(0, size - f) // 5, 1 / 20) for f in ((faces | {1}) - {20} if system.naturals else faces)]
        totals = dice.parse(actor.weapon.dice).totals()
        for extra, chance in hits:
            for total, ways in totals.items():
                damage = total + extra * state.game.good_hits - state.actors[target].vitality.protection
                chances[min(20, max(0, damage))] += chance * ways / totals.total()
        chances[0] += 1 - chances.total()
        return chances

    return damages


def assert_alike(found, expected, fights):
    """Within 3.5 standard errors of that many fights."""
    assert found.keys() == expected.keys()
    for name, chance in expected.items():
        middle = (found[name] + chance) / 2
        assert abs(found[name] - chance) <= 3.5 * sqrt(middle * (1 - middle) / fights) + 1e-4, name


@pytest.mark.parametrize(
    ("fighters", "win", "fall"),
    [((THORVELD, PIRATES[0]), 0.876, 0.124), ((THORVELD, DALYRUS, *PIRATES[:2]), 0.823, 0.452)],
)
def test_the_demo_fights_have_their_known_chances(fighters, win, fall):
    found = figures(fight(*fighters))
    assert (found["win"], found["fall"]) == pytest.approx((win, fall), abs=0.01)


def test_the_exact_calculation_gives_the_known_chances_of_a_duel():
    state = fight(THORVELD, PIRATES[0])
    assert exact(state, counted_by_hand(state)) == pytest.approx(
        {"win": 0.876, "fall": 0.124, "Thorveld": 0.124}, abs=5e-4
    )


@pytest.mark.parametrize("switch", SWITCHES)
def test_it_agrees_with_an_exact_calculation(switch):
    state = small_fight(SWITCHES[switch])
    assert_alike(figures(state), exact(state, counted_by_hand(state)), 10_000)


@pytest.mark.parametrize("switch", SWITCHES)
def test_it_agrees_with_the_real_combat(switch):
    state = small_fight(SWITCHES[switch])
    assert_alike(figures(state, 4000), played(state, 200), 190)


def test_it_agrees_with_the_real_combat_from_the_middle_of_a_fight_of_three_sides():
    state = fight(
        fighter("Ana", 4, 14, "1D6", 7, side=0, conditions=(ConditionFigures("Cover", -8, 2, against=True),)),
        fighter("Bo", 3, 12, "1D6", 4, side=0),
        fighter("Wolf", 3, 15, "1D6", 5, conditions=(ConditionFigures("Dazed", -6, 1),)),
        fighter("Bear", 2, 12, "1D6", 6, side=2),
        fighter("Rat", 3, 18, "1D4", 2),
        feels_wounds=True,
    )
    state = wounded(after(state, TakeTurn(("Ana",), "wait", after="Bear"), TakeTurn(("Bo",), "brief")), "Rat", 0)
    assert_alike(figures(state), played(state, 400), 385)


def after(state, *plans):
    for plan in plans:
        state, _ = resolve(state, plan, TypedCup(""))
    return state


def wounded(state, key, points):
    return state.changed(key, vitality=replace(state.actors[key].vitality, points=points)).settled()


def killer(name, speed, **more):
    """It always hits, and one blow of its kind kills it."""
    return fighter(name, speed, 20, "1D2+4", 5, **more)


def test_it_follows_the_turn():
    state = fight(killer("Ana", 2, side=0), killer("Foe", 1))
    assert figures(state, 20)["win"] == 1
    assert figures(after(state, EndBeat()), 20)["win"] == 0
    assert figures(after(state, TakeTurn(("Ana",), "wait")), 20)["win"] == 0
    parried = replace(state, order=initiative.spend(state.order, "Foe"))
    assert figures(after(parried, EndBeat()), 20)["win"] == 1


def test_the_dying_strike_once_and_the_knocked_out_never():
    state = fight(killer("Ana", 1, side=0), killer("Foe", 1))
    assert figures(state, 20) == figures(wounded(state, "Foe", 0), 20) == {"win": 0, "fall": 1, "Ana": 1}
    assert figures(wounded(state, "Ana", 0), 20) == {"win": 0, "fall": 0}
    out = forecast(line_up(replace(state, order=initiative.knock_out(state.order, "Foe")).settled())[0])
    assert (out.win, out.fall, out.decided, out.margin) == (1, 0, True, 0)


@pytest.mark.parametrize(("blind", "covered", "win", "rounds"), [(2, 2, 0, 2), (2, 3, 1, 3), (None, 7, 0, 7)])
def test_conditions_run_out_at_the_end_of_their_bearers_beat(blind, covered, win, rounds):
    conditions = ConditionFigures("Blind", -20, blind), ConditionFigures("Cover", -20, covered, against=True)
    found = forecast(line_up(fight(killer("Ana", 2, side=0, conditions=conditions), killer("Foe", 1)), 20)[0])
    assert (found.win, found.rounds) == (win, (rounds, rounds))


def test_a_fight_that_nobody_can_win_is_a_stalemate_and_is_played_fewer_times():
    found = forecast(
        line_up(fight(fighter("Ana", 1, 9, "1D4", 5, 9, side=0), fighter("Foe", 1, 9, "1D4", 5, 9)), 100)[0]
    )
    assert (found.stalemate, found.win, found.fall, found.rounds, found.fights) == (1, 0, 0, (100, 100), 72)


def test_a_crowd_gets_a_wider_margin():
    few, many = (forecast(line_up(fight(THORVELD, DALYRUS, *PIRATES[:size]))[0]) for size in (10, 48))
    assert [(few.fights, few.margin), (many.fights, many.margin)] == [(10_000, 1), (1739, 3)]


def test_keys_names_and_the_order_of_joining_change_nothing():
    fighters, dice_before = [THORVELD, DALYRUS, *PIRATES[:2]], random.getstate()
    others = [
        (replace(actor, key=f"k{9 - n}", name="X", hidden=bool(side)), side) for n, (actor, side) in enumerate(fighters)
    ]
    first, second = (line_up(fight(*each), 200)[0] for each in (fighters, others[::-1]))
    assert (first.fingerprint, forecast(first)) == (second.fingerprint, forecast(second))
    assert first.fingerprint != line_up(wounded(fight(*fighters), "Dalyrus", 11), 200)[0].fingerprint
    assert random.getstate() == dice_before


def test_an_attack_that_the_rules_refuse_is_refused():
    with pytest.raises(Refusal, match="at most 50 dice"):
        figures(fight(fighter("Ana", 1, 51, "1D4", 5, side=0), killer("Foe", 1), system=Pool()))
