"""One line of a forum post: its markup taken off, then cut into labels and values."""

import html
import re
from collections.abc import Callable, Iterator

from campaign import limits
from campaign.names import fold
from campaign.sheet_files import words
from campaign.sheet_files.notation import release, shelter, shelter_escaped
from campaign.sheet_files.readers.amounts import DOTS, EMPTY, FULL, MEASURE, amount_of
from campaign.text.secrets import is_secret_mark, is_secret_title

_TAG_NAMES = (
    "b|i|u|s|em|strong|color|colour|size|font|center|centre|left|right|justify|align|quote|code|spoiler|hide|list|ul|ol"
    r"|li|url|img|table|tr|td|th|h[1-6r]|indent|div|span|p|br|\*"
)
_CELL_END = re.compile(r"\[/t[dh]\]|</t[dh]>", re.IGNORECASE)
_TAG = re.compile(rf"[\[<]/?(?:{_TAG_NAMES})(?:[= ][^\[\]<>]{{0,200}})?/?[\]>]", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)([^\s*_`](?:[^*_`]{0,200}[^\s*_`])?)\1(?![*_])")
_BULLET = re.compile(r"\A(?:[-–—+*•●·>#=|]+ ?|\d{1,2}[.)] )+")
_PARENTHESES = re.compile(r"(?<=\()[^()]*(?=\))|(?<=[\d●○] \[)[^\[\]]*(?=\])")
_SEPARATOR = re.compile(rf"[|;\t]|(?:(?<!\d),|,(?!\d))(?!{MEASURE})|(?<=[\d●○)]) [•·/–—-] (?=[^\W\d])")
_NUMBER = r"[-+−]?\d+(?:[.,]\d+)*"
_VALUE = re.compile(
    rf"(?:(?:\d\d? ?)?(?:{DOTS})(?: \d\d?(?!\d))?|{_NUMBER}(?: ?(?:/|sur|of) ?{_NUMBER})*)(?!\w)"
    r"(?: ?\([^()]*\)| \[[^\[\]]*\])?"
)
_COLUMN = re.compile(r"(?<=[^\s:\]*]) {2,}+(?=[\[*]{0,3}[^\W\d][^:\s]{0,20}(?: [^:\s]{1,20})? ?:)")
_FIGURE = re.compile(rf"[\d?{FULL}{EMPTY}]| [oO]+$")
_BEFORE_NOTE = re.compile(r":(?!//)| [-–—] ")
_ENTRY = re.compile(rf"(?P<name>.+?)(?: (?P<figure>\d{{1,6}}|{DOTS}))?(?P<aside> \([^()]*\))?")
_ASIDE = re.compile(r"(.+) \(([^()]*)\)")
# The figure that follows is part of it, as in `1d4` or `Player: Kaelis69`.
_UNFINISHED = re.compile(r"(?:\b\d+[dD]|: ?[^\W\d]{2,})$")
_COST = re.compile(r"(\d{1,3})(?: ?(?:pts?|points?)\.?)?")
_LONGEST_RATINGS = 2000
_AROUND_LABEL = " :=.…·–—-_/"


def bare(line: str) -> str:
    """Escaped characters come back sheltered."""
    return _BULLET.sub("", unmarked(line)).strip()


def unmarked(line: str) -> str:
    text = html.unescape(_TAG.sub("", _CELL_END.sub("|", shelter_escaped(line))))
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)).replace("\ufe0f", "")
    return re.sub(r"[^\S\t]+", " ", text).strip()


def columns(line: str) -> str:
    """Spaces that line up `Nature: Sage    Essence: Dynamic` become a tab."""
    return _COLUMN.sub("\t", line)


def cut(text: str, meaning: Callable[[str], str | None]) -> list[tuple[str, list[tuple[str, str]]]]:
    if len(text) > _LONGEST_RATINGS:
        return [(text, [])]
    return [(segment, pairs(segment, meaning)) for segment in segments(text)]


def starts_with_value(text: str) -> bool:
    return bool(_VALUE.match(text))


def before_figure(text: str) -> str:
    """`Wits` in `Wits 4 on moonless nights`, in `Wits ?`, or in `Wits ooo`, which may be full dots or empty."""
    return release(_FIGURE.split(text, maxsplit=1)[0].strip(_AROUND_LABEL))


def number_in(value: str) -> tuple[int | None, str]:
    """The number and the note of a list's line. A value that no line can hold is all note."""
    amount = amount_of(value)
    if amount and amount.out_of is None and 0 <= amount.number <= limits.LINE_NUMBER:
        return amount.number, amount.note
    return None, value


def entry(text: str) -> tuple[str, int | None, str]:
    """The name, number and note in `Allies 2: a nurse`, `Allies: ●● (a nurse)` or `Allies (2 pts) - a nurse`."""
    name, *rest = _BEFORE_NOTE.split(_PARENTHESES.sub(lambda inside: shelter(inside[0]), text), maxsplit=1)
    name, note = name.strip(), "".join(rest).strip()
    number, note = number_in(release(note)) if note else (None, "")
    if len(name) <= 2 * limits.NAME and (found := _ENTRY.fullmatch(name)):
        if number is None and found["figure"] and (number := number_in(found["figure"])[0]) is not None:
            name = found["name"] + (found["aside"] or "")
        if not note and (aside := _ASIDE.fullmatch(name)):
            name, note = aside[1], release(aside[2])
        if number is None and (cost := _COST.fullmatch(note)):
            number, note = int(cost[1]), ""
        elif number is None and (aside := _ASIDE.fullmatch(name)) and (cost := _COST.fullmatch(release(aside[2]))):
            name, number = aside[1], int(cost[1])
    return release(name.strip()), number, note


def is_marked_secret(name: str, note: str) -> bool:
    """As in `Cursed (GM only)`, or with `gm_only: true` or `Secret: he knows` among its notes."""
    rows = [row.partition(":") for row in note.split("\n")]
    labels = [label for label, _, value in rows if value and fold(value) not in words.NO.spellings]
    marks = [mark for mark in (*_PARENTHESES.findall(f"{name} {note}"), *note.split("\n")) if is_secret_mark(mark)]
    return bool(marks) or any(map(is_secret_title, [*labels, name if note else ""]))


def is_story(text: str) -> bool:
    return len(text) > limits.NAME and ":" not in text and text.endswith((".", "…", "!", "?"))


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
    found, end = list[tuple[str, str]](), 0
    for match in _VALUE.finditer(segment):
        label = segment[end : match.start()].strip(_AROUND_LABEL)
        heading, _, rest = label.partition(":")
        label = rest.strip() if rest and is_heading(heading) else label
        # “1 or 2” is a doubt, not a second rating.
        if not any(map(str.isalpha, label)) or (found and fold(label) in words.OR.spellings):
            return []
        if _UNFINISHED.search(segment[end : match.start()]) and meaning(label) is None:
            return []
        # Among dots, `Drive Athletics ●●` leaves Drive blank.
        if match[0][0] in FULL + EMPTY and meaning(label) is None and _are_traits(label, meaning):
            two = " ".join(label.split()[-2:])
            label = two if meaning(two) else label.split()[-1]
        found.append(_pair(label, release(match[0]), meaning))
        end = match.end()
    rest = segment[end:].strip(" .")
    return [] if rest and not _are_traits(rest, meaning) else found


def _are_traits(text: str, meaning: Callable[[str], str | None]) -> bool:
    """Whether most of its words are names of traits."""
    known = [(meaning(word) or "").startswith("value.") for word in text.split()]
    return 2 * sum(known) > len(known)


def _pair(label: str, value: str, meaning: Callable[[str], str | None]) -> tuple[str, str]:
    """A speciality written after the label moves after the value."""
    if label.endswith(")") and meaning(release(label)) is None and not value.endswith(")"):
        name, _, speciality = label.rpartition("(")
        if name.strip():
            return release(name.strip()), f"{value} ({release(speciality)}"
    return release(label), value
