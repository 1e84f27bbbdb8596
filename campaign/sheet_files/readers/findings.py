"""What a reading finds beside the sheets' values: guesses, remarks, and where all that is no trait goes."""

from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal
from campaign.sheet_files.decoding import require
from campaign.sheet_files.drafts import LIST, Briefing, Doubt, Extra, Kept, Mark, Place, Unread
from campaign.sheet_files.notation import release
from campaign.sheets.values import LONG_TEXTS

_EXCERPT = 200


class Said(NamedTuple):
    """A value as the file wrote it, or as the GM corrected it in the box of this `key`."""

    meaning: str
    label: str
    text: str
    where: Place
    fault: Refusal | None = None
    key: str = ""


@dataclass
class Gathered:
    """This is all that a file says of one character, before its values are checked."""

    where: Place
    # A title, a tab or a `Type` says so. It gives way to a label such as `NPC`.
    is_player: bool | None = None
    inherits_side: bool = True
    said: list[Said] = field(default_factory=list)
    lines: list[Kept] = field(default_factory=list)
    prose: dict[str, list[str]] = field(default_factory=dict)
    room: dict[str, int] = field(default_factory=lambda: dict.fromkeys(LONG_TEXTS, limits.NOTES))
    rotes: dict[str, dict[str, int]] = field(default_factory=dict)


def key_of(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:16]


class Findings:
    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self._fold = cache(fold)
        self._moves = {fold(label): destination for label, destination in briefing.moves.items()}
        self.extras: dict[str, Extra] = {}
        self.unknown: dict[str, str] = {}
        self.remarks: dict[str, None] = {}
        self.titles: dict[str, None] = {}
        self.guesses: dict[str, Doubt] = {}
        # By name, the dice of the weapons that the campaign lacks.
        self.weapons: dict[str, str] = {}
        self.marks: list[Mark] = []
        # Each has its place, its words and whether it goes nowhere.
        self._aside: list[tuple[Place, str, bool]] = []

    def guess(self, character: str, said: Said, why: str, *, is_read: bool = True, key: str = "") -> str:
        """Return the text to read: the GM's answer, or else the guess. An empty one is not read.

        Guesses with the same `key` share one box.
        """
        key, text = key_of(key or said), release(said.text)
        chosen = self.briefing.corrections.get(key, text if is_read else "")
        chosen = chosen or (text if said.meaning == "name" else "")
        self.guesses[key] = Doubt(key, character, release(said.label), text, why, chosen, settled=bool(chosen))
        words = {"name": (text,), "label": (said.label,)}.get(said.meaning, (said.label, text))
        self.marks.append(Mark(said.where, "guessed", words))
        return chosen

    def note(self, where: Place, text: str, *, lost: bool = True) -> None:
        text = release(text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…")
        self._aside.append((where, text, lost))
        self.marks.append(Mark(where, "missed" if lost else "kept", (text,)))
        require("SHEET_FILE_VALUES", len(self._aside))

    def set_aside(self) -> tuple[Unread, ...]:
        worded = cache(str)
        return tuple(Unread(worded(where), text, lost) for where, text, lost in self._aside)

    def keep(self, sheet: Gathered, line: Kept, where: Place, said: str = "", *, is_expected: bool = False) -> None:
        """Keep a line in its list or its long text, or wherever the GM has moved it. `said` is how it was written."""
        is_prose = line.heading in LONG_TEXTS
        usual, line = line.heading if is_prose else LIST + line.heading, _fitted(line)
        text = release(said).replace("\t", " ") if is_prose else str(line)
        if not (label := self._fold(line.name)):
            return
        self.extras.setdefault(label, Extra(line.name, text[:_EXCERPT], usual))
        destination = self._moves.get(label, usual)
        if destination in LONG_TEXTS and (kept := len(text) < sheet.room[destination]):
            sheet.room[destination] -= len(text) + 1
            sheet.prose.setdefault(destination, []).append(text)
        # A sheet has as much room again for the GM's own lines.
        elif (
            kept := destination.startswith(LIST)
            and len(line.note) <= limits.NOTES
            and len(sheet.lines) < 2 * limits.LINES
        ):
            sheet.lines.append(line._replace(heading=destination.removeprefix(LIST)))
        if not (kept and is_expected):
            self.note(where, said or text, lost=not kept)


def _fitted(line: Kept) -> Kept:
    """A name or a number that a line cannot hold goes whole into its note."""
    whole, number, note = release(line.name).strip(), line.number, release(line.note).replace("\t", " ").strip()
    name = " ".join(whole.split())
    if not name:
        name, note = " ".join(note.split()), ""
    if number is not None and not 0 <= number <= limits.LINE_NUMBER:
        number, note = None, f"{number} {note}".strip()
    if len(name) > limits.NAME:
        name, note = f"{name[: limits.NAME - 1]}…", f"{whole or name}\n{note}".strip()
    return line._replace(name=name, number=number, note=note)
