"""The forecast of a fighter who casts a saved spell."""

from dataclasses import replace
from fractions import Fraction

import pytest

from campaign.stored import Names
from rolls.rules import pool
from rolls.rules.checks import Roll
from rolls.rules.engine import foresee
from rolls.rules.forecast.lineup import volley_of
from rolls.rules.magic.casting import Spell
from rolls.rules.plans import Side
from rolls.rules.state import ConditionFigures, Gauge, TraitFigures
from tests.rolls.rules.skirmish import fight, fighter, figures

BOLT = Spell("Bolt", (("forces", 3),), "witnessed", 2, "wound", "1D4", per_success=True)
KINDS = {"forces": "sphere", "quintessence": "gauge", "paradox": "gauge"}


def duel(foe, quintessence, conditions=(), **switches):
    """Ana is the faster."""
    state = fight(fighter("Ana", 2, 0, "1D4", 3, side=0, conditions=conditions), foe, **switches)
    traits = {key: TraitFigures(key, Names(fr=key, en=key), kind) for key, kind in KINDS.items()}
    state = replace(state, game=replace(state.game, traits={**state.game.traits, **traits}))
    gauges = {"quintessence": Gauge(quintessence, 20), "paradox": Gauge(0, 20)}
    return state.changed("Ana", entelechie=3, gauges=gauges, ratings={"speed": 2, "aim": 0, "forces": 3})


def casting(state, spell, **side):
    plan = Roll((Side("Ana", magic=True, **side),), spell=spell)
    return state.changed("Ana", volley=volley_of(state.game, state.actors["Ana"], plan)), plan


@pytest.mark.parametrize(
    ("held", "fixed", "difficulties"), [(5, None, (6, 6, 7, 8)), (0, None, (8,)), (3, 8, (8, 9, 9))]
)
def test_quintessence_lowers_the_difficulty_only_while_it_lasts(held, fixed, difficulties):
    state, _ = casting(duel(fighter("Foe", 1, 9, "1D4", 5), held), BOLT, difficulty=fixed)
    assert state.actors["Ana"].volley.difficulties == difficulties


def test_a_caster_who_has_three_turns_to_live_wins_with_the_exact_chance():
    """The foe always takes 1 of her 3 points, and any success of hers kills it: at difficulty 6, then 7, then 8."""
    state = duel(fighter("Foe", 1, 20, "1", 1), 3, feels_wounds=True)
    misses = Fraction(1)
    for difficulty in (6, 7, 8):
        misses *= 1 - pool.chance(3, difficulty, 2)
    assert figures(casting(state, BOLT, needed=2)[0])["win"] == pytest.approx(1 - misses, abs=0.015)


def test_one_casting_kills_as_often_as_the_real_spell_says():
    """Armour, dice per success and her own condition count. Cover and the rule on good hits do not."""
    foe = fighter("Foe", 1, 20, "9", 3, 2, conditions=(ConditionFigures("Cover", -3, against=True),))
    state, plan = casting(duel(foe, 2, (ConditionFigures("Inspired", 2),), good_hits=True), BOLT)
    real = foresee(state, replace(plan, targets=("Foe",)))[0].damage_odds[0].odds.fells
    assert 0.2 < real < 0.8
    assert figures(state)["win"] == pytest.approx(real, abs=0.015)
