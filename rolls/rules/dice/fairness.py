"""Whether the faces that a die has shown are spread as a fair die's would be: Pearson's chi-square test."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import erfc, exp, lgamma, log, sqrt
from typing import Literal

# With fewer rolls than this for each face, the test cannot be trusted.
LEAST_PER_FACE = 5
UNUSUAL, RARE = 1 / 20, 1 / 1000


@dataclass(frozen=True)
class Spread:
    """`counts` holds how often each face came up, from 1 up."""

    counts: Sequence[int]

    @property
    def sides(self) -> int:
        return len(self.counts)

    @property
    def rolled(self) -> int:
        return sum(self.counts)

    @property
    def expected(self) -> Fraction:
        return Fraction(self.rolled, self.sides)

    @property
    def leeway(self) -> float:
        """Return two standard deviations: about 19 counts in 20 lie this close to the expected one."""
        return 2 * sqrt(self.expected * (1 - 1 / self.sides))

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(face * count for face, count in enumerate(self.counts, 1)), self.rolled)

    @property
    def fair_mean(self) -> Fraction:
        return Fraction(self.sides + 1, 2)

    @property
    def enough(self) -> int:
        return LEAST_PER_FACE * self.sides

    @property
    def chance(self) -> float:
        """Return how often a fair die is at least this uneven."""
        expected = self.expected
        return chi_square_tail(float(sum((count - expected) ** 2 for count in self.counts) / expected), self.sides - 1)

    @property
    def verdict(self) -> Literal["early", "ordinary", "unusual", "rare"]:
        if self.rolled < self.enough:
            return "early"
        chance = self.chance
        return "rare" if chance < RARE else "unusual" if chance < UNUSUAL else "ordinary"


def chi_square_tail(statistic: float, freedom: int) -> float:
    """For whole degrees of freedom the tail is a finite sum."""
    if statistic <= 0:
        return 1.0
    half, odd = statistic / 2, freedom % 2
    powers = (step + odd / 2 for step in range(freedom // 2))
    terms = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, terms + odd * erfc(sqrt(half)))
