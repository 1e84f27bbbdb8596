"""Whether an attack lands."""

from fractions import Fraction

from rolls.rules import opposition
from rolls.rules.system import Check, Result, System


def hits(attack: Result, parry: Result | None = None) -> bool:
    """Against a parry the attacker must win: a draw is a miss."""
    return opposition.leaders([attack, parry] if parry else [attack]) == (0,)


def hit_chance(system: System, attack: Check, parry: Check | None = None) -> Fraction:
    if parry is None:
        return system.chance(attack)
    return opposition.odds([system.standings(attack), system.standings(parry)]).wins[0]
