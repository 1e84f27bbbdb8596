from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import icepool
import pytest

from rolls.rules.dice import opposition
from rolls.rules.dice.system import Check
from rolls.rules.pool import Pool, PoolRules
from rolls.systems.d20 import D20
from tests.rolls.rules.test_pool_odds import SWITCHES, icepool_die
from tests.rolls.rules.throws import every_roll, throw

THORVELD, DALYRUS = Check(17, 0), Check(7 + 4, 0)


def odds(system, *checks):
    return opposition.odds([system.standings(check) for check in checks])


@pytest.mark.parametrize(
    ("thorveld", "dalyrus", "leaders"),
    [("10", "6", (0,)), ("10", "3", (1,)), ("10", "4", (0, 1)), ("18", "11", (1,)), ("18", "20", ())],
    ids=["margin 7 beats 5", "8 beats 7", "equal margins draw", "a lone success wins", "nobody wins"],
)
def test_arm_wrestling(thorveld, dalyrus, leaders):
    assert opposition.leaders([throw(D20(), THORVELD, thorveld), throw(D20(), DALYRUS, dalyrus)]) == leaders


@pytest.mark.parametrize(
    ("first", "second", "leaders"), [("7 8", "7 2", (0,)), ("7 2", "3 9", (0, 1)), ("1 1", "2 3", ())]
)
def test_opposed_pools(first, second, leaders):
    assert opposition.leaders([throw(Pool(), Check(2, 6), faces) for faces in (first, second)]) == leaders


def test_the_odds_of_arm_wrestling():
    found = odds(D20(), THORVELD, DALYRUS)
    assert [chance * 400 for chance in (*found.wins, found.draw, found.nobody)] == [274, 88, 11, 27]


def test_one_die_against_one_die():
    assert odds(Pool(), Check(1, 6), Check(1, 6)).wins == pytest.approx([Fraction(2989, 11000)] * 2, abs=1e-9)


def test_what_is_certain_stays_certain_though_the_sum_is_endless():
    assert odds(Pool(), Check(3, 6, bought=1), Check(3, 6)).nobody == 0
    assert odds(Pool(), Check(3, 6, bought=1), Check(0, 6)).wins == (1, 0)


@pytest.mark.parametrize(
    ("system", "sides", "checks"),
    [
        *[
            (D20(*switches), 20, [Check(chances, 0) for chances in group])
            for switches in product((False, True), repeat=2)
            for group in ((24, 0), (17, 11, 21))
        ],
        (Pool(PoolRules("once", "first", "no-success")), 10, [Check(1, 6), Check(1, 8, bought=1), Check(1, 5)]),
    ],
)
def test_odds_equal_the_count_of_every_roll(system, sides, checks):
    counted = Counter()
    for rolls in product(*(every_roll(system, check, sides) for check in checks)):
        leaders = opposition.leaders([result for result, _ in rolls])
        counted["draw" if len(leaders) > 1 else leaders] += prod(chance for _, chance in rolls)
    wins = tuple(counted[place,] for place in range(len(checks)))
    assert odds(system, *checks) == opposition.OpposedOdds(wins, counted["draw"], counted[()])


@pytest.mark.parametrize(("tens", "ones"), SWITCHES)
@pytest.mark.parametrize("checks", [[Check(6, 6), Check(4, 7)], [Check(3, 6), Check(2, 5, bought=1), Check(5, 9)]])
def test_odds_of_pools_equal_icepools(tens, ones, checks):
    totals = [(c.rating @ icepool_die(c.difficulty, tens, ones, depth=10)).clip(0, None) + c.bought for c in checks]
    best_others = [icepool.highest([*totals[:place], *totals[place + 1 :], 0]) for place in range(len(totals))]
    wins = [(total > others).probability(True) for total, others in zip(totals, best_others, strict=True)]
    found = odds(Pool(PoolRules(tens, ones)), *checks)
    assert found.wins == pytest.approx(wins, abs=1e-8)
    assert found.nobody == pytest.approx(prod(total.probability(0) for total in totals), abs=1e-12)


def test_the_largest_crowd_has_even_odds():
    found = odds(Pool(), *[Check(50, 6)] * 50)
    assert len(set(found.wins)) == 1
    assert 0 < found.nobody < found.draw < sum(found.wins) < 1
