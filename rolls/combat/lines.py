"""Lines that run a fight: who is in it, whose turn it is, and what a fighter does with that turn."""

import re
from dataclasses import replace
from functools import partial

from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.cast.lines import hide_or_show, switched
from rolls.combat import prepared, services, summary
from rolls.combat.attack_lines import attack, ready_to_act
from rolls.commands import groups, lookup, options
from rolls.commands.line import TypedLine, UnknownWord
from rolls.commands.parser import About, TypedCommand, follows, opens, planned
from rolls.invent.lines import new_weapon
from rolls.play.table import Table
from rolls.rules.combat import mobs
from rolls.rules.combat.turns import EndBeat, Leave, TakeTurn, later_fighters
from rolls.rules.dice.faces import cup_for
from rolls.rules.initiative import FOES, PARTY
from rolls.rules.plans import Recruit

PLACE_IN_HELP = 40
_LEAVE = ("leave", "quitte")
_COPIES = re.compile(r"([0-9]+)[x×]")


@opens(reserved=("next", "suivant"))
def _next(line: TypedLine, table: Table) -> TypedCommand:
    return planned(line, table, "next", EndBeat(), "", beat=table.now.running_order().beat_name)


@opens(reserved=("end", "fin"))
def _end(line: TypedLine, table: Table) -> TypedCommand:
    return TypedCommand("end", summary.end, {"fight": table.running_fight().key, "preview": summary.preview(table)})


@opens(reserved=(">",))
@follows("attack", "attacks", "attaque", "attaquent", reserved=(">",))
def _attack(line: TypedLine, table: Table, keys: tuple[str, ...] = ()) -> TypedCommand:
    """With no name, the attacker is whoever is acting."""
    attackers = ready_to_act(table, keys or tuple(table.now.acting))
    if not keys and table.running_fight() and len(mobs.bands(table.now, attackers)) != 1:
        raise Refusal(gettext_noop("Name the attacker before the >."))
    return attack(line, table, attackers)


