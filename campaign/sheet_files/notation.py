"""What exports write and imports read back: lines of lists, and escapes that keep a user's text from being markup."""

import re

from campaign import limits
from campaign.models import Heading
from campaign.sheet_files import words
from campaign.sheet_files.decoding import plain
from campaign.sheets.sheet import Sheet

_NUMBERED = re.compile(r"(.*) ([0-9]{1,9})")
_FORMULA = re.compile(r"'*[=+\-@]")
_ESCAPED = re.compile(r"\\([ !-/:-@\[-`{-~])")
# While a line is cut up, its literal characters wait in a private plane of Unicode, where no pattern looks.
_SHELTER = {code: 0xF0000 + code for code in range(128)}
_RELEASE = {sheltered: code for code, sheltered in _SHELTER.items()}

# A forum would print a backslash. An invisible separator after the character does its work, and breaks a tag too.
_UNSEEN = "\u2063"
_TO_HIDE = re.compile(r"\\([ !-/:-@\[-`{-~\n])")
_HIDDEN = re.compile(rf"([ !-/:-@\[-`{{-~\n]){_UNSEEN}")
MARKUP = "[]*_<>|~`&"
SEPARATORS = MARKUP + ",;:()/"


def as_cell(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def escape(text: str, special: str) -> str:
    return "".join(f"\\{letter}" if letter in special or letter == "\\" else letter for letter in text)


def hide_escapes(text: str) -> str:
    return _TO_HIDE.sub(rf"\1{_UNSEEN}", text.replace(_UNSEEN, ""))


def show_escapes(text: str) -> str:
    return _HIDDEN.sub(r"\\\1", text)


def shelter_escaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: shelter(found[1]), text)


def shelter(text: str) -> str:
    return text.translate(_SHELTER)


def release(text: str) -> str:
    return text.translate(_RELEASE)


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
    """Say whether it is a sentence or more, rather than a few words."""
    return len(text) > limits.NAME or (text.count(" ") > 1 and text.rstrip('"”» ').endswith((".", "…", "!", "?")))


def marked(heading: Heading, *, gm_only: bool = False) -> str:
    return f"{one_line(plain(heading.name))} ({words.GM_LIST if gm_only else words.LIST})"
