"""Several characters in one name: the party, a mob, a range of copies, or a list."""

from collections.abc import Callable, Iterable
from operator import itemgetter

from django.utils.translation import gettext

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from rolls.commands.line import NUMBERED, TypedLine
from rolls.commands.lookup import abridges, alike, character, compact, listed, plurals, words_in_name
from rolls.play.table import Listed, Table
from rolls.rules.combat.mobs import mob_name
from rolls.rules.state import Actor

EVERYONE = ("all", "tous")


def characters(line: TypedLine, table: Table, *, may_subtract: bool = True) -> tuple[str, ...]:
    """Read a list of names, and return the keys of those whom it means."""
    named = group(line, table, may_subtract=may_subtract)
    while line.skip(","):
        named += group(line, table, may_subtract=may_subtract)
    return tuple(dict.fromkeys(one.key for one in named))


def group(line: TypedLine, table: Table, *, may_subtract: bool = True) -> list[Listed]:
    """Read one item of a list of names: the party, a mob, a range of numbered copies, or one character.

    A number after a hyphen is a wound or a modifier if it ends the line (`pirate1-4`) or starts a sum
    (`pirate1-4+1d6`), provided that the line `may_subtract` here. Otherwise it says who is meant.
    """
    line.keep_whole(table.names.values())
    if line.skip(*EVERYONE):
        # The dead are left out, or `all +3` would raise them. Those who are only down can do with it.
        return party(table, with_the_down=line.at("+", "rest", "repos"))
    if members := mob(line, table):
        return members
    cast = alike(line.peek().text, table)
    length = words_in_name(line, cast)
    if line.at_hyphen(length) and line.peek(length + 1).kind == "number":
        name, number, after = line.span(length).text, int(line.peek(length + 1).text), length + 2
        summed = line.at("+", ahead=after) and line.glued(after) and line.peek(after + 1).kind == "dice"
        subtracts = may_subtract and (line.peek(after).kind == "end" or summed)
        first = NUMBERED.fullmatch(name)
        if first and not subtracts:
            line.place += after
            return _range(line, table, first[1], int(first[2]), number)
        if first and int(first[2]) < number and not summed:
            remark = gettext("“%(written)s” takes %(number)s from one character. It is a range only if more follows.")
            line.remarks.append(remark % {"written": line.span(after).text, "number": number})
        if not subtracts and any(
            NUMBERED.fullmatch(one.name) and compact(one.name).startswith(compact(name)) for one in cast
        ):
            line.merge(after)
    return [character(line, table)]


def mob(line: TypedLine, table: Table, *, singular: bool = False, absent_too: bool = False) -> list[Listed]:
    """Read a plural and return the able copies. With `singular`, a start of their name will do if it fits no other.

    Those who have left the fight count only with `absent_too`. If the word is no such thing nothing is read: a
    character's name always wins over a plural.
    """
    cast = alike(line.peek().text, table)
    copies = [one for one in cast if one.copy_of and mob_name(one.name)]
    if not copies or line.peek().kind not in ("word", "quoted"):
        return []
    length, members = next(filter(itemgetter(1), (_plural(line, copies, count) for count in (3, 2, 1))), (1, []))
    written = compact(line.span(length).text)
    named = [one for one in cast if compact(one.name).startswith(written)]
    if named and written:
        fighting = [one for one in named if one.key in table.fighter_keys] or named
        stems = {mob_name(one.name) if one.copy_of else "" for one in fighting}
        invariable = written.endswith(("s", "x", "z")) and {compact(stem) for stem in stems} == {written}
        one_mob = len(fighting) > 1 and len(stems) == 1 and "" not in stems and line.peek(1).kind != "number"
        members = fighting if one_mob and (singular or invariable) and words_in_name(line, cast) == 1 else []
    if not members:
        return []
    line.place += length
    line.by_plural.update(one.key for one in members)
    able = [one for one in members if _lives(one, table) and table.now.stance(one.key) != "out"]
    if not able:
        raise Refusal(gettext_noop("None of them is left standing."))
    return able if absent_too else [one for one in able if one.key in table.fighter_keys] or able


def less(line: TypedLine, table: Table, keys: Iterable[str], unwanted: Callable[[Actor], bool]) -> list[str]:
    """Leave out the unwanted members of the mobs that a plural named, unless that is the whole mob."""
    actors = table.state(keys := list(keys)).actors
    dropped = {key for key in keys if key in line.by_plural and unwanted(actors[key])}
    partly_kept = {actors[key].mob for key in keys if key not in dropped}
    return [key for key in keys if key not in dropped or actors[key].mob not in partly_kept]


def _plural(line: TypedLine, copies: list[Listed], length: int) -> tuple[int, list[Listed]]:
    if any(line.peek(ahead).kind not in ("word", "quoted") for ahead in range(length)):
        return length, []
    written = compact(line.span(length).text)
    mobs = {name for name in {mob_name(one.name) for one in copies} if written in plurals(name)}
    return length, [one for one in copies if mob_name(one.name) in mobs]


def at_range(line: TypedLine, table: Table) -> bool:
    """Where a number after a hyphen may be a penalty, `pirate1-4` is a range only if there is a Pirate 4."""
    cast = alike(line.peek().text, table)
    length = words_in_name(line, cast)
    first = NUMBERED.fullmatch(line.span(length).text) if not line.finished else None
    if not (first and line.at_hyphen(length) and line.peek(length + 1).kind == "number"):
        return False
    last = line.peek(length + 1).text
    return int(first[2]) < int(last) and any(compact(one.name) == compact(first[1] + last) for one in cast)


def _range(line: TypedLine, table: Table, stem: str, first: int, last: int) -> list[Listed]:
    if not 0 <= last - first < limits.PARTICIPANTS:
        message = gettext_noop("A range goes upwards, as in pirate1-4, and holds at most %(limit)s characters.")
        raise Refusal(message, limit=limits.PARTICIPANTS)
    cast = alike(stem, table)
    by_name = {compact(one.name): one for one in cast}
    names = [f"{stem}{number}" for number in range(first, last + 1)]
    for name in map(compact, names):
        if name not in by_name and len(meant := [one for one in cast if abridges(name, one.name)]) == 1:
            by_name[name] = meant[0]
    if missing := [name for name in names if compact(name) not in by_name]:
        raise Refusal(gettext_noop("This range names characters who do not exist: %(names)s."), names=listed(missing))
    members = [by_name[compact(name)] for name in names]
    living = [one for one in members if _lives(one, table)]
    if not living:
        raise Refusal(gettext_noop("Everyone in this range is dead."))
    if dead := [one.name for one in members if one not in living]:
        line.remarks.append(gettext("The dead are left out: %(names)s.") % {"names": listed(dead)})
    return living


def _lives(one: Listed, table: Table) -> bool:
    return bool(one.vitality or (table.now.stance(one.key) == "dying"))


def party(table: Table, *, with_the_down: bool = False) -> list[Listed]:
    here = [one for one in table.party if _lives(one, table) or (with_the_down and table.rules.spares(one))]
    if table.party and not here:
        raise Refusal(gettext_noop("The whole party has fallen. To bring someone back, heal them by name."))
    if not here:
        raise Refusal(gettext_noop("No player character is in the scene."))
    return here
