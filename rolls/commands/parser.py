"""Turns a typed line into a `TypedCommand`, which calls the same services as the clicks.

The parser knows no feature. Each feature's `lines.py` registers its readers with `opens` and `follows`. Its template,
`FEATURE/lines.html`, has a partial for each verb, which is the preview, and one named `syntax`, for the help.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from math import inf
from typing import Any, NamedTuple, TypeVar

from campaign import features
from campaign.journal import Author
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import groups, lookup
from rolls.commands.line import TypedLine, UnknownWord
from rolls.commands.suggestions import with_suggestion
from rolls.play import acts
from rolls.play.table import Table
from rolls.rules import engine
from rolls.rules.dice.faces import cup_for
from rolls.rules.plans import Plan

About = dict[str, Any]


@dataclass(frozen=True)
class TypedCommand:
    """What a line will do. `verb` and `about` are all that its preview shows."""

    verb: str
    run: Callable[[Author], object]
    about: About = field(default_factory=dict)
    # This holds = if it takes typed dice, and # if it takes a reason. Any other is refused, never ignored.
    takes: str = ""
    # This asks the rules, once the whole line is understood. It refuses as `run` would, and adds to `about`.
    foresee: Callable[[], About] = dict
    # The parser fills in the template of the feature that read the line.
    template: str = ""


def planned(line: TypedLine, table: Table, verb: str, plan: Plan, takes: str, **about: object) -> TypedCommand:
    """Return the command that plays this plan."""
    plan = replace(plan, secret=line.secret, reason=line.reason)

    def foresee() -> About:
        preview = acts.preview(table, plan)
        if line.typed:
            engine.resolve(table.state(plan.characters), plan, cup_for(line.typed))
        return {"preview": preview}

    about["people"] = lookup.people(table, plan.characters)
    return TypedCommand(
        verb, lambda by: acts.perform(by, plan, cup_for(line.typed), table=table), about, takes, foresee
    )


class LineReader(NamedTuple):
    read: Callable[..., TypedCommand | None]
    words: tuple[str, ...]
    reserved: tuple[str, ...]
    last: bool


Opener = TypeVar("Opener", bound=Callable[[TypedLine, Table], TypedCommand | None])
Follower = TypeVar("Follower", bound=Callable[[TypedLine, Table, tuple[str, ...]], TypedCommand | None])
OPENERS: list[LineReader] = []
FOLLOWERS: list[LineReader] = []


def opens(*words: str, reserved: tuple[str, ...] = ()) -> Callable[[Opener], Opener]:
    """Register the reader of what follows one of these words, written without accents, at the start of a line.

    A character whose name starts like one of the `words` wins, so a new word changes the meaning of no line. Only the
    `reserved` words win over a name. A reader with no words is offered any line. One that returns None leaves the line
    to the others, so several may share a word.
    """
    return lambda read: _register(OPENERS, read, words, reserved, last=False)


def follows(*words: str, reserved: tuple[str, ...] = (), last: bool = False) -> Callable[[Follower], Follower]:
    """Like `opens`, for a word that comes after characters, whose keys the reader is given. Here a trait wins.

    The `last` reader takes the lines that no other wants.
    """
    return lambda read: _register(FOLLOWERS, read, words, reserved, last=last)


def _register(
    readers: list[LineReader], read: Any, words: tuple[str, ...], reserved: tuple[str, ...], last: bool
) -> Any:
    readers.append(LineReader(read, words, reserved, last))
    readers.sort(key=lambda each: (each.last, not (each.words or each.reserved)))
    return read


@cache
def templates() -> list[str]:
    """Load the features' lines, and return their templates in the order of the help."""
    found = sorted(features.modules("lines"), key=lambda module: getattr(module, "PLACE_IN_HELP", inf))
    return [_template_of(module.__name__) for module in found if module.__name__.startswith("rolls.")]


def _template_of(module: str) -> str:
    return f"{module.split('.')[1]}/lines.html"


def read(line: TypedLine, table: Table, gm: str) -> TypedCommand:
    """Return the command with its preview, or refuse. It changes nothing. `gm` is the name of whoever typed it."""
    line.gm = gm
    command = parse(line, table)
    return replace(command, about=command.about | command.foresee())


def parse(line: TypedLine, table: Table) -> TypedCommand:
    """Return what the line means, whether or not the rules allow it now."""
    templates()
    line.secret |= table.secret
    try:
        command = command_at(line, table)
        if not line.finished:
            raise line.unexpected()
    except UnknownWord as refusal:
        raise with_suggestion(line, refusal) from None
    if line.typed and "=" not in command.takes:
        raise Refusal(gettext_noop("You roll no dice for this. Remove the = and what follows."))
    if line.reason and "#" not in command.takes:
        raise Refusal(gettext_noop("This takes no reason. Remove the # and what follows."))
    return replace(command, run=lambda by: command.run(replace(by, secret=line.secret)))


def command_at(line: TypedLine, table: Table) -> TypedCommand:
    """Read a command from the line's present place, and leave whatever follows it."""
    line.keep_whole(table.names.values())
    if line.finished or (line.at("help", "aide") and not lookup.starts_a_name(line.peek().text, table)):
        raise Refusal(gettext_noop("Type a command, or ? for the syntax."))
    if command := _first(OPENERS, lookup.starts_a_name, line, table):
        return command
    if command := _first(FOLLOWERS, lookup.starts_a_trait, line, table, groups.characters(line, table)):
        return command
    raise line.unexpected()


def _first(
    readers: Iterable[LineReader],
    is_taken: Callable[[str, Table], bool],
    line: TypedLine,
    table: Table,
    *keys: tuple[str, ...],
) -> TypedCommand | None:
    start = line.place
    for reader in readers:
        if line.at(*reader.words, *reader.reserved) and (
            line.at(*reader.reserved) or not is_taken(line.peek().text, table)
        ):
            line.take()
        elif reader.words or reader.reserved:
            continue
        if command := reader.read(line, table, *keys):
            return replace(command, template=command.template or _template_of(reader.read.__module__))
        line.place = start
    return None
