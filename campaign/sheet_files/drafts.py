"""What reading a file of sheets takes and gives. Places and remarks are in the reader's language."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.translation import gettext

from campaign.refusal import Refusal

DROPPED = ""
# A destination is DROPPED, "description", "gm_notes", or this followed by a list's key or title.
LIST = "list."


class TextLine(NamedTuple):
    number: int

    def __str__(self) -> str:
        return gettext("Line %(number)s") % {"number": self.number}


class Cell(NamedTuple):
    """Counted from 1. Without a column it is a whole row, and without a row a whole column."""

    row: int
    column: int
    tab: str = ""

    def __str__(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        if self.row and self.column:
            wording = gettext("Row %(row)s, column %(column)s")
        else:
            wording = gettext("Row %(row)s") if self.row else gettext("Column %(column)s")
        place = wording % {"row": self.row, "column": letters}
        return f"{place} ({self.tab})" if self.tab else place


Place = TextLine | Cell | str


class Kept(NamedTuple):
    """A line of a list. `heading` is a list's key, or the title of one that the campaign may lack."""

    heading: str
    name: str
    number: int | None = None
    note: str = ""
    gm_only: bool = False

    def __str__(self) -> str:
        text = self.name if self.number is None else f"{self.name} {self.number}"
        return gettext("%(where)s: %(problem)s") % {"where": text, "problem": self.note} if self.note else text


@dataclass(frozen=True)
class SheetDraft:
    """`values` has the flat form of `sheets.values`, name included, and holds only what the file states."""

    name: str
    where: str
    values: dict[str, Any]
    lines: tuple[Kept, ...] = ()
    # The paragraphs of a long text that the file does not label: they add to a character's, and do not replace it.
    prose: dict[str, list[str]] = field(default_factory=dict)
    # Its side comes from a title above it, which changes no character who is already here.
    inherits_side: bool = False
    # By the name of a rote, this gives the level of each sphere that it uses.
    rotes: dict[str, dict[str, int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Unread:
    where: str
    text: str
    # Otherwise a list, a long text or a doubt keeps it.
    is_lost: bool = True

    def __str__(self) -> str:
        return gettext("%(where)s: %(problem)s") % {"where": self.where, "problem": self.text}


@dataclass(frozen=True)
class Doubt:
    """An unclear value. `why` names its place. Unless it is `settled` by a correction, it is not imported."""

    key: str
    character: str
    label: str
    text: str
    why: str
    correction: str
    settled: bool


class Mark(NamedTuple):
    """Words of the source, such as a label and its value, whose fate is `read`, `guessed`, `kept` or `missed`."""

    where: Place
    fate: str
    words: tuple[str, ...]


class Extra(NamedTuple):
    """What is no trait, once for all the sheets that have it, and where it goes unless the GM moves it."""

    label: str
    example: str
    destination: str


@dataclass(frozen=True)
class FileReading:
    drafts: tuple[SheetDraft, ...]
    # Labels that have numbers but match no trait, once each. They are in `extras` too.
    unknown: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    # These values are read, but the GM may change them.
    guesses: tuple[Doubt, ...] = ()
    extras: tuple[Extra, ...] = ()
    # By name, the dice of the weapons that the campaign lacks.
    weapons: Mapping[str, str] = field(default_factory=dict)
    # All that gave no value of a sheet, whether it is kept, unclear or unread.
    set_aside: tuple[Unread, ...] = ()
    # Of the lists that say "(list)", in the order of the file.
    titles: tuple[str, ...] = ()
    # The rows of a text or of a table, as texts with their places. It can be gone through once.
    source: Iterable[list[tuple[str, Place]]] = field(default=(), repr=False)
    marks: tuple[Mark, ...] = field(default=(), repr=False)

    @property
    def unread(self) -> tuple[Unread, ...]:
        """What goes nowhere, apart from the doubts."""
        return tuple(each for each in self.set_aside if each.is_lost)


@dataclass(frozen=True)
class Briefing:
    """The GM's answers in the preview."""

    # An unclear value is marked and left out. Otherwise it refuses the file.
    lenient: bool = False
    # By a doubt's key, the text to read in its place.
    corrections: Mapping[str, str] = field(default_factory=dict)
    # By the label of what is no trait, its destination.
    moves: Mapping[str, str] = field(default_factory=dict)
    # For a text that is not in UTF. Without one, it is guessed.
    code_page: str = ""
    # Raises a `Misfit` for a value that is sound alone, but not on the character that it is meant for.
    check: Callable[[SheetDraft], object] | None = None


class Misfit(Refusal):
    """A value that was taken as `field` does not go with the rest."""

    def __init__(self, field: str, message: str, /, **details: object) -> None:
        super().__init__(message, **details)
        self.field = field
