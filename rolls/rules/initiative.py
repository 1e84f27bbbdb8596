"""The order of a fight. Fighters with the same score form a beat and act simultaneously.

An `Order` knows nothing of vitality: `settle` is given each fighter's `Readiness`, and works out whose turn it is.
Settling twice changes nothing, so a wound, an edit or an undo made elsewhere never leaves a fight in a wrong state.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil, inf
from typing import Annotated, Any, Literal

from pydantic import Field, StrictFloat, StrictInt

from campaign import limits
from campaign.stored import Figure, Flag, Key

Stance = Literal["waiting", "acting", "dying", "passed", "spent", "out", "dead"]
GivenUp = Literal["", "flee", "surrender"]
Rank = Figure | Annotated[StrictFloat, Field(ge=-1, le=10**9)]
SideNumber = Annotated[StrictInt, Field(ge=0, lt=limits.SIDES)]
PARTY, FOES = 0, 1


@dataclass(frozen=True)
class Readiness:
    """A fighter as its sheet has it now."""

    score: int
    alive: bool


@dataclass(frozen=True)
class Fighter:
    key: Key
    score: Figure
    side: SideNumber = 0
    # One who left is remembered, so that rejoining gives no second action.
    present: Flag = True
    out: Flag = False
    spent: Flag = False
    passed: Flag = False
    # It was alive during its turn, so it still acts at 0 vitality.
    stood: Flag = False
    # It was away when this round began, so `score` may be out of date.
    lapsed: Flag = False
    # Its conditions have already been counted down this round, though its beat is not over.
    counted: Flag = False
    # This round it has given up its beat, to act after the one with this rank.
    waits_for: Rank | None = None
    # It has left the fight in this way, and counts as beaten.
    gave_up: GivenUp = ""
    # Its score includes this D10 of rolled initiative. It is None from its joining until that die falls.
    die: Annotated[StrictInt, Field(ge=0, le=10)] | None = 0

    @property
    def rank(self) -> float:
        """Those who wait have a beat of their own, halfway down to the next score. The others rank by score."""
        return self.score if self.waits_for is None else (self.waits_for + ceil(self.waits_for) - 1) / 2


@dataclass(frozen=True)
class Order:
    fighters: tuple[Fighter, ...] = ()
    round: Annotated[StrictInt, Field(ge=1, le=10**6)] = 1
    # This is the rank of the present beat, or None while nobody has ever been able to act.
    beat: Rank | None = None
    # Until the round's first action no beat has passed.
    begun: Flag = False

    @property
    def beat_name(self) -> str:
        return f"{self.round}.{self.beat}"

    def fighter(self, key: str) -> Fighter | None:
        return next((fighter for fighter in self.fighters if fighter.key == key and fighter.present), None)

    @property
    def present(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.present]

    @property
    def present_keys(self) -> set[str]:
        return {fighter.key for fighter in self.present}

    @property
    def beaten_foes(self) -> set[str]:
        """Return the keys of those who have surrendered or are knocked out."""
        return {f.key for f in self.fighters if f.side != PARTY and (f.gave_up == "surrender" or f.out)}

    @property
    def beats(self) -> list[tuple[float, list[Fighter]]]:
        """The highest beat comes first. Within a beat, fighters are in the order they joined."""
        ranked = sorted(self.present, key=lambda fighter: -fighter.rank)
        return [(score, list(beat)) for score, beat in groupby(ranked, lambda fighter: fighter.rank)]


Shapes = Mapping[str, Readiness]


def stance(order: Order, fighter: Fighter, alive: bool) -> Stance:
    if not alive:
        return "dying" if fighter.stood and not fighter.spent and not fighter.out else "dead"
    if fighter.out:
        return "out"
    if fighter.spent:
        return "spent"
    if fighter.passed:
        return "passed"
    return "acting" if fighter.rank == order.beat else "waiting"


def acting(order: Order) -> list[Fighter]:
    """Return those whom the turn is waiting for, in a settled order."""
    return [f for f in order.present if f.stood and not (f.spent or f.passed or f.out)]


def may_parry(fighter: Fighter, alive: bool) -> bool:
    return alive and not fighter.spent and not fighter.out


def sides_left(order: Order, shapes: Shapes) -> set[int]:
    return {f.side for f in order.present if stance(order, f, shapes[f.key].alive) not in ("dead", "out")}


def join(order: Order, key: str, score: int, side: int) -> Order:
    if known := next((fighter for fighter in order.fighters if fighter.key == key), None):
        score = score + (known.die or 0) if known.lapsed else known.score
        return _with(order, key, score=score, side=side, present=True, out=False, lapsed=False, gave_up="")
    return replace(order, fighters=(*order.fighters, Fighter(key, score, side)))


def change_side(order: Order, key: str, side: int) -> Order:
    return _with(order, key, side=side)


def give_die(order: Order, key: str, die: int | None) -> Order:
    """It is for a newcomer, whose score has no die in it yet."""
    fighter = order.fighter(key)
    assert fighter
    return _with(order, key, die=die, score=fighter.score + (die or 0))


def leave(order: Order, key: str, gave_up: GivenUp = "") -> Order:
    return _with(order, key, present=False, stood=False, gave_up=gave_up)


def knock_out(order: Order, key: str) -> Order:
    return _with(order, key, out=True)


def spend(order: Order, key: str) -> Order:
    return replace(_with(order, key, spent=True), begun=True)


def pass_turn(order: Order, key: str) -> Order:
    """The action is kept, for a parry."""
    return replace(_with(order, key, passed=True), begun=True)


def mark_counted(order: Order, keys: list[str]) -> Order:
    for key in keys:
        order = _with(order, key, counted=True)
    return order


def missed_a_turn(before: Order, after: Order, fighter: Fighter) -> bool:
    """Return whether the turn, between these two orders, went by a beat in which this fighter had yet to act."""

    def place(order: Order) -> tuple[int, float]:
        return order.round, -order.beat if order.begun and order.beat is not None else -inf

    first = before.round + (fighter.spent or fighter.passed)
    turns = (
        (number, -(fighter.rank if number == before.round else fighter.score))
        for number in range(first, after.round + 1)
    )
    return any(place(before) <= turn < place(after) for turn in turns)


def wait(order: Order, key: str, rank: float) -> Order:
    return _with(order, key, waits_for=rank, stood=False)


def end_beat(order: Order) -> Order:
    for fighter in acting(order):
        order = pass_turn(order, fighter.key)
    return order


def settle(order: Order, shapes: Shapes) -> tuple[Order, list[str]]:
    """Move the turn to the first beat with someone able to act. Also return those whose conditions now count down.

    A fighter with no shape is not in the fight: that is how the players' order leaves out hidden foes.
    """
    fighters = [f if f.key in shapes else replace(f, present=False, stood=False) for f in order.fighters]
    ended: list[str] = []
    round_number, begun = order.round, order.begun
    top = order.beat if begun else None

    def able(fighter: Fighter) -> bool:
        return fighter.present and not fighter.out and shapes[fighter.key].alive

    def first_beat() -> float | None:
        ready = (f for f in fighters if (able(f) or f.stood) and not (f.spent or f.passed or f.out))
        return max((f.rank for f in ready if top is None or f.rank <= top), default=None)

    def end_beats_above(rank: float | None) -> None:
        passing = (f for f in fighters if f.present and not f.counted and top is not None and f.rank <= top)
        ended.extend(f.key for f in passing if rank is None or f.rank > rank)

    beat = first_beat()
    if beat is None and not any(map(able, fighters)):
        return replace(order, fighters=tuple(replace(f, stood=False) for f in fighters)), []
    end_beats_above(beat)
    if beat is None:
        fighters = [_for_a_new_round(fighter, shapes) for fighter in fighters]
        round_number, begun, top = round_number + 1, False, None
        beat = first_beat()
    stands = {f.key: f.rank == beat and (f.stood or able(f)) for f in fighters}
    standing = tuple(f if f.stood == stands[f.key] else replace(f, stood=stands[f.key]) for f in fighters)
    return Order(standing, round_number, beat, begun), ended


def _for_a_new_round(fighter: Fighter, shapes: Shapes) -> Fighter:
    score = shapes[fighter.key].score + (fighter.die or 0) if fighter.present else fighter.score
    return replace(
        fighter,
        score=score,
        spent=False,
        passed=False,
        stood=False,
        counted=False,
        waits_for=None,
        lapsed=not fighter.present,
    )


def _with(order: Order, key: str, **changes: Any) -> Order:
    return replace(order, fighters=tuple(replace(f, **changes) if f.key == key else f for f in order.fighters))
