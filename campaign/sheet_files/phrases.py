"""The parts of a sheet that both exports write alike."""

import re

from campaign import limits
from campaign.sheet_files import words
from campaign.sheet_files.escapes import MARKUP, SEPARATORS, escape, release, shelter_escaped
from campaign.sheets.sheet import Sheet

_NUMBERED = re.compile(r"(.*) ([0-9]{1,9})")


def answer(switch: bool) -> str:
    return str(words.YES if switch else words.NO)


def one_line(text: str) -> str:
    return " ".join(text.split())


def gear_list(sheet: Sheet) -> str:
    entries = []
    for gear, readied in sheet.items:
        state = f" ({words.IN_HAND if gear.is_weapon else words.WORN})" if readied else ""
        entries.append(escape(one_line(gear.name), SEPARATORS) + state)
    return ", ".join(entries)


def list_line(name: str, number: int | None, note: str) -> str:
    """`Name 3: note`. As in Markdown, a backslash at the end of a line carries the note on to the next."""
    text = escape(one_line(name), MARKUP + ":")
    if number is not None:
        text += f" {number}"
    elif numbered := _NUMBERED.fullmatch(text):
        text = f"{numbered[1]}\\ {numbered[2]}"
    return f"{text}: " + escape(note.strip(), MARKUP + "\n") if note.strip() else text


def read_list_line(text: str) -> tuple[str, int | None, str]:
    """The reverse of `list_line`."""
    name, _, note = shelter_escaped(text).partition(":")
    numbered = _NUMBERED.fullmatch(name := name.strip())
    note = release(note.replace("\\\n", "\n").strip())
    return (release(numbered[1]), int(numbered[2]), note) if numbered else (release(name), None, note)


def is_prose(text: str) -> bool:
    """A sentence or more, rather than a few words."""
    return len(text) > limits.NAME or (text.count(" ") > 1 and text.rstrip('"”» ').endswith((".", "…", "!", "?")))