@follows("passent", reserved=("pass", "passe"))
def _pass(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    return planned(line, table, "turn", TakeTurn(ready_to_act(table, keys), "pass"), "#")


@follows(reserved=("brief", "bref", "breve"))
def _brief(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    return planned(line, table, "turn", TakeTurn(ready_to_act(table, keys), "brief"), "#")


@follows(reserved=("draw", "degaine"))
def _draw(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    if invented := new_weapon(line, table, keys):
        return invented
    with line.naming("weapon"):
        weapon = lookup.weapon(line, table.sheet(keys[0]))
    return planned(line, table, "turn", TakeTurn(ready_to_act(table, keys), "draw", weapon.key), "#", weapon=weapon)


@follows("wait", "attend", "attendent")
def _wait(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    named = ("",) if line.finished else groups.characters(line, table)
    awaited = next((one.key for one in later_fighters(table.now) if one.key in named), named[0])
    return planned(line, table, "turn", TakeTurn(ready_to_act(table, keys), "wait", after=awaited), "#")


@follows("leaves", "exit", "exits", "sort", "sortent", "part", "partent", reserved=_LEAVE)
def _leave(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    """Those who are in no fight leave the scene. While one runs, the word `leave` itself is only about the fight."""
    if not table.fight or (line.keyword not in _LEAVE and table.fighter_keys.isdisjoint(keys)):
        return switched(line, table, keys, "in_scene", on=False)
    return planned(line, table, "leave", Leave(keys), "")


@follows("flees", "flee", "fuit", "fuient")
def _flee(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    return planned(line, table, "give-up", Leave(keys, "flee"), "#")


@follows("surrenders", "surrender", reserved=("se",))
def _surrender(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand | None:
    if line.keyword == "se" and not line.skip("rend", "rendent"):
        return None
    if not table.fight and not any(one.key in keys for one in table.players):
        return switched(line, table, keys, "captive", on=True)
    return planned(line, table, "give-up", Leave(keys, "surrender"), "#")


@opens(reserved=("join", "renfort", "renforts"))
def _join(line: TypedLine, table: Table) -> TypedCommand:
    """Outside a fight, it brings them into the scene."""
    coming = _recruits(line, table)
    if not table.fight and not any(recruit.copies for recruit in coming):
        return replace(hide_or_show(line, table, tuple(each.key for each in coming)), template="cast/lines.html")
    table.running_fight()
    foresee = partial(_newcomers, line, table, coming, starting=False)
    return TypedCommand("join", lambda by: services.join(by, coming, cup_for(line.typed)), {}, _takes(table), foresee)


@opens(reserved=("fight", "combat"))
def _fight(line: TypedLine, table: Table) -> TypedCommand:
    name, recruits = roster(line, table)
    foresee = partial(_newcomers, line, table, recruits, starting=True)
    return TypedCommand(
        "fight",
        lambda by: services.start(by, recruits, name, cup_for(line.typed)),
        {"text": name},
        _takes(table),
        foresee,
    )


def _takes(table: Table) -> str:
    return "=" if table.game.rolls_initiative else ""


def roster(line: TypedLine, table: Table) -> tuple[str, list[Recruit]]:
    """Read characters or, failing that, the name of a prepared fight. With neither, it is everyone in the scene."""
    if line.finished:
        return "", services.everyone_in_scene(table)
    start, word = line.place, line.peek().text
    if lookup.is_later_in_a_name(word, table) and not line.at(*groups.EVERYONE):
        fights = prepared.prepared(table.campaign)
        if lookup.starts_one_of(word, fights):
            fight = lookup.pick(line, fights, "", "")
            return fight.name, prepared.recruits_of(table, fight)
    try:
        recruits = _sides(line, table)
        if line.finished:
            return "", recruits
        raise line.unexpected()
    except Refusal as refusal:
        line.place = start
        try:
            fight = lookup.pick(line, prepared.prepared(table.campaign), "", "")
        except Refusal:
            raise refusal from None
        if not line.finished and not isinstance(refusal, UnknownWord):
            raise
    return fight.name, prepared.recruits_of(table, fight)


def _sides(line: TypedLine, table: Table) -> list[Recruit]:
    """Of the sides that `vs` parts, the first with a hero is the party."""
    sides = [_recruits(line, table)]
    while line.skip(*options.VERSUS):
        sides.append(_recruits(line, table))
    if not sides[1:]:
        return sides[0]
    heroes = {one.key for one in table.players}
    sides.sort(key=lambda side: heroes.isdisjoint(each.key for each in side))
    return [replace(each, side=number) for number, side in enumerate(sides) for each in side]


def _recruits(line: TypedLine, table: Table) -> list[Recruit]:
    recruits: list[Recruit] = []
    while not recruits or line.skip(","):
        copies = 0
        if written := _COPIES.fullmatch(fold(line.peek().text)):
            line.take()
            copies = int(written[1])
        elif line.peek().kind == "number" and line.at("x", "×", ahead=1):
            copies = line.number()
            line.take()
        if copies:
            named = [lookup.character(line, table, original=True)]
        else:
            beside = services.companions(table) if line.at(*groups.EVERYONE) else []
            named = groups.mob(line, table, absent_too=True) or groups.group(line, table, may_subtract=False) + beside
        recruits += [Recruit(one.key, copies, hidden=one.hidden) for one in named]
    return recruits


def _newcomers(line: TypedLine, table: Table, recruits: list[Recruit], *, starting: bool) -> About:
    coming = services.newcomers(table, recruits, starting=starting, secret=line.secret)
    rolling = services.who_rolls(table, coming, line.typed, starting=starting) if table.game.rolls_initiative else []
    return listing(table, coming, joining=not starting) | {"rolling": rolling}


def listing(table: Table, coming: list[Recruit], *, joining: bool = False) -> About:
    """An NPC's side is named if it joins, or if it is not the foes'."""
    rows = []
    for recruit in coming:
        one = table.sheet(recruit.key).character
        is_plain = recruit.side == PARTY if one.is_player else recruit.side == FOES and not joining
        rows.append((one.name, recruit.copies, not (recruit.copies or one.alive), None if is_plain else recruit.side))
    return {"recruits": rows}
