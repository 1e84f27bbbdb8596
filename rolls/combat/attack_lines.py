"""Lines that attack: one fighter or a mob, on one target or on several."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext

from rolls.commands import groups, lookup, options
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand
from rolls.play.table import Table
from rolls.requests.lines import rolled_or_handed_over
from rolls.rules.combat import mobs
from rolls.rules.combat.attacks import Attack, dealt
from rolls.rules.combat.strikes import Strike
from rolls.rules.plans import Side

PARRY, DODGE = ("parry", "parade"), ("dodge", "esquive")
WITH, KNOCK_OUT, OVERRULE = ("with", "avec"), ("ko", "assomme"), ("overrule", "outre")
SWEEP = ("sweep", "balaie")


def attack(line: TypedLine, table: Table, attackers: tuple[str, ...]) -> TypedCommand:
    """Several attackers are dealt to the targets in turn. One attacker makes one roll on all of them."""
    sweeps = _is_ahead(line, *SWEEP)
    targets: list[str] = []
    while not targets or line.skip(","):
        targets += _targets(line, table, attackers, whole_mobs=sweeps or len(attackers) > 1, listing=bool(targets))
    targets = list(dict.fromkeys(targets))
    attackers = tuple(_less_allies(line, table, attackers, targets))
    side, force = Side(), False
    choices: dict[str, Any] = {}
    while True:
        side = options.read(line, side)
        if line.skip(*PARRY):
            keywords = (*WITH, *KNOCK_OUT, *OVERRULE, *options.HAND_OVER, *options.WILLPOWER)
            traits = lookup.traits(line, table) if options.at_trait(line, table, *keywords) else []
            choices |= {"parry": True, "parry_traits": tuple(trait.key for trait in traits)}
        elif line.skip(*DODGE):
            choices |= {"parry": True, "parry_traits": table.catalog.starter.dodge}
        elif line.skip(*WITH):
            choices["weapon"] = lookup.weapon(line, table.sheet(attackers[0])).key
        elif line.skip(*KNOCK_OUT):
            choices["knock_out"] = True
        elif line.skip(*OVERRULE):
            force = True
        elif not line.skip(*SWEEP):
            break
    choices |= {name: getattr(side, name) for name in ("difficulty", "needed", "bonus", "willpower", "speciality")}
    strike = Strike(attackers[0], tuple(targets), **choices)
    if len(attackers) == 1 or sweeps:
        strikes = tuple(replace(strike, attacker=key) for key in attackers)
    else:
        pairs = mobs.deal(attackers, mobs.evenly(len(attackers), targets))
        strikes = dealt(table.state([*attackers, *targets]), strike, pairs, targets if strike.parry else ())
    return rolled_or_handed_over(line, table, Attack(strikes, force))


def _targets(line: TypedLine, table: Table, attackers: Sequence[str], *, whole_mobs: bool, listing: bool) -> list[str]:
    if members := groups.mob(line, table, singular=True):
        foes = _less_allies(line, table, [one.key for one in members], attackers)
        # An attack on one who is hidden would be secret, so the others come first.
        keys = groups.less(line, table, foes, lambda one: one.hidden)
        state = table.state(keys)
        return keys if whole_mobs else [mobs.Band(state, tuple(map(state.actor, keys))).most_wounded.key]
    at_range = groups.at_range(line, table)
    if at_range and not (whole_mobs or listing or _is_ahead(line, ",")):
        at_range = False
        line.remarks.append(gettext("The number after the hyphen is a penalty. To attack the range, add “sweep”."))
    if at_range or (line.at(*groups.EVERYONE) and not lookup.starts_a_name(line.peek().text, table)):
        return [one.key for one in groups.group(line, table, may_subtract=False)]
    return [lookup.character(line, table).key]


def _is_ahead(line: TypedLine, *words: str) -> bool:
    return any(line.at(*words, ahead=ahead) for ahead in range(1, len(line.tokens)))


def _less_allies(line: TypedLine, table: Table, keys: Sequence[str], others: Sequence[str]) -> list[str]:
    """Leave out of a mob those who are on the side of the `others`: copies of one sheet may fight on two sides."""
    sides = {fighter.side for key in others if (fighter := table.now.fighter(key))}
    allies = {fighter.key for key in keys if (fighter := table.now.fighter(key)) and fighter.side in sides}
    return groups.less(line, table, keys, lambda one: one.key in allies)


def ready_to_act(table: Table, keys: tuple[str, ...]) -> tuple[str, ...]:
    """Keep, of each mob, those who have an action left. Its hidden members wait until the others have acted."""
    state = table.state(keys)
    bands = mobs.bands(state, keys)

    def precedence(band: mobs.Band) -> tuple[bool, bool]:
        return any(one.key in state.acting for one in band.members), not band.hidden

    def is_outranked(band: mobs.Band) -> bool:
        mob = band.members[0].mob
        return bool(mob) and any(each.members[0].mob == mob and precedence(each) > precedence(band) for each in bands)

    kept = (band for band in bands if not is_outranked(band))
    ready = {one.key for band in kept for one in (band.ready if band.is_mob else band.members)}
    return tuple(key for key in keys if key in ready) or keys
