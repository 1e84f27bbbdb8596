"""The one contract that every action system meets, so that combat, odds and screens never ask which is in play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, StrictInt

from campaign.dice import Faces
from campaign.starters import Starter
from campaign.stored import Flag
from rolls.rules.dice.budget import Allowance
from rolls.rules.dice.prices import Prices

Outcome = Literal["success", "failure", "botch"]


@dataclass(frozen=True)
class Check:
    """What is attempted. `rating` is the sum of traits and modifiers: a pool's dice, or a D20's chances."""

    rating: int
    difficulty: int
    needed: int = 1
    bought: int = 0
    # With a speciality, each 10 counts two successes.
    doubles: bool = False


@dataclass(frozen=True)
class Die:
    face: Annotated[StrictInt, Field(ge=1)]
    mark: Literal["", "hit", "again", "cancel"] = ""
    added: Flag = False


@dataclass(frozen=True)
class Result:
    dice: tuple[Die, ...]
    score: int
    outcome: Outcome
    degree: str = ""
    # A pool's score is `hits - cancelled`, floored at 0, plus what was bought.
    hits: int = 0
    cancelled: int = 0

    @property
    def standing(self) -> int | None:
        return self.score if self.outcome == "success" else None


@dataclass(frozen=True)
class Bar:
    label: str
    chance: Fraction
    chosen: bool


class Gains(NamedTuple):
    """What one roll adds to a task, in whole numbers: exactly k with the chance `ways[k] / (out_of * step**k)`.

    `ways` stops short of the task's total, and leaves out the `botches`, which are also counted against `out_of`.
    """

    ways: tuple[int, ...]
    out_of: int
    step: int = 1
    botches: int = 0


class OddsTable(NamedTuple):
    """A table of the Rules page has a row for each rating, and a column for each difficulty."""

    name: str
    caption: str
    rating: str
    ratings: range
    chance: Callable[[Check], Fraction]
    needed: int = 1


class System(ABC):
    """A way of rolling. templates/systems/NAME.html words its sums, its results and its part of the Rules page."""

    named: ClassVar[dict[str, type["System"]]] = {}

    name: ClassVar[str]
    sides: ClassVar[int]
    degrees: ClassVar[Sequence[str]]
    usual_difficulty: ClassVar[int]
    counts_successes: ClassVar[bool]
    # Players see these members of an NPC's `Rolled`, beside its faces and its outcome.
    public: ClassVar[tuple[str, ...]] = ()
    # Each level of wounds takes this much from a roll, where the house rules say so.
    wound_penalty: ClassVar[int] = 1
    # These are offered as buttons, easiest first.
    difficulties: Sequence[int]

    def __init_subclass__(cls) -> None:
        System.named[cls.name] = cls

    @classmethod
    @abstractmethod
    def under(cls, house_rules: Any) -> Self:
        """Return the system with the switches that it reads from a campaign's house rules."""

    def label(self, difficulty: int) -> str:
        return str(difficulty)

    @abstractmethod
    def verify(self, check: Check) -> None:
        """Refuse a check that the rules or the limits do not allow."""

    @abstractmethod
    def size(self, check: Check) -> int:
        """Return the dice to pick up, or the chances to roll under."""

    @abstractmethod
    def roll(self, check: Check, faces: Faces) -> Result: ...

    @abstractmethod
    def chance(self, check: Check) -> Fraction: ...

    def chance_to_reach(self, check: Check, score: int) -> Fraction:
        """Return the chance of a success with at least so many successes, or so wide a margin."""
        if self.counts_successes:
            return self.chance(replace(check, needed=max(check.needed, score)))
        return sum((chance for each, chance in self.standings(check).items() if each >= score), Fraction(0))

    def gain(self, standing: int | None) -> int:
        """Return what a roll adds to a task."""
        return 0 if standing is None else max(1, standing)

    def gains(self, check: Check, total: int) -> Gains:
        chances = [Fraction(0)] * total
        for standing, chance in (standings := self.standings(check)).items():
            if self.gain(standing) < total:
                chances[self.gain(standing)] += chance
        chances[0] = Fraction(1) - sum(standings.values())
        out_of = lcm(*(chance.denominator for chance in chances))
        return Gains(tuple(int(chance * out_of) for chance in chances), out_of)

    def surplus(self, score: int, needed: int) -> int:
        """Return the extra damage of a successful attack, where good hits hurt more."""
        return max(0, score - needed)

    def botch_chance(self, check: Check) -> Fraction:
        return Fraction(0)

    @abstractmethod
    def standings(self, check: Check) -> Mapping[int, Fraction]:
        """Return the chance of each `Result.standing`. What is missing from 1 is the chance of failing."""

    @abstractmethod
    def chart(self, check: Check) -> list[Bar]:
        """Return the chance of doing at least so well, for a few degrees of success."""

    @abstractmethod
    def odds_tables(self) -> list[OddsTable]: ...


class ActionSystem(NamedTuple):
    """What a campaign chooses when it is created."""

    rules: type[System]
    starter: Starter
    players_roll: bool
    prices: Prices = Prices()
    budget: Allowance = Allowance()
