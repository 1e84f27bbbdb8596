"""Health levels and rolled initiative, on the rules alone."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import permutations, product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.dice import parse
from campaign.health import DamagePool, Track
from rolls.rules import initiative
from rolls.rules.combat.attacks import Attack
from rolls.rules.combat.strikes import Strike
from rolls.rules.combat.turns import Join
from rolls.rules.engine import foresee
from rolls.rules.health.levels import Levels
from rolls.rules.health.vitality import Harm
from rolls.rules.pool import Pool
from rolls.rules.state import TraitFigures
from tests.rolls.rules.skirmish import TRAITS, exact, fight, fighter, figures, played
from tests.rolls.rules.test_forecast import assert_alike

KINDS = ("bashing", "lethal", "aggravated")
DICE_LOST = {7: 0, 6: 0, 5: 1, 4: 1, 3: 2, 2: 2, 1: 5}
ONE_DIE = icepool.Die({-1: 1, 0: 4, 1: 4, 1 + icepool.Again: 1}, again_depth=12)


def after(*blows, boxes=7, knock_out=False):
    vitality = Levels(boxes, boxes)
    for levels, kind in blows:
        vitality = vitality.wounded(Harm(parse("1"), kind=kind, knock_out=knock_out), levels)
    return vitality


def brawler(name, speed, aim, pool, kind, protection=0, *, side=1, left=7):
    """It has Strength 2 and Stamina 2."""
    actor, side = fighter(name, speed, aim, "1D6", 7, side=side)
    weapon = actor.weapon._replace(pool=DamagePool(pool, kind == "bashing", kind))
    vitality, ratings = Levels(left, 7, protection, stamina=2), {**actor.ratings, "strength": 2}
    return replace(actor, weapon=weapon, weapons=(weapon,), vitality=vitality, ratings=ratings), side


def brawl(*fighters):
    state = fight(*fighters, system=Pool())
    traits = TRAITS | {"strength": TraitFigures("strength", TRAITS["aim"].names, "attribute")}
    return replace(state, game=replace(state.game, wounds=Levels, traits=traits))


@cache
def levels_lost(attack, weapon, soak, parry=0):
    def lost(net):
        return ((weapon + net - 1) @ icepool.coin(1, 2) - soak @ icepool.coin(1, 2)).clip(0, None) if net > 0 else 0

    return (attack @ ONE_DIE - (parry @ ONE_DIE).clip(0, None)).clip(0, 25).map(lost)


@pytest.mark.parametrize(
    ("blows", "track", "word"),
    [
        ([(2, "bashing"), (1, "aggravated"), (1, "lethal")], (2, 1, 1, 3), "serious"),
        ([(7, "lethal")], (0, 7, 0, 0), "down"),
        ([(8, "lethal")], (0, 7, 0, 0), "dead"),
        ([(9, "bashing")], (5, 2, 0, 0), "down"),
        ([(14, "bashing")], (0, 7, 0, 0), "down"),
        ([(15, "bashing")], (0, 7, 0, 0), "dead"),
        ([(3, "bashing"), (6, "aggravated")], (1, 0, 6, 0), "down"),
        ([(1, "bashing"), (6, "lethal"), (2, "lethal")], (0, 7, 0, 0), "dead"),
    ],
)
def test_levels_past_the_last_box_worsen_bashing_marks_and_then_kill(blows, track, word):
    assert (after(*blows).track, after(*blows).word) == (track, word)


def test_the_penalty_follows_the_boxes_left():
    assert {left: Levels(left, 7).wound_level for left in DICE_LOST} == DICE_LOST
    assert (Levels(3, 3).wound_level, Levels(2, 3).wound_level, Levels(6, 12).wound_level) == (0, 2, 0)


def test_healing_clears_the_lightest_first_and_a_rest_each_kind_at_its_pace():
    hurt = after((2, "aggravated"), (3, "lethal"), (1, "bashing"))
    assert [hurt.healed(levels).track.marks for levels in (1, 2, 5, 9)] == [(0, 3, 2), (0, 2, 2), (0, 0, 1), (0, 0, 0)]
    assert [hurt.rested(days, 1).track.marks for days in (1, 6, 7, 14)] == [(0, 2, 2), (0, 0, 2), (0, 0, 1), (0, 0, 0)]
    assert after((9, "lethal")).healed(1).word == "critical"


def test_a_knock_out_blow_leaves_one_box():
    assert after((30, "lethal"), knock_out=True).track == Track(0, 6, 0, 1)


@given(st.lists(st.tuples(st.integers(-2, 9), st.sampled_from(KINDS))), st.integers(1, 12))
def test_the_marks_always_fill_the_boxes_that_are_lost(blows, boxes):
    vitality = after(*blows, boxes=boxes)
    assert min(vitality.track) >= 0
    assert vitality.survives or vitality.track[::3] == (0, 0)


@pytest.mark.parametrize(
    ("soaks", "sizes"), [("", [4, 1, 1]), ("lethal", [4, 4, 1]), ("all", [4, 4, 4])], ids=["mortal", "lethal", "all"]
)
def test_stamina_soaks_what_the_sheet_says(soaks, sizes):
    target = Levels(7, 7, 1, stamina=3, soaks=soaks)
    assert [len(target.soak(Harm(parse("1"), kind=kind)).dice) for kind in KINDS] == sizes


@pytest.mark.parametrize(("kind", "protection", "parry"), list(product(KINDS[:2], (0, 3), (False, True))))
def test_the_odds_of_an_attack_equal_icepools(kind, protection, parry):
    state = brawl(brawler("A", 2, 5, 3, kind, side=0), brawler("B", 1, 4, 0, kind, protection, left=4))
    (aim,) = foresee(state, Attack((Strike("A", ("B",), parry=parry),)))[0].damage_odds
    natural = 2 * (kind == "bashing")
    lost = levels_lost(5, 3 + natural, protection + natural, 3 * parry)
    expected = lost.probability(">=", 1), lost.probability(">=", 4), lost.mean()
    assert (aim.odds.wounds, aim.odds.fells, aim.odds.mean) == pytest.approx(expected, abs=1e-9)


def test_the_odds_of_a_mob_on_one_target_equal_icepools():
    state = brawl(*(brawler(name, 2, 4, 4, "lethal") for name in "ABC"), brawler("D", 1, 1, 0, "lethal", 1, side=0))
    (aim,) = foresee(state, Attack(tuple(Strike(name, ("D",)) for name in "ABC")))[0].damage_odds
    lost = 3 @ levels_lost(4, 4, 1)
    expected = lost.probability(">=", 1), lost.probability(">=", 7), lost.mean()
    assert (aim.odds.wounds, aim.odds.fells, aim.odds.mean) == pytest.approx(expected, abs=1e-9)


def by_icepool(state):
    def damages(key, left, target):
        actor = state.actors[key]
        natural = 2 * (actor.weapon.pool.kind == "bashing")
        attack = max(0, actor.ratings["aim"] - DICE_LOST[left])
        lost = levels_lost(attack, actor.weapon.pool.dice + natural, state.actors[target].vitality.protection + natural)
        return {levels: ways / lost.denominator() for levels, ways in lost.clip(0, 7).items()}

    return damages


def test_the_forecast_agrees_with_an_exact_small_fight_and_with_the_real_combat():
    heroes = brawler("Ana", 2, 6, 4, "lethal", side=0, left=5), brawler("Bo", 1, 6, 1, "bashing", 1, side=0, left=4)
    state = brawl(*heroes, brawler("Foe", 2, 7, 5, "lethal", 1))
    assert_alike(figures(state), exact(state, by_icepool(state)), 10_000)
    assert_alike(figures(state, 4000), played(state, 200), 190)


def test_the_forecast_plays_every_order_that_the_dice_of_initiative_can_give():
    """By its score alone the foe would always strike first, and Ana would seldom win."""

    def duel(speed, other):
        return brawl(brawler("Ana", speed, 8, 8, "lethal", side=0), brawler("Foe", other, 8, 8, "lethal"))

    orders = Counter((ana + 2 > foe + 4) - (ana + 2 < foe + 4) for ana, foe in product(range(10), repeat=2))
    wins = {lead: exact(duel(lead, 0), by_icepool(duel(0, 0)))["win"] for lead in orders}
    state = duel(2, 4)
    state = replace(state, game=replace(state.game, rolls_initiative=True), order=initiative.Order())
    found = figures(foresee(state, Join(("Ana", "Foe"), (0, 1)))[1].state)["win"]
    assert found == pytest.approx(sum(wins[lead] * count / 100 for lead, count in orders.items()), abs=0.015)
    assert found > wins[-1] + 0.1


@pytest.mark.parametrize("kinds", list(permutations(("bashing", "lethal", "aggravated"))))
def test_the_chance_to_kill_is_that_of_the_blows_in_their_order(kinds):
    target, harms = Levels(3, 7, bashing=1), [Levels.given_harm(parse("1d4"), kind) for kind in kinds]
    ends = [target]
    for harm in harms:
        ends = [one.wounded(harm, face) for one in ends for face in range(1, 5)]
    odds = target.odds_under([(harm, target.damages(harm, {0: Fraction(1)})) for harm in harms])
    assert odds.kills == Fraction(sum(one.word == "dead" for one in ends), len(ends))
