"""A list as both exports write it and the import reads it: a title, then `Name 3: note` for each line."""

import re

from campaign.models import Heading, Line
from campaign.sheet_files.charsets import plain
from campaign.sheet_files.escapes import MARKUP, escape, release
from campaign.sheet_files.words import Word

# After a title, in brackets, these tell a list from a trait or a field of the same name.
LIST = Word("liste", "list")
GM_LIST = Word("liste du MJ", "GM's list")
OTHER = Word("Divers", "Other")

_BREAK = "//"
_NUMBERED = re.compile(r"(.*[^\\]) ([0-9]{1,6})")


def marked(heading: Heading, *, gm_only: bool = False) -> str:
    return f"{' '.join(plain(heading.name).split())} ({GM_LIST if gm_only else LIST})"


def written(line: Line) -> str:
    name = escape(" ".join(plain(line.name).split()), MARKUP + ":")
    # What starts like a bullet is not one, and the 101 of "Room 101" is not the line's number.
    name = re.sub(r"\A([0-9]*)([-+#=.)])", r"\1\\\2", name)
    if line.number is None:
        name = re.sub(r" (?=[0-9]+\Z)", r"\\ ", name)
    rows = [escape(row, MARKUP).split() for row in plain(line.note).strip().split("\n")]
    note = [word for row in rows for word in (_BREAK, *(r"\//" if word == _BREAK else word for word in row))][1:]
    return name + ("" if line.number is None else f" {line.number}") + (f": {' '.join(note)}" if note else "")


def parsed(text: str) -> tuple[str, int | None, str]:
    """Name, number and note. `text` has lost its bullet, and its escaped characters are sheltered."""
    name, _, note = map(str.strip, text.partition(":"))
    number = None
    if numbered := _NUMBERED.fullmatch(name):
        name, number = numbered[1], int(numbered[2])
    note = " ".join("\n" if word == _BREAK else word for word in note.split())
    return release(name.replace("\\ ", " ")), number, release(re.sub(" ?\n ?", "\n", note))
