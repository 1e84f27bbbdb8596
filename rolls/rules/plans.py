"""What someone means to roll. Clicks, the command box, requests and pins all make these, and name things by key."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Side:
    """One roller: a character with traits or magic, or an improvised NPC with a bare pool or bare chances."""

    who: str = ""
    traits: tuple[str, ...] = ()
    magic: bool = False
    bare: int | None = None
    difficulty: int | None = None
    needed: int = 1
    bonus: int = 0
    willpower: bool = False


@dataclass(frozen=True)
class Roll:
    """One side is an action or a spell. Several are a party roll, unless they are opposed."""

    sides: tuple[Side, ...]
    opposed: bool = False
    damage: str = ""
    targets: tuple[str, ...] = ()
    secret: bool = False
    reason: str = ""


@dataclass(frozen=True)
class Attack:
    attacker: str
    target: str
    # Empty for the weapon in hand.
    weapon: str = ""
    parry: bool = False
    # Empty to parry with the weapon in hand.
    parry_traits: tuple[str, ...] = ()
    difficulty: int | None = None
    needed: int = 1
    bonus: int = 0
    willpower: bool = False
    knock_out: bool = False
    # Allow a parry that the rules do not.
    force: bool = False
    # Planned on the attacker's turn: if that has gone by since, refuse rather than overrule.
    in_turn: bool = False
    secret: bool = False
    reason: str = ""


Plan = Roll | Attack


def as_json(plan: Plan | Side) -> dict[str, Any]:
    values = {name: list(value) if isinstance(value, tuple) else value for name, value in vars(plan).items()}
    return values | {"sides": [as_json(side) for side in plan.sides]} if isinstance(plan, Roll) else values


def side_from_json(stored: dict[str, Any]) -> Side:
    return Side(**_with_tuples(stored))


def plan_from_json(stored: dict[str, Any]) -> Plan:
    if "sides" in stored:
        return Roll(**_with_tuples(stored | {"sides": [side_from_json(side) for side in stored["sides"]]}))
    return Attack(**_with_tuples(stored))


def _with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}
