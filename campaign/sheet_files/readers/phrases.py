"""A line of free text, cut into labels and values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from campaign import limits
from campaign.names import fold
from campaign.sheet_files import words
from campaign.sheet_files.notation import is_prose, release, shelter
from campaign.sheet_files.readers.amounts import DOTS, EMPTY, FULL, amount_of
from campaign.sheet_files.readers.lexicon import Lexicon
from campaign.text.secrets import is_secret_mark, is_secret_title

# After a comma, this belongs to the item before it, as in `Rope, 50 ft`.
_MEASURE = r" ?\d+ ?(?:[ckm]?[mgl]|ft|feet|foot|lbs?|yards|met[er]{2}s|mètres|pieds|['′])(?!\w)\.? *(?:[,;|(]|$)"
_BRACKETED = re.compile(r"(?<=\()[^()]*(?=\))|(?<=[\d●○] \[)[^\[\]]*(?=\])")
_SEPARATOR = re.compile(
    rf"[|;\t\n│║]|(?:(?<!\d),|,(?!\d))(?!{_MEASURE})"
    r"|(?<=[\d●○)])(?: [•·/] (?=\D)|\. (?=[A-Z]\w+ \d)| [–—-] (?=[^\d:,]+\d))"
)
_LABEL = r"(?=[^\W\d][^:|\t;,.()\d]{0,30}:(?!//))"
_WIDE_GAP = re.compile(rf"(?<=[^:\s]) *+[|\t│║][|\t ]*+{_LABEL}")
_ANY_GAP = re.compile(rf"(?<=[^:\s])(?: *+[|\t│║;,][|\t ]*+| [/•·—–] |(?<=[\d)●○])\.? ){_LABEL}")
_LABELLED = re.compile(r"([^:=|\t;,]{1,80}?)[ \t]*[:=](?!//)(.*)", re.DOTALL)
_NUMBER = r"[-+−]?\d+(?:[.,]\d+)*"
_VALUE = re.compile(
    rf"(?:(?:\d\d? ?)?(?:{DOTS})(?: \d\d?(?:/\d\d?)?(?!\d))?|{_NUMBER}(?: ?(?:/|sur|of) ?{_NUMBER})*)(?!\w)"
    rf"(?: ?\([^()]*\)| \[[^\[\]]*\])?|[(\[](?:{DOTS}|\d\d?)[)\]](?! ?:? ?[\d{FULL}{EMPTY}])"
)
_HESITANT = re.compile(
    rf"[\d?~{FULL}{EMPTY}]|\[[x ]\]|[\u2190-\u2bff\U0001f300-\U0001faff]{{2}}|"
    r"(?:o+|zero|one|two|three|four|five|un|deux|trois|quatre|cinq|tbd)$",
    re.IGNORECASE,
)
_BEFORE_NOTE = re.compile(r":(?!//)|\t| [-–—] ")
_ENTRY = re.compile(
    rf"(?P<name>.+?)(?:(?: |(?<=[a-z]{{4}})(?=\d$))(?P<figure>\d{{1,6}}|{DOTS}))?(?P<aside> \([^()]*\))?"
)
_ASIDE = re.compile(r"(.+) \(([^()]*)\)")
_COST = re.compile(r"(\d{1,3})(?: ?(?:pts?|points?)\.?)?")
# The figure that follows is part of it, as in `1d4` or `Kaelis69`.
_UNFINISHED = re.compile(r"(?:\b\d+[dD]|: ?[^\W\d]{2,})$")
_LONGEST_CUT = 2000
_AROUND_LABEL = " \t:=.…·–—-_/"


class Phrase(NamedTuple):
    """Without a label, the text is only words."""

    label: str
    text: str
    note: str = ""


def fields(line: str) -> list[Phrase]:
    """Cut `Nature: Sage | Essence: Dynamic` in two. A comma parts only what starts with a label and is no sentence."""
    if len(line) > _LONGEST_CUT:
        return [_field(line)]
    line = _sheltered(line)
    first = _field(line)
    is_nested = amount_of(_field(next(segments(first.text), "")).text) and _field(first.text).label
    is_open = first.label and not is_nested and not is_marked_secret(line, line.replace(" / ", "\n"))
    is_sentence = is_prose(first.text) and not _VALUE.search(first.text.partition(":")[0][:40])
    return [_field(part) for part in (_ANY_GAP if is_open and not is_sentence else _WIDE_GAP).split(line)]


def _field(text: str) -> Phrase:
    found = _LABELLED.fullmatch(text)
    if found and found[1].count(" ") < 6 and not _VALUE.search(found[1].partition("(")[0].strip(" 0123456789")[:-1]):
        return Phrase(found[1].strip(), found[2].strip(" \t|"))
    return Phrase("", text.strip())


def _sheltered(text: str) -> str:
    return _BRACKETED.sub(lambda inside: re.sub(r"[^\w ]", lambda sign: shelter(sign[0]), inside[0]), text)


def segments(text: str) -> Iterator[str]:
    """A value that is alone in its cell stays with the label before it."""
    pending = ""
    for piece in filter(None, map(str.strip, _SEPARATOR.split(_sheltered(text)))):
        if pending and (_VALUE.fullmatch(piece) or piece[0] in "(?"):
            pending += f" {piece}"
        else:
            yield from [pending] if pending else ()
            pending = piece
    yield from [pending] if pending else ()


def cut(text: str, lexicon: Lexicon) -> list[Phrase]:
    if len(text) > _LONGEST_CUT:
        return [Phrase("", text)]
    return [each for part in segments(text) for each in _pairs(part, lexicon) or [_unclear(part, lexicon)]]


def ratings_in(line: str, lexicon: Lexicon) -> list[str]:
    """Return the labels of the traits that a line rates."""
    phrases = (each for field in fields(line) for each in (field, *cut(field.text, lexicon)))
    return [label for label, text, _ in phrases if lexicon.is_rating(label) and amount_of(text)]


def _pairs(segment: str, lexicon: Lexicon) -> list[Phrase]:
    """Return nothing unless the whole segment is labels and values: a sentence with a number in it is no rating."""
    label, _, value = map(str.strip, segment.partition(":"))
    if lexicon.is_rating(label) and amount_of(value):
        return [Phrase(label, value)]
    found, end = list[Phrase](), 0
    for match in _VALUE.finditer(segment):
        label = segment[end : match.start()].strip(_AROUND_LABEL)
        if not any(map(str.isalpha, label)):
            is_reversed = not label and not found and lexicon.is_rating(rest := segment[match.end() :].strip())
            return [Phrase(rest, match[0])] if is_reversed and lexicon.kind(lexicon.meaning(rest)) else []
        if (found and fold(label) in words.OR.spellings) or _UNFINISHED.search(segment[end : match.start()]):
            return []
        found.append(rated(_after_blanks(label, lexicon), match[0], lexicon))
        end = match.end()
    rest = segment[end:].strip(" .")
    return found if not rest or _are_blanks(rest, lexicon) else []


def _after_blanks(label: str, lexicon: Lexicon) -> str:
    """`Drive Athletics ●●` leaves Drive blank, and in `Physical Strength 2` the first word is a title."""
    parts = label.split()
    for count in () if lexicon.meaning(label) is not None else range(min(len(parts) - 1, 3), 0, -1):
        before, last = " ".join(parts[:-count]), " ".join(parts[-count:])
        is_blank = _are_blanks(before, lexicon) or lexicon.key(before) in words.HEADINGS
        if is_blank and last[0].isupper() and lexicon.is_rating(last):
            return last
    return label


def _are_blanks(text: str, lexicon: Lexicon) -> bool:
    known = [bool(lexicon.kind(lexicon.meaning(word))) and len(word) > 2 for word in text.split()]
    return 2 * sum(known) >= len(known) > 0 and text[0].isupper()


def rated(label: str, value: str, lexicon: Lexicon) -> Phrase:
    """A speciality that is written after the label moves after the value."""
    name, bracket, aside = label.partition("(")
    if bracket and lexicon.meaning(label) is None and lexicon.is_rating(name) and amount_of(f"{value} ({aside}"):
        return Phrase(name.strip(), f"{value} ({aside}")
    return Phrase(label, value)


def _unclear(segment: str, lexicon: Lexicon) -> Phrase:
    """Find the trait in `Wits 2 or 3`, `Wits ??` or `Wits 3 - quick`, so that it is not passed over."""
    for gap in list(re.finditer(r"[ :=.]+", segment[:60]))[2::-1]:
        label, rest = segment[: gap.start()], segment[gap.end() :].lstrip("–—- ")
        is_word = lexicon.vocabulary.abbreviated(label) and rest.count(" ") > 2
        if lexicon.is_rating(label) and (_HESITANT.match(rest) or ":" in gap[0]) and not is_word:
            return noted(label, rest)
    return Phrase("", segment)


def noted(label: str, text: str) -> Phrase:
    value, *note = _BEFORE_NOTE.split(text, maxsplit=1)
    is_noted = note and amount_of(value.strip()) and note[0].strip()[:1].isalpha()
    return Phrase(label, value.strip(), note[0].strip()) if is_noted else Phrase(label, text)


def is_figured(text: str) -> bool:
    """Say whether it is meant as a rating, be it an unclear one."""
    return bool(_HESITANT.match(text) or _VALUE.match(text) or amount_of(text))


def is_value(text: str) -> bool:
    return bool(_VALUE.fullmatch(text))


def entry(text: str) -> tuple[str, int | None, str]:
    """Return the name, number and note in `Allies 2: a nurse`, `Allies: ●● (a nurse)` or `Allies (2 pts) - a nurse`."""
    name, *rest = _BEFORE_NOTE.split(_sheltered(text), maxsplit=1)
    name, (_, value, more) = name.strip(), noted("", "".join(rest).strip())
    amount = amount_of(value)
    if amount and amount.out_of is None and 0 <= amount.number <= limits.LINE_NUMBER:
        return name, amount.number, "\n".join(filter(None, (amount.note, more)))
    number, note = None, "".join(rest).strip()
    if len(name) <= 2 * limits.NAME and (found := _ENTRY.fullmatch(name)):
        if found["figure"] and (amount := amount_of(found["figure"])):
            name, number = found["name"] + (found["aside"] or ""), amount.number
        aside = _ASIDE.fullmatch(name)
        figure = aside and number is None and amount_of(cost[1] if (cost := _COST.fullmatch(aside[2])) else aside[2])
        if aside and figure and figure.number >= 0:
            name, number = aside[1], figure.number
        elif aside and not note:
            name, note = aside.groups()
    return name, number, note


def is_marked_secret(name: str, note: str) -> bool:
    """Look for `Cursed (GM only)`, or for `gm_only: true` or `Secret: he knows` among the notes."""
    rows = [row.partition(":") for row in release(note).split("\n")]
    labels = [label for label, _, value in rows if value and fold(value) not in words.NO.spellings]
    marks = (*_BRACKETED.findall(f"{name} {note}"), *note.split("\n"))
    return any(map(is_secret_mark, marks)) or any(map(is_secret_title, [*labels, name if note else ""]))
