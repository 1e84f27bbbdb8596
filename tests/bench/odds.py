from itertools import product
from statistics import median
from timeit import repeat

import icepool

from campaign import limits
from rolls.rules import pool
from rolls.rules.dice import pool_odds
from rolls.rules.dice.system import Check
from rolls.rules.plans import Attempt
from rolls.rules.state import TaskFigures
from rolls.rules.tasks import Effort
from tests.bench.figures import ratio
from tests.bench.requests import WARM_UP
from tests.bench.stage import Stopwatch, Table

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


def task_milliseconds(case):
    """The largest task, as the screen works it out, with nothing remembered."""
    rules, difficulty, doubles, bought = case
    for cached in vars(pool_odds).values():
        getattr(cached, "cache_clear", int)()
    check = Check(limits.DICE, difficulty, bought=bought, doubles=doubles)
    attempt = Attempt(pool.Pool(rules, pool.WIDEST), check, (), None)
    effort = Effort("", TaskFigures("Ritual", limits.TASK_TOTAL, limits.TASK_ROLLS), (attempt,))
    return repeat(lambda: effort.chances, number=1, repeat=1)[0] * 1000


def largest_task(server):
    """The slowest case is found first, then timed in turn with a roll's request."""
    switches = [pool.PoolRules(*each) for each in product(pool.TENS, pool.ONES, pool.BOTCH)]
    cases = sorted(product(switches, pool.WIDEST, (False, True), (0, 1)), key=task_milliseconds)
    slowest = max(cases[-40:], key=lambda case: min(task_milliseconds(case) for _ in range(5)))
    table, watch = Table(), Stopwatch(server.port)
    times = [
        (task_milliseconds(slowest), watch.time(table, f"{table.path}roll/", table.climb)) for _ in range(WARM_UP + 100)
    ]
    figure = ratio("largest task's odds / roll request", *map(median, zip(*times[WARM_UP:], strict=True)), 1)
    rules, difficulty, doubles, bought = slowest
    yield figure._replace(detail=f"{figure.detail}; {rules}, {difficulty=}, speciality={doubles}, willpower={bought}")
