"""The one tree of labelled values that every format becomes, and what a title says about the values under it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from campaign.refusal import Refusal
from campaign.sheet_files.drafts import Place

# Ranks 1 to 6 are those of headings. The others are a line in bold or between rules, a bare one, and `Title:`.
HEADING, STYLED, BARE, WITH_COLON = 6, 7, 8, 9


class Form(Enum):
    # Free text, which may hold several labels and values. An item is a bullet or an element of an array.
    LINE = auto()
    ITEM = auto()
    # A label and its value.
    VALUE = auto()
    TITLE = auto()
    # A mapping or a row that has a name. It may be a sheet, a rote or a skill.
    RECORD = auto()
    # A record that is certainly a sheet.
    SHEET = auto()
    # A line of a list. One that is exact was written by an export, and is read to the letter.
    ENTRY = auto()
    EXACT = auto()
    PROSE = auto()
    SECRET = auto()
    # It belongs to no sheet, as a forum's header does.
    STRAY = auto()


class Holds(Enum):
    TRAITS = auto()
    LINES = auto()
    # These are lines too, but a trait named there is only quoted, as the spheres of a rote are.
    POWERS = auto()
    GEAR = auto()
    STORY = auto()
    # A rating there is a price, a requirement or somebody else's.
    QUOTES = auto()
    UNKNOWN = auto()


class Topic(NamedTuple):
    holds: Holds
    title: str = ""
    # What is no trait goes to the list of this key or title, or to this long text.
    heading: str = ""
    # The title is not one that sheets usually have, so the words under it may not be meant for the player.
    is_strange: bool = False

    @property
    def is_list(self) -> bool:
        return self.holds in {Holds.LINES, Holds.POWERS, Holds.GEAR}


TOP = Topic(Holds.TRAITS)


@dataclass(slots=True, eq=False)
class Node:
    """Escaped characters stay sheltered in the label and the text."""

    form: Form
    where: Place
    label: str = ""
    text: str = ""
    children: list["Node"] = field(default_factory=list)
    rank: int = 0
    # A format that goes by key gives the meaning itself. Otherwise it is that of the label.
    meaning: str | None = None
    # The format knows this value to be lost, as in a cell whose formula failed.
    fault: Refusal | None = None
    # The outline fills in the rest: the title above, the topic of a title, and the places in the outline that it spans.
    parent: "Node | None" = None
    topic: Topic = TOP
    start: int = 0
    end: int = 0

    @property
    def flat(self) -> str:
        """Return all its words that are no secret."""
        inside = ", ".join(filter(None, (self.text, *(child.flat for child in self.public))))
        return f"{self.label}: {inside}" if self.label and inside else inside or self.label

    @property
    def public(self) -> list["Node"]:
        return [child for child in self.children if child.form not in {Form.SECRET, Form.STRAY}]

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def ancestors(self) -> Iterator["Node"]:
        node = self
        while node.parent:
            yield (node := node.parent)
