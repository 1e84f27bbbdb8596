"""What is no trait: it goes to a list or a long text, where the GM wants it, or else is listed as not read."""

import re
from functools import cache
from typing import NamedTuple

from campaign import limits
from campaign.names import fold
from campaign.sheet_files import words
from campaign.sheet_files.decoding import require_values
from campaign.sheet_files.drafts import LIST, Briefing, Extra, Kept, Mark, Place, Unread
from campaign.sheet_files.notation import is_prose, read_list_line, shelter_escaped
from campaign.sheet_files.readers.amounts import amount_of
from campaign.sheet_files.statements import Statements
from campaign.sheet_files.vocabulary import Vocabulary
from campaign.sheet_files.words import GM_LIST, OTHER
from campaign.sheet_files.words import LIST as LIST_WORD
from campaign.sheets.values import LONG_TEXTS
from campaign.text.secrets import is_secret_title

_EXCERPT = 200
_OTHER_TITLES = {spelling: key for key, word in words.LISTS.items() for spelling in word.spellings}
_ROWS = re.compile(r"(?<!\\)\n")
_COMMAS = re.compile(r"[\n;]|, (?![^()]{0,200}\))")


class Title(NamedTuple):
    heading: str
    gm_only: bool = False
    # It says "(list)", as an export does.
    is_marked: bool = False


class Leftovers:
    def __init__(self, vocabulary: Vocabulary, briefing: Briefing) -> None:
        self._fold = cache(fold)
        self._is_secret = cache(is_secret_title)
        self.title = cache(self._title)
        self._heading = vocabulary.heading
        self.titles: list[str] = []
        self._moves = {fold(label): destination for label, destination in briefing.moves.items()}
        self.extras: dict[str, Extra] = {}
        # Each with whether it goes nowhere.
        self._aside: list[tuple[Place, str, bool]] = []

    def _title(self, text: str) -> Title | None:
        name, _, mark = text.strip().removesuffix(")").rpartition("(")
        if (name := name.strip()) and fold(mark) in LIST_WORD.spellings | GM_LIST.spellings:
            self.titles.append(name)
            return Title(self._heading(name) or name, fold(mark) in GM_LIST.spellings, is_marked=True)
        key = self._heading(text) or _OTHER_TITLES.get(fold(text))
        return Title(key) if key else None

    def note(self, where: Place, text: str, *, lost: bool) -> None:
        self._aside.append((where, text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…", lost))
        require_values(len(self._aside))

    def marks(self) -> list[Mark]:
        return [Mark(where, "missed" if lost else "kept", (text,)) for where, text, lost in self._aside]

    def listed(self) -> tuple[Unread, ...]:
        require_values(len(self._aside))  # A lenient reading takes the refusal of `note` for a doubt, and goes on.
        worded = cache(str)
        return tuple(Unread(worded(where), text, lost) for where, text, lost in self._aside)

    def sort(self, sheet: Statements, label: str, text: str, where: Place) -> bool:
        """File a value whose label means nothing here. True if it might be a trait's."""
        said, secret = f"{label} {text}".strip(), self._is_secret(label)
        if (title := self.title(label)) and (title.is_marked or not amount_of(text)):
            # A cell typed by hand has commas between its lines.
            rows = shelter_escaped(text)
            for row in (_ROWS if title.is_marked or ":" in rows else _COMMAS).split(rows):
                if row.strip():
                    line = Kept(title.heading, *read_list_line(row), title.gm_only)
                    self.keep(sheet, line, where, expected=title.is_marked)
        elif not label:
            self.describe(sheet, text, where)
        elif amount := amount_of(text):
            whole = amount.out_of is None
            line = Kept(str(OTHER), label, amount.number if whole else None, amount.note if whole else text, secret)
            self.keep(sheet, line, where, said)
            return len(label) <= limits.NAME
        elif is_prose(text) and not secret and self._fold(label) not in words.IDENTITY_LABELS:
            self.note(
                where,
                said,
                lost=not self._send(sheet, _fitted(Kept("", label, None, text)), f"{label}: {text}", "gm_notes"),
            )
        else:
            heading = words.IDENTITY if len(text) <= limits.NAME else str(OTHER)
            self.keep(sheet, Kept(heading, label, None, text, secret), where, said)
        return False

    def keep(self, sheet: Statements, line: Kept, where: Place, said: str = "", *, expected: bool = False) -> None:
        """What an export marks as a list is `expected`: it was never a candidate for a trait."""
        title = None if expected else self.title(line.heading)
        title = title or Title(line.heading)
        line = _fitted(line._replace(heading=title.heading, gm_only=line.gm_only or title.gm_only))
        text = str(line)
        kept = self._send(sheet, line, text, LIST + line.heading)
        if not (kept and (expected or title.is_marked)):
            self.note(where, said or text, lost=not kept)

    def describe(self, sheet: Statements, text: str, where: Place, field: str = "description") -> None:
        if text := text.strip():
            kept = self._send(sheet, _fitted(Kept("", text)), text, field)
            self.note(where, text, lost=not kept)

    def _send(self, sheet: Statements, line: Kept, text: str, usual: str) -> bool:
        label = self._fold(line.name)
        if not label:
            return False
        self.extras.setdefault(label, Extra(line.name, text[:_EXCERPT], usual))
        destination = self._moves.get(label, usual)
        if destination in LONG_TEXTS:
            return sheet.add_prose(destination, text)
        # A sheet has as much room again for the GM's own lines.
        if not destination.startswith(LIST) or len(line.note) > limits.NOTES or len(sheet.lines) >= 2 * limits.LINES:
            return False
        sheet.lines.append(line._replace(heading=destination.removeprefix(LIST)))
        return True


def _fitted(line: Kept) -> Kept:
    """A name or a number that a line cannot hold goes whole into its note."""
    name, number, note = " ".join(line.name.split()), line.number, line.note.strip()
    if not name:
        name, note = " ".join(note.split()), ""
    if number is not None and not 0 <= number <= limits.LINE_NUMBER:
        number, note = None, f"{number} {note}".strip()
    if len(name) > limits.NAME:
        name, note = f"{name[: limits.NAME - 1]}…", f"{line.name.strip() or name}\n{note}".strip()
    return line._replace(name=name, number=number, note=note)
