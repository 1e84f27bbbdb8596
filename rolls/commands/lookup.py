"""Finding what a few letters stand for."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar

from django.db.models import Model, Q, QuerySet

from campaign.models import Gear, Trait
from campaign.models.named import Named
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.sheets.sheet import Sheet
from campaign.starters import EXPERIENCE
from campaign.stored import Who
from rolls.commands.line import END, NUMBERED, TypedLine, UnknownWord
from rolls.models import Task
from rolls.play.table import Listed, Table

MOST_LISTED = 8
LONGEST_NAME_IN_WORDS = 5
_NAME_TOKENS = ("word", "quoted", "number", "dice")
_ENDINGS = (("", "s"), ("", "x"), ("", "es"), ("al", "aux"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men"))


class HasName(Protocol):
    @property
    def name(self) -> str: ...


class _Titled(NamedTuple):
    """This is enough of a row to find it by its title."""

    name: str
    key: str


Thing = TypeVar("Thing", bound=HasName)
Row = TypeVar("Row", bound=Model)
Preference = Callable[[Thing], bool]


@lru_cache(maxsize=8192)
def compact(name: str) -> str:
    """Drop accents, capitals and all between the words, so that `pirate2` is Pirate 2 and `jeanluc` Jean-Luc."""
    return "".join(filter(str.isalnum, fold(name))) or fold(name)


def _spellings(thing: HasName) -> list[str]:
    return [thing.name_fr, thing.name_en] if isinstance(thing, Named) else [thing.name]


def pick(
    line: TypedLine,
    things: Sequence[Thing],
    unknown: str,
    missing: str,
    first: Iterable[Preference[Thing]] = (),
    then: Callable[[int], Iterable[Preference[Thing]]] = lambda length: (),
    loosely: Callable[[str, str], bool] = lambda wanted, name: False,
) -> Thing:
    """Read the start of a name. Those preferred `first` win, then an exact name, `then` the later preferences.

    Only if none starts so are those that fit `loosely` looked at.
    """
    if line.peek().kind not in _NAME_TOKENS:
        line.offer([thing.name for thing in things[:MOST_LISTED]] if line.finished else [])
        raise line.unexpected(missing)
    line.expected[line.peek().start].append(thing.name for thing in things)
    line.keep_whole(spelling for thing in things for spelling in _spellings(thing))
    length = words_in_name(line, things)
    written = line.span(length)
    typed = written.text
    wanted = compact(typed)
    found = list({id(t): t for t in things for s in _spellings(t) if wanted and compact(s).startswith(wanted)}.values())
    found = found or [thing for thing in things if wanted and any(loosely(wanted, s) for s in _spellings(thing))]
    exact: list[Preference[Thing]] = [
        lambda thing: wanted in map(compact, _spellings(thing)),
        lambda thing: fold(typed) in map(fold, _spellings(thing)),
    ]
    preferences = [*first, *exact, *then(length)]

    def label(thing: Thing) -> str:
        """Return the spelling that matched, which may be the other language's."""
        return next((s for s in (thing.name, *_spellings(thing)) if compact(s).startswith(wanted)), thing.name)

    if found[1:]:
        found.sort(key=lambda thing: [*(not preferred(thing) for preferred in preferences), label(thing) != thing.name])
    line.offer(name for name in map(label, found[:MOST_LISTED]) if fold(name) != fold(typed))
    line.place += length
    for preferred in preferences if found[1:] else ():
        found = list(filter(preferred, found)) or found
    if not found:
        raise UnknownWord(unknown, written)
    return _only(found, typed, map(label, found))


def titled(
    line: TypedLine,
    things: Sequence[Thing],
    unknown: str,
    missing: str,
    first: Preference[Thing] = lambda thing: True,
    count: int | None = None,
) -> Thing:
    """Read `count` words, or those up to the next >, from anywhere in a title: `docks` finds "At the docks"."""
    if count is None:
        aheads = range(len(line.tokens) + 1)
        count = next(ahead for ahead in aheads if line.peek(ahead) is END or line.at(">", ahead=ahead))
    if not count:
        line.offer([thing.name for thing in things[:MOST_LISTED]])
        raise line.unexpected(missing)
    written = line.span(count)
    wanted = compact(written.text)
    found = [thing for thing in things if wanted in compact(thing.name)]
    line.offer([thing.name for thing in found[:MOST_LISTED] if compact(thing.name) != wanted])
    line.place += count
    for preferred in (lambda thing: compact(thing.name) == wanted, first):
        found = list(filter(preferred, found)) or found
    if not found:
        raise UnknownWord(unknown, written)
    return _only(found, written.text, [thing.name for thing in found])


