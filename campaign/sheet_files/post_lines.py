"""One line of a forum post: its markup taken off, then cut into labels and values."""

import html
import re
from collections.abc import Callable, Iterator

from campaign.names import fold
from campaign.sheet_files import words
from campaign.sheet_files.amounts import DOTS, amount_of
from campaign.sheet_files.escapes import release, shelter, shelter_escaped

_TAG_NAMES = (
    "b|i|u|s|em|strong|color|colour|size|font|center|centre|left|right|justify|align|quote|code|spoiler|hide|list|ul|ol"
    r"|li|url|img|table|tr|td|th|h[1-6r]|indent|div|span|p|br|\*"
)
_CELL_END = re.compile(r"\[/t[dh]\]|</t[dh]>", re.IGNORECASE)
_TAG = re.compile(rf"[\[<]/?(?:{_TAG_NAMES})(?:[= ][^\[\]<>]{{0,200}})?/?[\]>]", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)([^\s*_`](?:[^*_`]{0,200}[^\s*_`])?)\1(?![*_])")
_BULLET = re.compile(r"\A(?:[-–—+*•●·>#=|]+ ?|\d{1,2}[.)] )+")
_PARENTHESES = re.compile(r"(?<=\()[^()]*(?=\))")
_SEPARATOR = re.compile(r"[|;\t]|(?<!\d),|,(?!\d)|(?<=[\d●○)]) [•·/–—-] (?=[^\W\d])")
_NUMBER = r"[-+−]?\d+(?:[.,]\d+)*"
_VALUE = re.compile(
    rf"(?:(?:\d\d? ?)?(?:{DOTS})(?: \d\d?(?!\d))?|{_NUMBER}(?: ?(?:/|sur|of) ?{_NUMBER})*)(?!\w)(?: ?\([^()]*\))?"
)
_AROUND_LABEL = " :=.…·–—-_/"


def bare(line: str) -> str:
    """Escaped characters come back sheltered."""
    text = html.unescape(_TAG.sub("", _CELL_END.sub("|", shelter_escaped(line))))
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)).replace("\ufe0f", "")
    return _BULLET.sub("", re.sub(r"[^\S\t]+", " ", text).strip()).strip()


def is_heading(text: str) -> bool:
    return fold(text.strip(_AROUND_LABEL + "#|")) in words.HEADINGS


def segments(text: str) -> Iterator[str]:
    """A value alone in its cell stays with the label before it."""
    pending = ""
    for piece in map(str.strip, _SEPARATOR.split(_PARENTHESES.sub(lambda inside: shelter(inside[0]), text))):
        if pending and _VALUE.fullmatch(piece):
            piece = f"{pending} {piece}"  # noqa: PLW2901
        elif pending and piece:
            yield pending
        pending = piece or pending
    if pending:
        yield pending


def pairs(segment: str, meaning: Callable[[str], str | None]) -> list[tuple[str, str]]:
    """Nothing unless the whole segment is labels and values: a sentence with a number in it is not a rating."""
    label, _, value = segment.partition(":")
    if amount_of(value := release(value.strip())):
        pair = _pair(label.strip(), value, meaning)
        if meaning(pair[0]) is not None:
            return [pair]
    found, end = [], 0
    for match in _VALUE.finditer(segment):
        label = segment[end : match.start()].strip(_AROUND_LABEL)
        heading, _, rest = label.partition(":")
        label = rest.strip() if rest and is_heading(heading) else label
        if not any(map(str.isalpha, label)):
            return []
        found.append(_pair(label, release(match[0]), meaning))
        end = match.end()
    return [] if segment[end:].strip(" .") else found


def _pair(label: str, value: str, meaning: Callable[[str], str | None]) -> tuple[str, str]:
    """A speciality written after the label moves after the value."""
    if label.endswith(")") and meaning(release(label)) is None and not value.endswith(")"):
        name, _, speciality = label.rpartition("(")
        if name.strip():
            return release(name.strip()), f"{value} ({release(speciality)}"
    return release(label), value
