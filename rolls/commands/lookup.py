"""Finding what a few letters stand for."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Protocol, TypeVar

from django.utils.translation import gettext

from campaign import limits
from campaign.models import Gear, Trait
from campaign.models.named import Named
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from rolls.commands.line import Line, UnknownWord
from rolls.commands.plurals import plurals
from rolls.play.table import Listed, Table
from rolls.rules.mobs import mob_name

MOST_LISTED = 8
LONGEST_NAME_IN_WORDS = 5
EVERYONE = ("all", "tous")
_NAME_TOKENS = ("word", "quoted", "number", "dice")
_NUMBERED = re.compile(r"(.*[^0-9])([0-9]+)")


class HasName(Protocol):
    @property
    def name(self) -> str: ...


Thing = TypeVar("Thing", bound=HasName)
Preference = Callable[[Thing], bool]


@lru_cache(maxsize=8192)
def compact(name: str) -> str:
    """`pirate2` is Pirate 2, and `jeanluc` Jean-Luc."""
    return "".join(filter(str.isalnum, fold(name))) or fold(name)


def _spellings(thing: HasName) -> list[str]:
    return [thing.name_fr, thing.name_en] if isinstance(thing, Named) else [thing.name]


def pick(
    line: Line,
    things: Sequence[Thing],
    unknown: str,
    missing: str,
    first: Iterable[Preference[Thing]] = (),
    then: Callable[[int], Iterable[Preference[Thing]]] = lambda length: (),
) -> Thing:
    """Of those that start so: the ones preferred `first`, then an exact name, `then` the later preferences."""
    if line.peek().kind not in _NAME_TOKENS:
        line.offer([thing.name for thing in things[:MOST_LISTED]] if line.finished else [])
        raise line.unexpected(missing)
    line.expected[line.peek().start].append(name for thing in things for name in (thing.name, *_spellings(thing)))
    line.keep_whole(spelling for thing in things for spelling in _spellings(thing))
    length = _words_in_name(line, things)
    written = line.span(length)
    typed = written.text
    wanted = compact(typed)
    found = [thing for thing in things if wanted and any(compact(s).startswith(wanted) for s in _spellings(thing))]
    exact: list[Preference[Thing]] = [
        lambda thing: wanted in map(compact, _spellings(thing)),
        lambda thing: fold(typed) in map(fold, _spellings(thing)),
    ]
    preferences = [*first, *exact, *then(length)]

    def label(thing: Thing) -> str:
        """The spelling that matched, which may be the other language's."""
        return next(s for s in (thing.name, *_spellings(thing)) if compact(s).startswith(wanted))

    found.sort(key=lambda thing: [*(not preferred(thing) for preferred in preferences), label(thing) != thing.name])
    line.offer([label(thing) for thing in found[:MOST_LISTED] if fold(label(thing)) != fold(typed)])
    line.place += length
    for preferred in preferences:
        found = list(filter(preferred, found)) or found
    if not found:
        raise UnknownWord(unknown, written)
    if len(found) > 1:
        names = _listed(list(map(label, found)))
        raise Refusal(gettext_noop("“%(name)s” could be: %(candidates)s."), name=typed, candidates=names)
    return found[0]


def _words_in_name(line: Line, things: Sequence[HasName]) -> int:
    """A name of several words needs no quotes when it is written out whole."""
    words: list[str] = []
    while len(words) < LONGEST_NAME_IN_WORDS and line.peek(len(words)).kind in ("word", "number"):
        words.append(line.peek(len(words)).text)
    if len(words) < 2:
        return 1
    whole = {fold(spelling) for thing in things for spelling in _spellings(thing) if " " in spelling}
    return next((count for count in range(len(words), 1, -1) if fold(" ".join(words[:count])) in whole), 1)


