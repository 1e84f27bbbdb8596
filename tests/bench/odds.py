from statistics import median
from timeit import repeat

import icepool

from rolls.rules import pool, pool_odds
from tests.bench.figures import ratio

# Where icepool stops following tens. A shallow cut is in its favour.
DEPTH = 5


def ours(dice):
    pool_odds.at_least.cache_clear()
    return pool.chance(dice, 6)


def theirs(dice):
    die = icepool.Die([-1, 0, 0, 0, 0, 1, 1, 1, 1, 1 + icepool.Again], again_depth=DEPTH)
    return (dice @ die).probability(">=", 1)


def pool_odds_uncached(server):
    for dice in (20, 50):
        assert abs(ours(dice) - theirs(dice)) < 1e-6
        times = [median(repeat(lambda f=f, n=dice: f(n), number=1, repeat=15)) * 1000 for f in (ours, theirs)]
        yield ratio(f"odds of {dice} dice / icepool", *times, 0.1)
