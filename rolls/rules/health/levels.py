"""Health levels: boxes, three kinds of damage, and pools of damage and soak. `Vitality` is their interface."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import comb
from typing import Self

from campaign import dice, limits
from campaign.dice import Faces, Notation, NotationTerm, Throw
from campaign.health import LEVELS_A_SUCCESS, PENALTIES, DamageKind, DamagePool, Track
from rolls.rules.dice.system import System
from rolls.rules.health.vitality import Chances, DamageOdds, Harm, Vitality, whole_ways

STRENGTH, STAMINA = "strength", "stamina"
COUNTS_FROM = 6
DAYS_FOR_AGGRAVATED = 7
# Stamina soaks these kinds, by what the sheet says.
_SOAKED = {"": ("bashing",), "lethal": ("bashing", "lethal"), "all": ("bashing", "lethal", "aggravated")}


@dataclass(frozen=True)
class Counted(Throw):
    counts_from: int = COUNTS_FROM


@dataclass(frozen=True)
class PlainPool(Notation):
    """Its total is the number of its D10s that count. No 1 cancels, and no 10 adds."""

    @classmethod
    def of(cls, size: int) -> Self:
        return cls((NotationTerm(1, min(size, limits.DICE), 10),))

    def roll(self, faces: Faces) -> Counted:
        thrown = super().roll(faces)
        return Counted(thrown.notation, thrown.dice, 0, sum(die.face >= COUNTS_FROM for die in thrown.dice))

    def totals(self) -> Counter[int]:
        """Half of a die's faces count, so it is a coin."""
        size = self.terms[0].count
        return Counter({total: comb(size, total) for total in range(size + 1)})


@dataclass(frozen=True)
class PoolHarm(Harm):
    """A better attack adds dice to the pool, and nothing to its result."""

    def extra_for(self, system: System, score: int, needed: int, parried: int) -> int:
        return score - parried - 1

    def amount(self, extra: int) -> Notation:
        return PlainPool.of(len(self.dice.dice) + extra)

    def dealt(self, total: int, extra: int) -> int:
        return total


@dataclass(frozen=True)
class Levels(Vitality):
    """`points` are the boxes that are not marked. At 0 it `survives` until a level finds no bashing mark to worsen."""

    survives: bool = True
    bashing: int = 0
    aggravated: int = 0
    stamina: int = 0
    soaks: str = ""

    @classmethod
    def weapon_harm(
        cls, written: str, pool: DamagePool | None, strength: int, *, knock_out: bool, good_hits: bool
    ) -> Harm:
        pool = pool or DamagePool.proposed(dice.parse(written), is_shot=False)
        size = pool.dice + pool.adds_strength * strength
        return PoolHarm(PlainPool.of(size), knock_out=knock_out, good_hits=True, kind=pool.kind)

    @classmethod
    def given_harm(cls, amount: Notation, kind: DamageKind) -> Harm:
        return Harm(amount, armoured=bool(amount.dice), kind=kind or "lethal")

    @classmethod
    def spell_harm(cls, amount: Notation | None, kind: DamageKind, *, per_success: bool) -> Harm:
        """A spell has no damage roll, so the usual number of levels stands in for any dice that it names."""
        if amount is None or amount.dice:
            amount, per_success = dice.parse(str(LEVELS_A_SUCCESS)), True
        return Harm(amount, per_success=per_success, kind=kind or "lethal")

    @property
    def track(self) -> Track:
        return Track.of(self.points, self.maximum, self.bashing, self.aggravated)

    @property
    def wound_level(self) -> int:
        return PENALTIES[self.track.rung]

    @property
    def can_be_finished(self) -> bool:
        return self.survives and not self.points

    @property
    def endurance(self) -> int:
        return self.points or (self.bashing + 1 if self.survives else 0)

    def penalty(self, step: int, *, of_gauge: bool = False, whole_pool: int | None = None) -> int:
        return 0 if of_gauge else self.wound_level if whole_pool is None else max(0, whole_pool)

    def protection_from(self, harm: Harm) -> int:
        """It is the size of the soak pool."""
        return super().protection_from(harm) + self.stamina * (harm.armoured and harm.kind in _SOAKED[self.soaks])

    def soak(self, harm: Harm) -> Notation:
        return PlainPool.of(self.protection_from(harm))

    def damage(self, harm: Harm, rolled: int) -> int:
        """`rolled` is what the soak has let through."""
        return 0 if harm.knock_out and not self.points else max(0, rolled)

    def damages(self, harm: Harm, extras: Chances) -> dict[int, Fraction]:
        soaks, chances = self.soak(harm).totals(), defaultdict[int, Fraction](Fraction)
        for dealt, chance in super().damages(harm, extras).items():
            for soaked, ways in soaks.items():
                chances[max(0, dealt - soaked)] += chance * ways / soaks.total()
        return dict(chances)

    def odds_under(self, blows: Sequence[tuple[Harm, Chances]]) -> DamageOdds:
        unhurt = Fraction(1)
        for _, blow in blows:
            unhurt *= blow.get(0, 0)
        return replace(super().odds_under(blows), wounds=1 - unhurt, kills=self._kills(blows))

    def _kills(self, blows: Sequence[tuple[Harm, Chances]]) -> Fraction:
        """This follows the boxes left and the bashing marks in whole numbers, which is quick even for a crowd."""
        blows = [(harm, blow) for harm, blow in blows if not harm.knock_out]
        if not self.falls_alive or sum(max(blow) for _, blow in blows) <= self.points + self.bashing:
            return Fraction(0)
        alive, out_of = Counter({(self.points, self.bashing): 1}), 1
        for harm, blow in blows:
            scale, ways = whole_ways(blow)
            after = Counter[tuple[int, int]]()
            for ((points, bashing), count), (damage, each) in product(alive.items(), ways):
                marked = min(points, damage)
                if (left := bashing + marked * (harm.kind == "bashing") - (damage - marked)) >= 0:
                    after[points - marked, left] += count * each
            alive, out_of = after, out_of * scale
        return 1 - Fraction(alive.total(), out_of)

    def wounded(self, harm: Harm, rolled: int) -> "Levels":
        points = super().wounded(harm, rolled).points
        marked = self.points - points
        further = 0 if harm.knock_out else self.damage(harm, rolled) - marked
        bashing = self.bashing + marked * (harm.kind == "bashing")
        worsened = min(further, bashing)
        return replace(
            self,
            points=points,
            bashing=bashing - worsened,
            aggravated=self.aggravated + (marked + worsened) * (harm.kind == "aggravated"),
            survives=self.survives and further == worsened,
        )

    def healed(self, points: int) -> "Levels":
        return self._marked(self.track.healed(max(0, points)))

    def rested(self, days: int, a_day: int) -> "Levels":
        lethal = max(0, self.track.lethal - days * a_day)
        aggravated = max(0, self.aggravated - days // DAYS_FOR_AGGRAVATED)
        return self._marked(Track(0, lethal, aggravated, self.maximum - lethal - aggravated))

    def _marked(self, track: Track) -> "Levels":
        survives = self.survives or track.left > 0
        return replace(self, points=track.left, bashing=track.bashing, aggravated=track.aggravated, survives=survives)
