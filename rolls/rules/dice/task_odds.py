"""The chance to finish a long task in time.

Let G be one roll's gains as a polynomial, cut at the task's total. The coefficients of G^n add up to the chance that
the task is still open after n rolls. It is finished by then unless it is still open, or one of its rolls has botched.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from rolls.rules.dice.system import Gains

_BITS = 44
_ONE = 1 << _BITS
# A slot is wide enough for a sum of products of two chances.
_SLOT = 2 * _BITS + 1


def verify(total: int, rolls: int | None) -> None:
    if not 1 <= total <= limits.TASK_TOTAL:
        raise Refusal(gettext_noop("A task's total goes from 1 to %(limit)s."), limit=limits.TASK_TOTAL)
    if rolls is not None and not 1 <= rolls <= limits.TASK_ROLLS:
        raise Refusal(gettext_noop("A task allows from 1 to %(limit)s rolls."), limit=limits.TASK_ROLLS)


def exactly(gains: Gains, total: int, rolls: int) -> Fraction:
    ways, out_of = [*gains.ways, *[0] * (total - len(gains.ways))], gains.out_of**rolls
    still_open = _power(ways, rolls)
    unfinished = _summed(still_open, gains.step)
    if gains.botches:
        # 1 + G + ... + G^(n-1) is (1 - G^n) / (1 - G), and the division leaves no remainder.
        ever_open: list[int] = []
        for power, last in enumerate(still_open):
            earlier = sum(ways[back] * ever_open[-back] for back in range(1, power + 1) if ways[back])
            ever_open.append((out_of * (power == 0) - last + earlier) // (gains.out_of - ways[0]))
        unfinished += gains.botches * _summed(ever_open, gains.step)
    return 1 - Fraction(unfinished, out_of * gains.step ** (total - 1))


def after_each(rolls: Sequence[Gains], total: int) -> list[Fraction]:
    """Return for the screen the chance of having finished after each of these rolls, to eight decimal places.

    The exact fractions of the largest task run to thousands of digits, and would keep the GM waiting. These are never
    too low, so a half is rounded up as it would be, and they are 0 or 1 only where the exact chance is.
    """
    slots = ((1 << _SLOT * total) - 1) // ((1 << _SLOT) - 1)
    packed = {gains: (_packed(gains), *_extremes(gains, total)) for gains in set(rolls)}
    chances, state, still_open, botched, least, most = [], _ONE, _ONE, 0, 0, 0
    for gains in rolls:
        polynomial, fewest, greatest = packed[gains]
        botched += still_open * gains.botches // gains.out_of
        # A polynomial is one large integer, with a slot for each coefficient, so Python multiplies two at once.
        state = (state * polynomial >> _BITS) & slots * (2 * _ONE - 1)
        still_open = state % ((1 << _SLOT) - 1)
        if least < total:
            least = -total * len(rolls) if gains.botches else least + fewest
        most += greatest
        uncertain = Fraction(min(max(_ONE - still_open - botched, 1), _ONE - 1), _ONE)
        chances.append(Fraction(1) if least >= total else uncertain if most >= total else Fraction(0))
    return chances


def _packed(gains: Gains) -> int:
    packed, out_of = 0, gains.out_of
    for gain, ways in enumerate(gains.ways):
        packed |= (ways << _BITS) // out_of << _SLOT * gain
        out_of *= gains.step
    return packed


def _extremes(gains: Gains, total: int) -> tuple[int, int]:
    """Return the least and the most that a roll can add, up to the total."""
    possible = [gain for gain, ways in enumerate(gains.ways) if ways]
    if _summed(gains.ways, gains.step) < (gains.out_of - gains.botches) * gains.step ** (len(gains.ways) - 1):
        possible.append(total)
    return min(possible, default=0), max(possible, default=0)


def _summed(ways: Sequence[int], step: int) -> int:
    """Add up the ways over the denominator of the last one."""
    return reduce(lambda so_far, each: so_far * step + each, ways, 0)


def _power(series: list[int], exponent: int) -> list[int]:
    """Raise a series to a power, keeping its length. H = G^n satisfies H'G = nHG', which gives each term in turn."""
    zeros = next((place for place, each in enumerate(series) if each), len(series))
    if zeros * exponent >= len(series):
        return [0] * len(series)
    base = series[zeros:]
    powered = [base[0] ** exponent]
    for place in range(1, len(series) - zeros * exponent):
        terms = (((exponent + 1) * back - place) * base[back] * powered[-back] for back in range(1, place + 1))
        powered.append(sum(terms) // (place * base[0]))
    return [0] * (zeros * exponent) + powered
