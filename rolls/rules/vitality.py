"""Vitality and armour, and what a blow or a cure does to them."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from campaign.dice import Notation

Health = Literal["unhurt", "light", "serious", "critical", "dying", "out", "dead"]


@dataclass(frozen=True)
class Harm:
    dice: Notation
    # False where armour does not count.
    armoured: bool = True
    knock_out: bool = False

    @classmethod
    def given_by_gm(cls, dice: Notation) -> "Harm":
        """Armour reduces dice, but a plain number is what the GM means to take off."""
        return cls(dice, armoured=bool(dice.dice))


@dataclass(frozen=True)
class DamageOdds:
    mean: Fraction
    # The chance of killing or, for a knock-out blow, of knocking out.
    fells: Fraction

    def given(self, lands: Fraction) -> "DamageOdds":
        """For a blow that lands with this chance. The mean counts a miss as 0."""
        return DamageOdds(self.mean * lands, self.fells * lands)


@dataclass(frozen=True)
class Vitality:
    points: int
    maximum: int
    protection: int = 0

    @property
    def word(self) -> Health:
        """What the players are told in place of an NPC's numbers."""
        if self.points == 0:
            return "dead"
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

    def odds(self, harm: Harm) -> DamageOdds:
        """For a blow that lands."""
        totals = harm.dice.totals()
        damage = sum(ways * self.damage(harm, total) for total, ways in totals.items())
        fells = sum(ways for total, ways in totals.items() if self.is_felled(harm, total))
        return DamageOdds(Fraction(damage, totals.total()), Fraction(fells, totals.total()))
