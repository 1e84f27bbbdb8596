from fractions import Fraction

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.dice import parse
from rolls.rules.combat.strikes import hit_chance, hits
from rolls.rules.dice.system import Check
from rolls.rules.health.vitality import DamageOdds, Harm, Vitality
from rolls.systems.d20 import D20
from tests.rolls.rules.throws import throw

LONG_SWORD = Harm(parse("2D6-1"))


@pytest.mark.parametrize(
    ("attack", "parry", "lands"),
    [("10", "6", True), ("10", "4", False), ("10", "1", False), ("17", "12", True), ("18", "20", False)],
    ids=["a wider margin", "a draw", "a better parry", "a failed parry", "both fail"],
)
def test_against_a_parry_the_attacker_must_win(attack, parry, lands):
    assert hits(throw(D20(), Check(17, 0), attack), throw(D20(), Check(11, 0), parry)) is lands


def test_the_chance_to_hit():
    assert hit_chance(D20(), Check(17, 0)) == Fraction(17, 20)
    assert hit_chance(D20(), Check(17, 0), parry=Check(11, 0)) == Fraction(274, 400)


@pytest.mark.parametrize(
    ("vitality", "rolled", "armour", "lost", "left"),
    [(12, 8, 0, 8, 4), (12, 8, 2, 6, 6), (3, 8, 0, 8, 0), (10, 2, 5, 0, 10), (10, -1, 0, 0, 10)],
)
def test_vitality_lost_is_the_dice_less_the_armour(vitality, rolled, armour, lost, left):
    before = Vitality(vitality, 12, armour)
    assert (before.damage(LONG_SWORD, rolled), before.wounded(LONG_SWORD, rolled).points) == (lost, left)


@pytest.mark.parametrize(("vitality", "left", "out"), [(9, 1, False), (8, 1, True), (1, 1, True), (0, 0, False)])
def test_a_knock_out_blow_of_8_never_kills(vitality, left, out):
    before, blow = Vitality(vitality, 12), Harm(LONG_SWORD.dice, knock_out=True)
    assert (before.damage(blow, 8), before.wounded(blow, 8).points, before.is_felled(blow, 8)) == (8, left, out)


def test_healing_stops_at_the_maximum():
    assert (Vitality(10, 12).healed(5).points, Vitality(0, 12).healed(5).points) == (12, 5)


@given(st.integers(1, 999), st.integers(-99, 5999), st.integers(0, 99), st.booleans())
def test_a_blow_never_heals_nor_goes_under_zero(vitality, rolled, armour, knock_out):
    after = Vitality(vitality, 999, armour).wounded(Harm(LONG_SWORD.dice, knock_out=knock_out), rolled).points
    assert int(knock_out) <= after <= vitality


def odds_of_a_blow(target, lands):
    return target.odds_under([(LONG_SWORD, target.damages(LONG_SWORD, {0: lands}))])


def test_kill_odds_equal_icepools():
    lands = Fraction(4, 5)
    for vitality in range(1, 13):
        for armour in (0, 2, 12):
            lost = (2 @ icepool.d6 - 1 - armour).clip(0, None)
            expected = DamageOdds(lands * lost.mean(), lands * lost.probability(">=", vitality))
            assert odds_of_a_blow(Vitality(vitality, 12, armour), lands) == expected


def test_what_players_are_told_of_a_foes_health():
    told = [Vitality(vitality, 12).word for vitality in (12, 11, 7, 6, 4, 3, 1, 0)]
    assert told == ["unhurt", "light", "light", "serious", "serious", "critical", "critical", "dead"]


def test_thorvelds_chance_to_kill_the_pirate_with_one_blow():
    thorveld, pirate = Check(6 + 8 + 2, 0), Check(7 + 7 + 1, 0)
    unparried, parried = hit_chance(D20(), thorveld), hit_chance(D20(), thorveld, parry=pirate)
    assert odds_of_a_blow(Vitality(8, 8), unparried).fells == Fraction(2, 9)
    assert odds_of_a_blow(Vitality(8, 8), parried).fells == Fraction(5, 36)
