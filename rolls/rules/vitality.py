"""Vitality and armour, and what a blow or a cure does to them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm
from typing import Literal

from campaign.dice import Notation

Chances = Mapping[int, Fraction]
Health = Literal["unhurt", "light", "serious", "critical", "dying", "out", "down", "dead"]


@dataclass(frozen=True)
class Harm:
    dice: Notation
    # Armour reduces the damage only if this is true.
    armoured: bool = True
    knock_out: bool = False
    # The extra, which is then the spell's successes, multiplies the dice instead of adding to them.
    per_success: bool = False

    @classmethod
    def given_by_gm(cls, dice: Notation) -> "Harm":
        """Armour reduces dice, but a plain number is what the GM means to take off."""
        return cls(dice, armoured=bool(dice.dice))


@dataclass(frozen=True)
class DamageOdds:
    mean: Fraction
    # This is the chance of killing or, for a knock-out blow, of knocking out.
    fells: Fraction

    def given(self, lands: Fraction) -> "DamageOdds":
        """Return the odds of a blow that lands with this chance. The mean counts a miss as 0."""
        return DamageOdds(self.mean * lands, self.fells * lands)


@dataclass(frozen=True)
class Vitality:
    points: int
    maximum: int
    protection: int = 0
    # These are two house rules: at 0 it is down rather than dead, and its wounds weigh on its rolls.
    survives: bool = False
    feels_wounds: bool = False

    @property
    def wound_level(self) -> int:
        """It is 1 at two thirds of the maximum or less, and 2 at one third."""
        return sum(3 * self.points <= thirds * self.maximum for thirds in (1, 2)) if self.feels_wounds else 0

    @property
    def word(self) -> Health:
        """Return what the players are told in place of an NPC's numbers."""
        if self.points == 0:
            return "down" if self.survives else "dead"
        if self.points >= self.maximum:
            return "unhurt"
        if self.points * 4 <= self.maximum:
            return "critical"
        return "serious" if self.points * 2 <= self.maximum else "light"

    def protection_from(self, harm: Harm) -> int:
        return self.protection if harm.armoured else 0

    def damage(self, harm: Harm, rolled: int) -> int:
        return max(0, rolled - self.protection_from(harm))

    def is_felled(self, harm: Harm, rolled: int) -> bool:
        return 0 < self.points <= self.damage(harm, rolled)

    def wounded(self, harm: Harm, rolled: int) -> "Vitality":
        least = min(1, self.points) if harm.knock_out else 0
        return replace(self, points=max(least, self.points - self.damage(harm, rolled)))

    def healed(self, points: int) -> "Vitality":
        return replace(self, points=min(self.maximum, self.points + max(0, points)))

    def damages(self, harm: Harm, extras: Chances) -> dict[int, Fraction]:
        """Return each damage's chance. `extras` gives that of landing with each bonus, and the rest is a miss."""
        totals, chances = harm.dice.totals(), defaultdict(Fraction, {0: 1 - sum(extras.values(), Fraction(0))})
        out_of = totals.total()
        for extra, lands in extras.items():
            ways: Counter[int] = Counter()
            for total, count in totals.items():
                ways[self.damage(harm, total * extra if harm.per_success else total + extra)] += count
            for damage, count in ways.items():
                chances[damage] += lands * count / out_of
        return dict(chances)

    def odds(self, harm: Harm) -> DamageOdds:
        """Return the odds of a blow that is sure to land."""
        return self.odds_under([self.damages(harm, {0: Fraction(1)})])

    def odds_under(self, blows: Sequence[Chances]) -> DamageOdds:
        """Return the odds of blows that fall together, each given by its `damages`."""
        # This counts in whole numbers: fractions would take seconds for a crowd.
        standing, out_of = Counter({self.points: 1}), 1
        for blow in blows:
            scale = lcm(*(chance.denominator for chance in blow.values()))
            ways, after = [(damage, int(chance * scale)) for damage, chance in blow.items()], Counter[int]()
            for points, count in standing.items():
                after.update({points - damage: count * each for damage, each in ways if damage < points})
            standing, out_of = after, out_of * scale
        mean = sum((damage * chance for blow in blows for damage, chance in blow.items()), Fraction(0))
        return DamageOdds(mean, 1 - Fraction(standing.total(), out_of) if self.points else Fraction(0))
