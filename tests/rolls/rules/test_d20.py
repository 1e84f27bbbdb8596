from fractions import Fraction
from itertools import product

import icepool
import pytest

from campaign.refusal import Refusal
from rolls.rules.dice.system import Check
from rolls.systems.d20 import D20
from tests.rolls.rules.throws import chance_of, every_roll, throw

THORVELD_LIFTS = Check(9 + 8, difficulty=0)


def read(system, chances, face, modifier=0):
    result = throw(system, Check(chances, modifier), str(face))
    return result.outcome, result.score


def test_chances_17_means_85_percent():
    assert D20().size(THORVELD_LIFTS) == 17
    assert D20().chance(THORVELD_LIFTS) == Fraction(85, 100)


def test_a_margin_of_0_succeeds_unless_the_die_must_be_strictly_under():
    assert read(D20(), 17, 17) == ("success", 0)
    assert read(D20(strictly_under=True), 17, 17) == ("failure", 0)
    assert read(D20(strictly_under=True), 17, 16) == ("success", 1)


def test_a_negative_modifier_is_harder():
    assert read(D20(), 17, 15, modifier=-3) == ("failure", -1)


def test_a_1_or_a_20_is_nothing_special_and_chances_are_not_clamped():
    assert read(D20(), 25, 20) == ("success", 5)
    assert read(D20(), 2, 1, modifier=-8) == ("failure", -7)


def test_naturals_overrule_the_sum_with_a_margin_of_0():
    naturals = D20(naturals=True)
    assert (read(naturals, 25, 20), read(naturals, -6, 1)) == (("failure", 0), ("success", 0))
    assert (read(naturals, 12, 20), read(naturals, 12, 1)) == (("failure", -8), ("success", 11))


@pytest.mark.parametrize(
    ("gap", "word"),
    [(0, "narrow"), (1, "narrow"), (2, "plain"), (5, "plain"), (6, "clear"), (10, "clear"), (11, "grand")],
)
def test_the_word_follows_the_gap_either_way(gap, word):
    assert {throw(D20(), Check(chances, 0), "12").degree for chances in (12 + gap, 12 - gap)} == {word}


def test_the_chart_gives_the_chance_of_each_word():
    assert [bar.chance * 20 for bar in D20().chart(THORVELD_LIFTS)] == [17, 15, 11, 6]


def test_modifiers_have_presets_and_go_to_20():
    assert D20().difficulties == (8, 4, 2, 0, -2, -4, -8)
    for sign in (1, -1):
        D20().verify(Check(10, sign * 20))
        with pytest.raises(Refusal, match=r"−20 to \+20"):
            D20().verify(Check(10, sign * 21))


@pytest.mark.parametrize(("strictly_under", "naturals"), list(product((False, True), repeat=2)))
def test_odds_equal_icepools_and_the_count_of_every_roll(strictly_under, naturals):
    system = D20(strictly_under, naturals)
    die = icepool.d20.map({1: -99, 20: 99}) if naturals else icepool.d20
    for chances in range(-2, 24):
        check = Check(chances + 4, -4)
        assert system.chance(check) == die.probability("<" if strictly_under else "<=", chances)
        assert system.chance(check) == chance_of("success", every_roll(system, check, sides=20))
