"""What a blow or a cure does to vitality."""

from dataclasses import dataclass
from fractions import Fraction

from campaign.dice import Notation


@dataclass(frozen=True)
class Wound:
    damage: int
    before: int
    after: int
    knocked_out: bool = False


@dataclass(frozen=True)
class DamageOdds:
    mean: Fraction
    # The chance of killing or, for a knock-out blow, of knocking out.
    fells: Fraction


def wound(vitality: int, rolled: int, protection: int = 0, *, knock_out: bool = False) -> Wound:
    damage = max(0, rolled - protection)
    if knock_out and 0 < vitality <= damage:
        return Wound(damage, vitality, 1, knocked_out=True)
    return Wound(damage, vitality, max(0, vitality - damage))


def heal(vitality: int, maximum: int, points: int) -> int:
    return min(maximum, vitality + max(0, points))


def odds(dice: Notation, vitality: int, protection: int, lands: Fraction = Fraction(1)) -> DamageOdds:
    """For a blow that lands with the chance `lands`. The mean counts a miss as 0."""
    totals = dice.totals()
    weight = lands / totals.total()
    mean = weight * sum(ways * max(0, total - protection) for total, ways in totals.items())
    return DamageOdds(mean, weight * sum(ways for total, ways in totals.items() if 0 < vitality <= total - protection))


def health(vitality: int, maximum: int) -> str:
    """What the players are told in place of an NPC's numbers."""
    if vitality == 0:
        return "dead"
    if vitality >= maximum:
        return "unhurt"
    if vitality * 4 <= maximum:
        return "critical"
    return "serious" if vitality * 2 <= maximum else "light"
