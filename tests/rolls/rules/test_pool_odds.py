from fractions import Fraction
from itertools import product

import icepool
import pytest

from rolls.rules.dice.system import Check
from rolls.rules.pool import BOTCH, ONES, TENS, WIDEST, Pool, PoolRules, chance
from tests.rolls.rules.throws import chance_of, every_roll

SWITCHES = list(product(TENS, ONES))


def percent(fraction, places=4):
    return round(float(fraction * 100), places)


def icepool_die(difficulty, tens, ones, depth, added=False, worth=1):
    """One die's total. A chain cut at `depth` is exact for any total that so many tens would reach anyway."""
    adds = depth and (tens == "chain" or (tens == "once" and not added))
    cancels = ones == "all" or (ones == "first" and not added)
    ten = worth + icepool_die(difficulty, tens, ones, depth - 1, True, worth) if adds else worth
    return icepool.Die([-1 if cancels else 0, *(int(face >= difficulty) for face in range(2, 10)), ten])


def test_one_die_is_not_quite_a_half():
    assert (chance(1, 6), chance(2, 6)) == (Fraction(49, 100), Fraction(6517, 10000))


def test_bobs_chances():
    chart = Pool().chart(Check(6, 6))
    assert [percent(bar.chance) for bar in chart] == [88.2151, 73.9505, 53.8017, 32.4405, 15.6136]
    assert [bar.label for bar in chart if bar.chosen] == ["1+"]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [(PoolRules(ones="first"), 88.8194), (PoolRules(tens="once"), 88.2068), (PoolRules(tens="off"), 87.6470)],
)
def test_bobs_chances_under_house_rules(rules, expected):
    assert percent(chance(6, 6, rules=rules)) == expected


@pytest.mark.parametrize(("botch", "expected"), [("off", 0), ("no-success", 1.15), ("net-negative", 4.17)])
def test_bobs_chances_of_a_botch(botch, expected):
    assert percent(Pool(PoolRules(botch=botch)).botch_chance(Check(6, 6)), 2) == expected


@pytest.mark.parametrize(("tens", "ones"), SWITCHES)
def test_odds_equal_icepools(tens, ones):
    pool = Pool(PoolRules(tens, ones, "net-negative"), WIDEST)
    for difficulty in WIDEST:
        die = icepool_die(difficulty, tens, ones, depth=14)
        for dice in (1, 2, 3, 7):
            total = dice @ die
            assert pool.botch_chance(Check(dice, difficulty)) == total.probability("<", 0)
            for needed, bought in product(range(1, 7), (0, 1)):
                expected = (total.clip(0, None) + bought).probability(">=", needed)
                assert pool.chance(Check(dice, difficulty, needed, bought)) == expected


@pytest.mark.parametrize(("tens", "ones"), SWITCHES)
def test_a_specialitys_odds_equal_icepools_and_the_count_of_every_roll(tens, ones):
    pool = Pool(PoolRules(tens, ones, "net-negative"), WIDEST)
    for difficulty, dice in product((2, 6, 10), (1, 4)):
        total = dice @ icepool_die(difficulty, tens, ones, depth=6, worth=2)
        assert pool.botch_chance(Check(dice, difficulty, doubles=True)) == total.probability("<", 0)
        for needed in range(1, 7):
            assert pool.chance(Check(dice, difficulty, needed, doubles=True)) == total.probability(">=", needed)
    check = Check(1, 6, needed=3, doubles=True)
    assert pool.chance(check) == chance_of("success", every_roll(pool, check, most_tens=4))


def test_the_largest_pool_equals_icepools():
    total = 50 @ icepool_die(6, "once", "all", depth=1)
    for needed in (1, 25, 50):
        assert chance(50, 6, needed, PoolRules(tens="once")) == total.probability(">=", needed)


@pytest.mark.parametrize(("tens", "ones"), SWITCHES)
@pytest.mark.parametrize("botch", BOTCH)
def test_odds_equal_the_count_of_every_roll(tens, ones, botch):
    pool = Pool(PoolRules(tens, ones, botch), WIDEST)
    for check in (Check(2, 6), Check(1, 10, needed=2), Check(1, 2, needed=2, bought=1), Check(1, 8, bought=1)):
        rolls = list(every_roll(pool, check, most_tens=4))
        assert pool.chance(check) == chance_of("success", rolls)
        assert pool.botch_chance(check) == chance_of("botch", rolls)
        assert sum(pool.standings(check).values()) == pool.chance(check)
