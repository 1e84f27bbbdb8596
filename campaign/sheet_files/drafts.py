"""What reading a file of sheets gives. Places and remarks are in the reader's language."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext


@dataclass(frozen=True)
class Draft:
    """`values` has the flat form of `sheets.values`, name included, and holds only what the file states."""

    name: str
    where: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Unread:
    where: str
    text: str

    def __str__(self) -> str:
        return gettext("%(where)s: %(problem)s") % {"where": self.where, "problem": self.text}


@dataclass(frozen=True)
class Reading:
    drafts: tuple[Draft, ...]
    # Labels that have numbers but match no trait, once each. Their values are in `unread` too.
    unknown: tuple[str, ...] = ()
    unread: tuple[Unread, ...] = ()
    remarks: tuple[str, ...] = ()
