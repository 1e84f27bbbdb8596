"""Opposed rolls: among those who succeed, the highest standing wins."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, lcm, prod
from typing import Protocol

# A pool's fractions run to hundreds of digits, which fifty sides would multiply together.
_FINEST = 10**18


class Ranked(Protocol):
    @property
    def standing(self) -> int | None:
        """Return what a side brings to an opposed roll. A failure brings nothing."""


@dataclass(frozen=True)
class OpposedOdds:
    wins: tuple[Fraction, ...]
    draw: Fraction
    nobody: Fraction


def leaders(results: Sequence[Ranked]) -> tuple[int, ...]:
    """Return the places of the best sides: one is a winner, several are a draw, and with none nobody wins."""
    best = max((result.standing for result in results if result.standing is not None), default=None)
    return tuple(place for place, result in enumerate(results) if best is not None and result.standing == best)


def odds(sides: Sequence[Mapping[int, Fraction]]) -> OpposedOdds:
    """`sides` are the `System.standings` of each. It counts in integers: fractions would take seconds for a crowd."""
    counted = [_in_whole_ways(side) for side in sides]
    ways, scales = [side for side, _ in counted], [scale for _, scale in counted]
    below = [scale - sum(side.values()) for side, scale in zip(ways, scales, strict=True)]
    nobody = prod(below)
    wins = [0] * len(sides)
    for standing in sorted({standing for side in sides for standing in side}):
        all_that_can = prod(count for count in below if count)
        never_below = below.count(0)
        for place, side in enumerate(ways):
            if standing in side and never_below == (below[place] == 0):
                wins[place] += side[standing] * (all_that_can // (below[place] or 1))
        below = [count + side.get(standing, 0) for count, side in zip(below, ways, strict=True)]
    total = prod(scales)
    return OpposedOdds(
        tuple(Fraction(count, total) for count in wins),
        draw=Fraction(total - nobody - sum(wins), total),
        nobody=Fraction(nobody, total),
    )


def leads(sides: Sequence[Mapping[int, Fraction]]) -> dict[int, Fraction]:
    """Return the chance that the first of these pools beats the best of the others by each number of successes."""
    (first, scale), *others = map(_in_whole_ways, sides)
    total, ways, below = scale * prod(each for _, each in others), Counter[int](), 0
    for best in range(max(first, default=0)):
        at_most = prod(each - sum(n for standing, n in side.items() if standing > best) for side, each in others)
        ways.update({standing - best: n * (at_most - below) for standing, n in first.items() if standing > best})
        below = at_most
    return {lead: Fraction(count, total) for lead, count in ways.items() if count}


def _in_whole_ways(side: Mapping[int, Fraction]) -> tuple[dict[int, int], int]:
    """Count the ways to each standing, and all the ways. It rounds up, so that nothing possible becomes impossible."""
    scale = min(_FINEST, lcm(*(chance.denominator for chance in side.values())))
    ways = {standing: ceil(chance * scale) for standing, chance in side.items()}
    return ways, sum(ways.values()) + ceil((1 - sum(side.values())) * scale)