def character(line: Line, table: Table, *, original: bool = False) -> Listed:
    """Current fighters come first, unless an `original` is wanted, to make copies of."""
    fighters = table.fighter_keys
    preferred: Preference[Listed] = (lambda one: not one.copy_of) if original else (lambda one: one.key in fighters)
    unknown = gettext_noop("No character's name starts with “%(name)s”.")
    if original and not starts_a_name(word := line.peek().text, table):
        meant = [one for one in table.cast if not one.copy_of and compact(word) in plurals(one.name)]
        if len(meant) == 1:
            line.take()
            return meant[0]
    return pick(line, table.cast, unknown, gettext_noop("A character's name is missing."), [preferred])


def starts_a_name(word: str, table: Table) -> bool:
    return any(compact(one.name).startswith(compact(word)) for one in table.cast)


def starts_a_trait(word: str, table: Table) -> bool:
    names = (name for trait in table.catalog.traits.values() if not trait.retired for name in trait.names.values())
    return any(compact(name).startswith(compact(word)) for name in names)


def characters(line: Line, table: Table) -> list[Listed]:
    named = group(line, table)
    while line.skip(","):
        named += group(line, table)
    return list(dict.fromkeys(named))


def group(line: Line, table: Table, *, may_subtract: bool = True) -> list[Listed]:
    """One item of a list of names: the party, a mob, a range of numbered copies, or one character.

    A number after a hyphen is a wound or a modifier if it ends the line (`pirate1-4`) or starts a sum
    (`pirate1-4+1d6`), provided that the line `may_subtract` here. Otherwise it says who is meant.
    """
    line.keep_whole(one.name for one in table.cast)
    if line.skip(*EVERYONE):
        # The dead are left out, or `all +3` would raise them. Those who are only down can do with it.
        return party(table, with_the_down=line.at("+"))
    if members := mob(line, table):
        return members
    length = _words_in_name(line, table.cast)
    if line.at_hyphen(length) and line.peek(length + 1).kind == "number":
        name, number, after = line.span(length).text, int(line.peek(length + 1).text), length + 2
        summed = line.at("+", ahead=after) and line.glued(after) and line.peek(after + 1).kind == "dice"
        subtracts = may_subtract and (line.peek(after).kind == "end" or summed)
        first = _NUMBERED.fullmatch(name)
        if first and not subtracts:
            line.place += after
            return _range(line, table, first[1], int(first[2]), number)
        if first and int(first[2]) < number and not summed:
            remark = gettext("“%(written)s” takes %(number)s from one character. It is a range only if more follows.")
            line.remarks.append(remark % {"written": line.span(after).text, "number": number})
        if not subtracts and any(
            _NUMBERED.fullmatch(one.name) and compact(one.name).startswith(compact(name)) for one in table.cast
        ):
            line.merge(after)
    return [character(line, table)]


def mob(line: Line, table: Table, *, singular: bool = False, absent_too: bool = False) -> list[Listed]:
    """The able copies that a plural names. With `singular`, so does a start of their name that fits nobody else.

    Those who have left the fight count only with `absent_too`. If the word is no such thing nothing is read: a
    character's name always wins over a plural.
    """
    copies = [one for one in table.cast if one.copy_of and mob_name(one.name)]
    if not copies or line.peek().kind not in ("word", "quoted"):
        return []
    length, members = next(filter(itemgetter(1), (_plural(line, copies, count) for count in (3, 2, 1))), (1, []))
    written = compact(line.span(length).text)
    named = [one for one in table.cast if compact(one.name).startswith(written)]
    if named:
        fighting = [one for one in named if one.key in table.fighter_keys] or named
        stems = {mob_name(one.name) if one.copy_of else "" for one in fighting}
        invariable = written[-1] in "sxz" and {compact(stem) for stem in stems} == {written}
        one_mob = len(fighting) > 1 and len(stems) == 1 and "" not in stems and line.peek(1).kind != "number"
        members = fighting if one_mob and (singular or invariable) and _words_in_name(line, table.cast) == 1 else []
    if not members:
        return []
    line.place += length
    able = [one for one in members if _lives(one, table) and table.now.stance(one.key) != "out"]
    if not able:
        raise Refusal(gettext_noop("None of them is left standing."))
    return able if absent_too else [one for one in able if one.key in table.fighter_keys] or able


