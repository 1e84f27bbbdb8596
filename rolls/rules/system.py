"""The one contract that both action systems meet, so that combat, odds and screens never ask which is in play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Literal, Protocol

from campaign.dice import Faces

Outcome = Literal["success", "failure", "botch"]


@dataclass(frozen=True)
class Check:
    """What is attempted. `rating` is the sum of traits and modifiers: a pool's dice, or a D20's chances."""

    rating: int
    difficulty: int
    needed: int = 1
    bought: int = 0


@dataclass(frozen=True)
class Die:
    face: int
    mark: Literal["", "hit", "again", "cancel"] = ""
    added: bool = False


@dataclass(frozen=True)
class Result:
    dice: tuple[Die, ...]
    score: int
    outcome: Outcome
    degree: str = ""
    # The arithmetic of a pool: `hits - cancelled`, floored at 0, then what was bought.
    hits: int = 0
    cancelled: int = 0

    @property
    def standing(self) -> int | None:
        """What this side brings to an opposed roll. A failure brings nothing."""
        return self.score if self.outcome == "success" else None


@dataclass(frozen=True)
class Bar:
    label: str
    chance: Fraction
    chosen: bool


class System(Protocol):
    name: ClassVar[str]
    usual_difficulty: ClassVar[int]
    counts_successes: ClassVar[bool]

    @property
    def difficulties(self) -> Sequence[int]:
        """Those offered as buttons, easiest first."""

    def label(self, difficulty: int) -> str: ...

    def verify(self, check: Check) -> None:
        """Refuse a check that the rules or the limits do not allow."""

    def size(self, check: Check) -> int:
        """The dice to pick up, or the chances to roll under."""

    def roll(self, check: Check, faces: Faces) -> Result: ...

    def chance(self, check: Check) -> Fraction: ...

    def botch_chance(self, check: Check) -> Fraction: ...

    def standings(self, check: Check) -> Mapping[int, Fraction]:
        """The chance of each `Result.standing`. What is missing from 1 is the chance of failing."""

    def chart(self, check: Check) -> list[Bar]:
        """The chance of doing at least so well, for a few degrees of success."""
