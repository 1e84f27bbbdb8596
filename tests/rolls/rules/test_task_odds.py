from fractions import Fraction
from itertools import product

import icepool
import pytest

from campaign.refusal import Refusal
from rolls.rules.dice import task_odds
from rolls.rules.dice.system import Check
from rolls.rules.pool import BOTCH, WIDEST, Pool, PoolRules, chance_within
from rolls.systems.d20 import D20
from tests.rolls.rules.test_pool_odds import SWITCHES, icepool_die, percent

BOTCHED = -1
CLOSE = Fraction(1, 10**10)


def icepool_gain(check, rules):
    """What one pool adds to a task, or BOTCHED."""
    total = icepool_die(check.difficulty, rules.tens, rules.ones, depth=9, worth=1 + check.doubles)
    gain = (check.rating @ total).map(
        lambda sum_: BOTCHED if sum_ < 0 and rules.botch == "net-negative" else max(0, sum_)
    )
    if check.bought:
        return gain.clip(0, None) + 1
    if rules.botch != "no-success":
        return gain
    # A 1, and no die at the difficulty: these rolls are among those that add nothing.
    faces = icepool.d10.pool(check.rating)
    botch = faces.expand().map(lambda *dice: 1 in dice and max(dice) < check.difficulty, star=True).probability(True)
    chances = dict(zip(gain.outcomes(), gain.probabilities(), strict=True)) | {BOTCHED: botch}
    chances[0] -= botch
    out_of = gain.denominator() * botch.denominator
    return icepool.Die({each: int(chance * out_of) for each, chance in chances.items()})


def icepool_finishes(gains, total):
    progress, chances = icepool.Die([0]), []
    for gain in gains:
        progress = icepool.map(
            lambda so_far, more: (
                so_far if so_far in (BOTCHED, total) else BOTCHED if more == BOTCHED else min(total, so_far + more)
            ),
            progress,
            gain.clip(None, total).simplify(),
        )
        chances.append(progress.probability(total))
    return chances


def assert_shown_as(shown, exact):
    for near, true in zip(shown, exact, strict=True):
        assert abs(near - true) < CLOSE
        assert (near == 0, near == 1) == (true == 0, true == 1)


def test_the_rules_own_figures():
    assert [percent(chance_within(3, 6, 10, rolls), 2) for rolls in (5, 8)] == [17.72, 71.17]
    assert chance_within(1, 6, 2, 2) == Fraction(1813, 6250)


@pytest.mark.parametrize(("tens", "ones"), SWITCHES)
def test_a_pools_task_odds_equal_icepools(tens, ones):
    checks = (Check(1, 2), Check(3, 6), Check(2, 9, doubles=True))
    for botch, check in product(BOTCH, checks):
        rules, total = PoolRules(tens, ones, botch), 5
        gains = Pool(rules, WIDEST).gains(check, total)
        expected = icepool_finishes([icepool_gain(check, rules)] * 5, total)
        assert [task_odds.exactly(gains, total, rolls) for rolls in range(1, 6)] == expected
        assert_shown_as(task_odds.after_each([gains] * 5, total), expected)


def test_helpers_and_a_point_of_willpower_each_bring_their_own_roll():
    rules, checks = PoolRules(botch="net-negative"), [Check(2, 6, bought=1), Check(4, 8), Check(2, 6)]
    for total in (1, 4):
        shown = task_odds.after_each([Pool(rules).gains(check, total) for check in checks], total)
        assert_shown_as(shown, icepool_finishes([icepool_gain(check, rules) for check in checks], total))


@pytest.mark.parametrize(("strictly_under", "naturals"), list(product((False, True), repeat=2)))
def test_a_d20s_task_odds_equal_icepools(strictly_under, naturals):
    for chances, total in product((0, 11, 24), (3, 25)):

        def gain(face, chances=chances):
            succeeds = face < chances if strictly_under else face <= chances
            if naturals and face == (20 if succeeds else 1):
                return int(face == 1)
            return max(1, chances - face) if succeeds else 0

        gains = D20(strictly_under, naturals).gains(Check(chances, 0), total)
        expected = icepool_finishes([icepool.d20.map(gain)] * 4, total)
        assert task_odds.exactly(gains, total, 4) == expected[-1]
        assert_shown_as(task_odds.after_each([gains] * 4, total), expected)


def test_the_screen_agrees_with_the_exact_odds_of_the_largest_task():
    rules = PoolRules(botch="no-success")
    shown = task_odds.after_each([Pool(rules).gains(Check(50, 9), 200)] * 50, 200)
    assert_shown_as(shown[-1:], [chance_within(50, 9, 200, 50, rules)])


@pytest.mark.parametrize(("needed", "rolls", "limit"), [(201, 1, "200"), (0, 1, "200"), (5, 51, "50"), (5, 0, "50")])
def test_past_a_limit_it_refuses(needed, rolls, limit):
    with pytest.raises(Refusal, match=limit):
        chance_within(3, 6, needed, rolls)