def row(
    line: TypedLine, rows: QuerySet[Row], unknown: str, missing: str, first: Q | None = None, title: str = "title"
) -> Row:
    """Read part of a title, and load only that row. Those that meet the condition `first` win."""
    preferred = set(rows.filter(first).values_list("key", flat=True)) if first else set()
    titles = list(map(_Titled._make, rows.values_list(title, "key")))
    key = titled(line, titles, unknown, missing, lambda one: one.key in preferred).key
    return or_refuse(rows.filter(key=key).first(), missing)


def words_in_title(line: TypedLine, things: Sequence[HasName]) -> int:
    """Count how many of the next tokens are part of a title, from the start of one of its words."""
    titles = [_spaced(thing.name) for thing in things]
    most = 0
    for count in range(1, len(line.tokens) - line.place + 1):
        last, written = line.peek(count - 1), line.span(count).text
        if last.kind == "sign":
            if not any(fold(written) in fold(thing.name) for thing in things):
                break
        elif written and any(
            _spaced(written) in title or compact(title).startswith(compact(written)) for title in titles
        ):
            most = count
        else:
            break
    return most


def _spaced(title: str) -> str:
    return " " + (" ".join(re.findall(r"[^\W_]+", fold(title))) or title)


def task(line: TypedLine, table: Table, *, over: bool = False) -> Task:
    """Read a task's name. The open ones win, or else those that are `over`. Of namesakes, the newest wins."""

    def preferred(one: Task) -> bool:
        return (one.figures.state != "open") == over

    tasks = list({fold(one.name): one for one in sorted(table.tasks.values(), key=preferred)}.values())
    tasks.sort(key=preferred, reverse=True)
    line.expected[line.peek().start].append([one.name for one in tasks])
    count = words_in_title(line, tasks) or int(line.peek().kind in _NAME_TOKENS)
    unknown, missing = gettext_noop("No task is called “%(name)s”."), gettext_noop("The name of a task is missing.")
    return titled(line, tasks, unknown, missing, preferred, count)


def _only(found: list[Thing], typed: str, labels: Iterable[str]) -> Thing:
    if len(found) > 1:
        raise Refusal(gettext_noop("“%(name)s” could be: %(candidates)s."), name=typed, candidates=listed([*labels]))
    return found[0]


def words_in_name(line: TypedLine, things: Sequence[HasName]) -> int:
    """A name of several words needs no quotes when it is written out whole."""
    words: list[str] = []
    while len(words) < LONGEST_NAME_IN_WORDS and line.peek(len(words)).kind in ("word", "number"):
        words.append(line.peek(len(words)).text)
    if len(words) < 2:
        return 1
    start = compact(words[0])
    whole = {fold(name) for thing in things for name in _spellings(thing) if compact(name).startswith(start)}
    return next((count for count in range(len(words), 1, -1) if fold(" ".join(words[:count])) in whole), 1)


def character(line: TypedLine, table: Table, *, original: bool = False) -> Listed:
    """Current fighters come first, unless an `original` is wanted, to make copies of."""
    fighters = table.fighter_keys
    preferred: Preference[Listed] = (lambda one: not one.copy_of) if original else (lambda one: one.key in fighters)
    unknown = gettext_noop("No character's name starts with “%(name)s”.")
    word = line.peek().text
    if original and not starts_a_name(word, table):
        meant = [one for one in alike(word, table) if not one.copy_of and compact(word) in plurals(one.name)]
        if len(meant) == 1:
            line.take()
            return meant[0]
    among, loosely = (table.cast, _starts_a_word) if is_later_in_a_name(word, table) else (alike(word, table), abridges)
    # A slip may be in the first letter.
    line.expected[line.peek().start].append(table.names.values())
    with line.naming("character"):
        return pick(line, among, unknown, gettext_noop("A character's name is missing."), [preferred], loosely=loosely)


