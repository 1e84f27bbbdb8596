"""A search: one party roll, from which each character learns every clue that their own result reaches."""

from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import NamedTuple

from rolls.rules.checks import ReadyRoll, Roll
from rolls.rules.draft import Draft
from rolls.rules.events import ClueFound, Rolled
from rolls.rules.plans import Rolls


class Sought(NamedTuple):
    key: str
    title: str
    # Finding it takes so many successes, or so wide a margin.
    needed: int
    # These searchers do not know it yet.
    by: tuple[str, ...]


@dataclass(frozen=True)
class ReadySearch(ReadyRoll):
    clues: tuple[Sought, ...] = ()

    @property
    def finds(self) -> list[tuple[Sought, Fraction]]:
        """Return each clue, with the chance that anyone finds it."""
        return [(clue, self.chance_to_find(clue)) for clue in self.clues]

    def land(self, draft: Draft, rolls: Rolls) -> None:
        super().land(draft, rolls)
        draft.events += [
            ClueFound(who=side.who, clue=clue.key, title=clue.title)
            for side in draft.events
            if isinstance(side, Rolled) and side.who and side.standing is not None
            for clue in self.clues
            if side.who.key in clue.by and side.standing >= clue.needed
        ]

    def chance_to_find(self, clue: Sought) -> Fraction:
        searching = (each for each in self.attempts if each.roller in clue.by)
        misses = (1 - each.system.chance_to_reach(each.check, clue.needed) for each in searching)
        return 1 - prod(misses, start=Fraction(1))


@dataclass(frozen=True)
class Search(Roll):
    """Its sides need one success whatever the clues do, so that the roll gives none of them away."""

    kind = "search"

    clues: tuple[Sought, ...] = ()
    where: str = ""
    # This names the roll that the scene's clues ask for, even if the GM has chosen another difficulty.
    roll: str = ""
    # Once it has been played, it holds the titles of the conclusions that it reached.
    reached: tuple[str, ...] = ()

    def begin(self, draft: Draft) -> ReadySearch:
        return ReadySearch(super().begin(draft).attempts, clues=self.clues)
