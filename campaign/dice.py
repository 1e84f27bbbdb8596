"""Dice notation is written like 2D6-1, D% or 2D4×5."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import prod
from typing import Annotated, Protocol

from pydantic import Field, StrictInt

from campaign import limits
from campaign.refusal import Refusal, gettext_noop

MINUS_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
# `_TERM` is possessive: a long run of spaces would otherwise be shared out in every way before it is refused.
# Dice bots fill a negative modifier into a sum, as in 1d6 + -1.
_TWO_SIGNS = re.compile(r"([+-])\s*+([+-])")
_TERM = re.compile(r"\s*+([+-]?)\s*+(?:([0-9]*+)\s*+d\s*+([0-9]+|%)|([0-9]+))\s*+(?:[x×*]\s*+([0-9]+)\s*)?")


class Faces(Protocol):
    """The faces may come from the OS's generator, physical dice or a test's script."""

    def draw(self, sides: int) -> int: ...


@dataclass(frozen=True)
class NotationTerm:
    """A term is `count` dice of `sides` sides, multiplied by `times`. With no sides, it is the constant `count`."""

    sign: int
    count: int
    sides: int = 0
    times: int = 1

    def __str__(self) -> str:
        amount = f"{self.count}D{self.sides}" if self.sides else str(self.count)
        return ("+" if self.sign > 0 else "-") + amount + (f"×{self.times}" if self.times > 1 else "")


@dataclass(frozen=True)
class ThrownDie:
    sides: Annotated[StrictInt, Field(ge=1, le=limits.DIE_SIDES)]
    face: Annotated[StrictInt, Field(ge=1)]
    sign: Annotated[StrictInt, Field(ge=-1, le=1)] = 1


@dataclass(frozen=True)
class Throw:
    notation: str
    dice: tuple[ThrownDie, ...]
    constant: int
    total: int
    # This multiplies the dice, before the constant is added.
    times: int = 1


@dataclass(frozen=True)
class Notation:
    terms: tuple[NotationTerm, ...]

    def __str__(self) -> str:
        return "".join(map(str, self.terms)).removeprefix("+")

    @property
    def dice(self) -> list[tuple[int, int]]:
        """List the sign and the sides of each die, in the order they are rolled."""
        return [(term.sign, term.sides) for term in self.terms if term.sides for _ in range(term.count)]

    @property
    def constant(self) -> int:
        return sum(term.sign * term.count for term in self.terms if not term.sides)

    @property
    def times(self) -> int:
        """The multiplier applies to all the dice, since `parse` allows no others beside those that it multiplies."""
        return prod(term.times for term in self.terms)

    @property
    def lowest(self) -> int:
        return self.constant + self.times * sum(1 if sign > 0 else -sides for sign, sides in self.dice)

    @property
    def highest(self) -> int:
        return self.constant + self.times * sum(sides if sign > 0 else -1 for sign, sides in self.dice)

    def roll(self, faces: Faces) -> Throw:
        dice = tuple(ThrownDie(sides, faces.draw(sides), sign) for sign, sides in self.dice)
        total = self.constant + self.times * sum(die.sign * die.face for die in dice)
        return Throw(str(self), dice, self.constant, total, self.times)

    def totals(self) -> Counter[int]:
        """Count the ways in which each total comes up."""
        ways = [1]
        for _, sides in self.dice:
            running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
            ways = [running[index + sides] - running[index] for index in range(len(ways) + sides - 1)]
        return Counter(dict(zip(range(self.lowest, self.highest + 1, self.times), ways, strict=True)))


@lru_cache(maxsize=512)
def parse(text: str) -> Notation:
    if len(text) > limits.COMMAND:
        raise Refusal(gettext_noop("Dice notation takes at most %(limit)s characters."), limit=limits.COMMAND)
    plain = text.translate(MINUS_SIGNS).lower()
    plain = plain[:1] + _TWO_SIGNS.sub(lambda signs: "+" if signs[1] == signs[2] else "-", plain[1:])
    terms: list[NotationTerm] = []
    position = 0
    while position < len(plain) or not terms:
        match = _TERM.match(plain, position)
        if not match or (terms and not match[1]):
            raise Refusal(gettext_noop("“%(text)s” is not dice notation. Write it like 2D6-1."), text=text.strip())
        terms.append(_term(*match.groups()))
        position = match.end()
    if len(terms) > limits.NOTATION_TERMS:
        raise Refusal(gettext_noop("Dice notation takes at most %(limit)s terms."), limit=limits.NOTATION_TERMS)
    if sum(term.count for term in terms if term.sides) > limits.DICE:
        raise Refusal(gettext_noop("A roll takes at most %(limit)s dice."), limit=limits.DICE)
    if any(term.times > 1 and [other for other in terms if other.sides] != [term] for term in terms):
        raise Refusal(gettext_noop("A multiplier follows the only dice of a roll, as in 2D4×5+1."))
    return Notation(tuple(terms))


def _term(
    sign: str, count: str | None, sides: str | None, constant: str | None, multiplier: str | None
) -> NotationTerm:
    direction, times = -1 if sign == "-" else 1, int(multiplier or 1)
    if not 1 <= times <= limits.NOTATION_MULTIPLIER:
        raise Refusal(gettext_noop("A multiplier goes from 1 to %(limit)s."), limit=limits.NOTATION_MULTIPLIER)
    if sides is None:
        if int(constant or 0) > limits.NOTATION_CONSTANT:
            raise Refusal(gettext_noop("A fixed number is at most %(limit)s."), limit=limits.NOTATION_CONSTANT)
        return NotationTerm(direction, int(constant or 0), times=times)
    faces = 100 if sides == "%" else int(sides)
    if not 1 <= faces <= limits.DIE_SIDES:
        raise Refusal(gettext_noop("A die has from 1 to %(limit)s sides."), limit=limits.DIE_SIDES)
    if int(count or 1) == 0:
        raise Refusal(gettext_noop("Roll at least one die."))
    return NotationTerm(direction, int(count or 1), faces, times)