def _plural(line: Line, copies: list[Listed], length: int) -> tuple[int, list[Listed]]:
    if any(line.peek(ahead).kind not in ("word", "quoted") for ahead in range(length)):
        return length, []
    written = compact(line.span(length).text)
    mobs = {name for name in {mob_name(one.name) for one in copies} if written in plurals(name)}
    return length, [one for one in copies if mob_name(one.name) in mobs]


def at_range(line: Line, table: Table) -> bool:
    """Where a number after a hyphen may also be a penalty: `pirate1-4` is a range only if there is a Pirate 4."""
    length = _words_in_name(line, table.cast)
    first = _NUMBERED.fullmatch(line.span(length).text) if not line.finished else None
    if not (first and line.at_hyphen(length) and line.peek(length + 1).kind == "number"):
        return False
    last = line.peek(length + 1).text
    return int(first[2]) < int(last) and any(compact(one.name) == compact(first[1] + last) for one in table.cast)


def _range(line: Line, table: Table, stem: str, first: int, last: int) -> list[Listed]:
    if not 0 <= last - first < limits.PARTICIPANTS:
        message = gettext_noop("A range goes upwards, as in pirate1-4, and holds at most %(limit)s characters.")
        raise Refusal(message, limit=limits.PARTICIPANTS)
    by_name = {compact(one.name): one for one in table.cast}
    names = [f"{stem}{number}" for number in range(first, last + 1)]
    if missing := [name for name in names if compact(name) not in by_name]:
        raise Refusal(gettext_noop("This range names characters who do not exist: %(names)s."), names=_listed(missing))
    members = [by_name[compact(name)] for name in names]
    living = [one for one in members if _lives(one, table)]
    if not living:
        raise Refusal(gettext_noop("Everyone in this range is dead."))
    if dead := [one.name for one in members if one not in living]:
        line.remarks.append(gettext("The dead are left out: %(names)s.") % {"names": _listed(dead)})
    return living


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_LISTED]) + ("…" if len(names) > MOST_LISTED else "")


def _lives(one: Listed, table: Table) -> bool:
    return bool(one.vitality or (table.now.stance(one.key) == "dying"))


def party(table: Table, *, with_the_down: bool = False) -> list[Listed]:
    here = [one for one in table.party if _lives(one, table) or (with_the_down and table.rules.heroes_down)]
    if not here:
        raise Refusal(gettext_noop("No player character is in the scene."))
    return here


def traits(line: Line, table: Table) -> list[Trait]:
    """Names joined by +. Spheres come last of all: they are never rolled, and Forces would hide Force."""
    in_use = [trait for trait in table.catalog.traits.values() if not trait.retired]
    unknown, missing = gettext_noop("No trait's name starts with “%(name)s”."), gettext_noop("A trait is missing.")
    found: list[Trait] = []

    def more(ahead: int = 0) -> bool:
        return line.at("+", ahead=ahead) and line.peek(ahead + 1).kind != "number"

    def by_place(length: int) -> list[Preference[Trait]]:
        kind = Trait.Kind.SKILL if found and not more(length) else Trait.Kind.ATTRIBUTE
        return [lambda trait: trait.kind == kind]

    while True:
        found.append(pick(line, in_use, unknown, missing, [lambda trait: trait.kind != Trait.Kind.SPHERE], by_place))
        if not more():
            return found
        line.take()


def weapon(line: Line, sheet: Sheet) -> Gear:
    unknown = gettext_noop("No weapon that this character carries starts with “%(name)s”.")
    return pick(line, sheet.weapons, unknown, gettext_noop("A weapon is missing."))
