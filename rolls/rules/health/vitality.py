"""Vitality and armour, and what a blow or a cure does to them.

`Vitality` counts points, and is also the interface that `levels.Levels` meets: no other rule asks which is in play.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Literal

from campaign.dice import Notation, parse
from campaign.health import DamageKind, DamagePool, Track
from campaign.refusal import Refusal, gettext_noop
from rolls.rules.dice.system import System

Chances = Mapping[int, Fraction]
Health = Literal["unhurt", "light", "serious", "critical", "dying", "falling", "out", "down", "dead"]


def whole_ways(chances: Chances) -> tuple[int, list[tuple[int, int]]]:
    """Return a common denominator, and each damage with its share of it."""
    scale = lcm(*(chance.denominator for chance in chances.values()))
    return scale, [(damage, int(chance * scale)) for damage, chance in chances.items()]


@dataclass(frozen=True)
class Harm:
    dice: Notation
    # Armour reduces the damage only if this is true.
    armoured: bool = True
    knock_out: bool = False
    # The extra, which is then the spell's successes, multiplies the dice instead of adding to them.
    per_success: bool = False
    # A better attack roll gives an extra.
    good_hits: bool = False
    kind: DamageKind = ""

    def extra_for(self, system: System, score: int, needed: int, parried: int) -> int:
        """Return the extra of an attack that has hit with this score, against a parry with that one."""
        return system.surplus(score, needed) if self.good_hits else 0

    def amount(self, extra: int) -> Notation:
        """Return what is rolled for a blow with this extra."""
        return self.dice

    def dealt(self, total: int, extra: int) -> int:
        return total * extra if self.per_success else total + extra


@dataclass(frozen=True)
class DamageOdds:
    mean: Fraction
    # This is the chance of killing or, for a knock-out blow, of knocking out.
    fells: Fraction
    # This is the chance of any damage at all. Only health levels give it, where a hit often does none.
    wounds: Fraction | None = None
    # This is the chance of killing outright one who `falls_alive`.
    kills: Fraction = Fraction(0)


@dataclass(frozen=True)
class Vitality:
    points: int
    maximum: int
    protection: int = 0
    # These are two house rules: at 0 it is down rather than dead, and its wounds weigh on its rolls.
    survives: bool = False
    feels_wounds: bool = False

    @classmethod
    def weapon_harm(
        cls, written: str, pool: DamagePool | None, strength: int, *, knock_out: bool, good_hits: bool
    ) -> Harm:
        """A weapon has dice that are `written` and a `pool`. The `strength` is its wielder's."""
        return Harm(parse(written), knock_out=knock_out, good_hits=good_hits)

    @classmethod
    def given_harm(cls, amount: Notation, kind: DamageKind) -> Harm:
        """Armour reduces dice, but a plain number is what the GM means to take off."""
        if kind:
            raise Refusal(gettext_noop("Damage has kinds only under the house rule of health levels."))
        return Harm(amount, armoured=bool(amount.dice))

    @classmethod
    def spell_harm(cls, amount: Notation | None, kind: DamageKind, *, per_success: bool) -> Harm:
        if amount is None:
            raise Refusal(gettext_noop("A spell that wounds or heals needs both dice and a target."))
        return replace(cls.given_harm(amount, ""), per_success=per_success)

    @property
    def track(self) -> Track | None:
        return None

    @property
    def can_be_finished(self) -> bool:
        """Return whether it is at 0, and a further blow could kill it."""
        return False

    @property
    def falls_alive(self) -> bool:
        """Return whether losing its `endurance` leaves it alive."""
        return self.survives and not self.can_be_finished

    @property
    def endurance(self) -> int:
        """Return the damage that would fell it or, if it `can_be_finished`, kill it."""
        return self.points

    def penalty(self, step: int, *, of_gauge: bool = False, whole_pool: int | None = None) -> int:
        """Return what its wounds take from a roll. The `whole_pool` is given for one who is out of action."""
        return step * self.wound_level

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

    def soak(self, harm: Harm) -> Notation | None:
        """Return the dice that it rolls against this harm, or None where protection is simply taken off."""
        return None

    def damage(self, harm: Harm, rolled: int) -> int:
        return max(0, rolled - self.protection_from(harm))

    def is_felled(self, harm: Harm, rolled: int) -> bool:
        return 0 < self.points <= self.damage(harm, rolled)

    def wounded(self, harm: Harm, rolled: int) -> "Vitality":
        least = min(1, self.points) if harm.knock_out else 0
        return replace(self, points=max(least, self.points - self.damage(harm, rolled)))

    def healed(self, points: int) -> "Vitality":
        return replace(self, points=min(self.maximum, self.points + max(0, points)))

    def rested(self, days: int, a_day: int) -> "Vitality":
        return self.healed(days * a_day)

    def damages(self, harm: Harm, extras: Chances) -> dict[int, Fraction]:
        """Return each damage's chance. `extras` gives that of landing with each bonus, and the rest is a miss."""
        chances = defaultdict(Fraction, {0: 1 - sum(extras.values(), Fraction(0))})
        totals_of = cache(lambda amount: amount.totals())
        for extra, lands in extras.items():
            totals, ways = totals_of(harm.amount(extra)), Counter[int]()
            out_of = totals.total()
            for total, count in totals.items():
                ways[self.damage(harm, harm.dealt(total, extra))] += count
            for damage, count in ways.items():
                chances[damage] += lands * count / out_of
        return dict(chances)

    def odds(self, harm: Harm) -> DamageOdds:
        """Return the odds of a blow that is sure to land."""
        return self.odds_under([(harm, self.damages(harm, {0: Fraction(1)}))])

    def odds_under(self, blows: Sequence[tuple[Harm, Chances]]) -> DamageOdds:
        """Return the odds of blows that fall together, each given by its harm and its `damages`."""
        # This counts in whole numbers: fractions would take seconds for a crowd.
        standing, out_of = Counter({self.endurance: 1}), 1
        for _, blow in blows:
            (scale, ways), after = whole_ways(blow), Counter[int]()
            for points, count in standing.items():
                after.update({points - damage: count * each for damage, each in ways if damage < points})
            standing, out_of = after, out_of * scale
        mean = sum((damage * chance for _, blow in blows for damage, chance in blow.items()), Fraction(0))
        return DamageOdds(mean, 1 - Fraction(standing.total(), out_of) if self.endurance else Fraction(0))