def is_later_in_a_name(word: str, table: Table) -> bool:
    """`léon` stands for Gros Léon if no name starts so. Fewer than three letters are more likely a slip."""
    wanted = compact(word)
    could_be = wanted.isalpha() and bool(wanted[2:]) and not starts_a_name(word, table)
    return could_be and _starts_a_word(wanted, " ".join(table.names.values()))


def plurals(name: str) -> set[str]:
    """Return a name's compact plurals. English changes its last word, and French its first, which may stand alone."""
    words = re.findall(r"[^\W_]+", fold(name))
    found = set()
    for ending, plural in _ENDINGS if words else ():
        if words[-1].endswith(ending):
            found.add("".join(words).removesuffix(ending) + plural)
        if words[0].endswith(ending):
            first = words[0].removesuffix(ending) + plural
            found |= {first, first + "".join(words[1:]), first + "".join(words[1:]) + "s"}
    return found


def abridges(wanted: str, name: str) -> bool:
    """`canut1` stands for Canut thug 1."""
    short, whole = NUMBERED.fullmatch(wanted), NUMBERED.fullmatch(compact(name))
    return bool(short and whole and whole[1].startswith(short[1]) and whole[2] == short[2])


def _starts_a_word(wanted: str, name: str) -> bool:
    return _spaced(wanted) in _spaced(name)


def starts_one_of(word: str, things: Iterable[HasName]) -> bool:
    return any(compact(name).startswith(compact(word)) for thing in things for name in _spellings(thing))


def starts_a_name(word: str, table: Table) -> bool:
    return starts_one_of(word, alike(word, table))


def alike(word: str, table: Table) -> list[Listed]:
    """Return enough of the cast to hold all whose name, or its plural, starts like this word."""
    return table.with_initial(compact(word)[:1])


def people(table: Table, keys: Sequence[str]) -> list[Who]:
    found = {sheet.key: sheet.character.who for sheet in table.found(keys)}
    return [found[key] for key in keys if key in found]


def starts_a_trait(word: str, table: Table) -> bool:
    return starts_one_of(word, (trait for trait in table.catalog.traits.values() if not trait.retired))


def trait_word(word: str, table: Table) -> str:
    """Return it compact, with `xp` spelt out unless a trait starts so."""
    experience = table.catalog.traits.get(EXPERIENCE)
    is_short = compact(word) == "xp" and not starts_a_trait(word, table)
    return compact(experience.name if experience and is_short else word)


def listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_LISTED]) + ("…" if len(names) > MOST_LISTED else "")


def traits(line: TypedLine, table: Table) -> list[Trait]:
    """Read names joined by +. Spheres come last of all: they are never rolled, and Forces would hide Force."""
    in_use = [trait for trait in table.catalog.traits.values() if not trait.retired]
    unknown, missing = gettext_noop("No trait's name starts with “%(name)s”."), gettext_noop("A trait is missing.")
    found: list[Trait] = []

    def more(ahead: int = 0) -> bool:
        return line.at("+", ahead=ahead) and line.peek(ahead + 1).kind != "number"

    def by_place(length: int) -> list[Preference[Trait]]:
        kind = Trait.Kind.SKILL if found and not more(length) else Trait.Kind.ATTRIBUTE
        return [lambda trait: trait.kind == kind]

    if line.at("xp"):
        line.tokens[line.place] = line.peek()._replace(text=trait_word("xp", table))
    while True:
        found.append(pick(line, in_use, unknown, missing, [lambda trait: trait.kind != Trait.Kind.SPHERE], by_place))
        if not more():
            return found
        line.take()


def weapon(line: TypedLine, sheet: Sheet) -> Gear:
    unknown = gettext_noop("No weapon that this character carries starts with “%(name)s”.")
    return pick(line, sheet.weapons, unknown, gettext_noop("A weapon is missing."), loosely=_starts_a_word)
