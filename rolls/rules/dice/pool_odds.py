"""Exact odds of a pool, counted in integers.

Let x^t stand for a total of t. Shifted by one, so that a cancelling 1 is x^0, a die is a power series and a pool is
its nth power. A total is bounded below, so the chance of reaching it is 1 minus a finite sum: no depth is cut off.
The cap on added dice changes nothing here: whoever reaches it has more successes than any action may need.
Throughout, `ten` is how many successes a 10 counts for.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice, zip_longest

# Opposed pools are an infinite sum; its tail joins the last total once it weighs less than one part in this many.
_TAIL = 10**12


@lru_cache(maxsize=4096)
def at_least(dice: int, difficulty: int, total: int, tens: str, ones: str, ten: int) -> Fraction:
    below, out_of = 0, 1
    for ways, out_of in islice(_shifted_totals(dice, difficulty, tens, ones, ten), max(0, total + dice)):  # noqa: B007
        below = below * 10 + ways
    return Fraction(out_of - below, out_of)


@lru_cache(maxsize=256)
def floored_totals(dice: int, difficulty: int, tens: str, ones: str, ten: int) -> tuple[Fraction, ...]:
    """Return the chance of 0 or less, then of exactly 1, 2, 3..."""
    chances: list[Fraction] = []
    so_far = 0
    for shifted, (ways, out_of) in enumerate(_shifted_totals(dice, difficulty, tens, ones, ten)):
        so_far = so_far * 10 + ways
        if shifted >= dice:
            chances.append(Fraction(ways if chances else so_far, out_of))
            if (out_of - so_far) * _TAIL < out_of:
                chances[-1] += Fraction(out_of - so_far, out_of)
                break
    return tuple(chances)


def floored_ways(dice: int, difficulty: int, count: int, tens: str, ones: str, ten: int) -> tuple[list[int], int]:
    """Return `count` numerators, for 0 or less and then 1, 2, 3..., and the first denominator. Each next is tenfold."""
    totals = list(islice(_shifted_totals(dice, difficulty, tens, ones, ten), dice + count))
    nothing = reduce(lambda so_far, each: so_far * 10 + each[0], totals[: dice + 1], 0)
    return [nothing, *(ways for ways, _ in totals[dice + 1 :])], totals[dice][1]


def _shifted_totals(dice: int, difficulty: int, tens: str, ones: str, ten: int) -> Iterator[tuple[int, int]]:
    """Yield a numerator and a denominator for each total from -dice up. Each denominator is ten times the last."""
    # With x = 10y a die is P(y) / 100, over (1 - x^ten / 10) where tens chain: all its coefficients are whole.
    die = [ways * 10**power for power, ways in enumerate(_die(difficulty, tens, ones, ten))]
    out_of = 100**dice
    while not die[0]:
        del die[0]
        for _ in range(dice):
            yield 0, out_of
            out_of *= 10
    # G = (P / Q)^n satisfies G' PQ = n G (P'Q - PQ'), which gives each coefficient from the last few.
    divisor = [1, *[0] * (ten - 1), -(10 ** (ten - 1))] if tens == "chain" else [1]
    product = [0] * (len(die) + len(divisor) - 1)
    slope = [0] * len(product)
    for i, p in enumerate(die):
        for j, q in enumerate(divisor):
            product[i + j] += p * q
            slope[i + j] += dice * (i - j) * p * q
    steps = [(back, slope[back] + back * product[back], product[back]) for back in range(1, len(product))]
    series = [0] * len(steps) + [die[0] ** dice]
    power = 0
    while True:
        yield series[-1], out_of
        out_of *= 10
        power += 1
        term = 0
        for back, constant, factor in steps:
            term += (constant - power * factor) * series[-back]
        series.append(term // (power * product[0]))


def _die(difficulty: int, tens: str, ones: str, ten: int) -> list[int]:
    """Count one die's ways in 100 to total -1, 0, 1... Where tens chain, they are multiplied by (1 - x^ten / 10)."""

    def below_ten(one_cancels: bool) -> list[int]:
        return [int(one_cancels), difficulty - 1 - one_cancels, 10 - difficulty]

    first, added = below_ten(ones != "off"), below_ten(ones == "all")
    after_a_ten = {
        "off": [0, 10, 0],
        "once": [ways + (place == 1 + ten) for place, ways in enumerate([*added, 0])],
        "chain": [a - f for a, f in zip(added, first, strict=True)],
    }[tens]
    return [10 * f + a for f, a in zip_longest(first, [0] * ten + after_a_ten, fillvalue=0)]
