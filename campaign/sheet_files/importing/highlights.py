"""The source of an import as the preview shows it, with what became of each part."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from campaign.sheet_files.drafts import Cell, FileReading, Mark, Place

_MOST_LETTERS = 100_000


class Highlighted(NamedTuple):
    # A row holds the cells of a table or one line of text, and each of those holds runs of text with their fate.
    rows: list[list[list[tuple[str, str]]]]
    is_cut_short: bool


def highlighted(reading: FileReading) -> Highlighted:
    marks: defaultdict[Place, list[Mark]] = defaultdict(list)
    # A guess that is read has two marks, and the last one gives the colour.
    for mark in sorted(reading.marks, key=lambda mark: mark.fate == "guessed"):
        marks[mark.where].append(mark)
    rows, letters = list[list[list[tuple[str, str]]]](), 0
    for row in reading.source:
        # Each cell costs some markup, however short it is.
        letters += sum(len(text) + 20 for text, _ in row)
        if letters > _MOST_LETTERS:
            return Highlighted(rows, is_cut_short=True)
        rows.append([list(_runs(text, marks[where] or _in_row(text, where, marks))) for text, where in row])
    return Highlighted(rows, is_cut_short=False)


def _in_row(text: str, where: Place, marks: defaultdict[Place, list[Mark]]) -> list[Mark]:
    """A row that is read as a whole has the marks of its cells."""
    whole = marks[where._replace(column=0)] if isinstance(where, Cell) else []
    return [mark for mark in whole if any(text in words for words in mark.words)]


def _runs(text: str, marks: list[Mark]) -> Iterator[tuple[str, str]]:
    """Words that are not found as they were read, because of markup for instance, colour what is left of the text."""
    fates, rest = [""] * len(text), ""
    for _, fate, words in marks:
        label = max(text.find(words[0]), 0)
        start = text.find(words[-1], label + len(words[0]) if len(words) > 1 and words[0] in text else 0)
        if start < 0:
            rest = rest if rest == "missed" else fate
            continue
        end, start = start + len(words[-1]), label if words[0] in text else start
        fates[start:end] = [fate] * (end - start)
    for fate, run in groupby(zip(text, fates, strict=True), lambda letter: letter[1] or rest):
        yield "".join(letter for letter, _ in run), fate
