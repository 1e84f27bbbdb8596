"""The source of an import as the preview shows it, with what became of each part."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from campaign.sheet_files.drafts import FileReading, Mark, Place

_MOST_LETTERS = 100_000


class Highlighted(NamedTuple):
    # A row holds the cells of a table or one line of text, and each of those holds runs of text with their fate.
    rows: list[list[list[tuple[str, str]]]]
    is_cut_short: bool


def highlighted(reading: FileReading) -> Highlighted:
    marks: defaultdict[Place, list[Mark]] = defaultdict(list)
    for mark in reading.marks:
        marks[mark.where].append(mark)
    rows, letters = list[list[list[tuple[str, str]]]](), 0
    for row in reading.source:
        # Each cell costs some markup, however short it is.
        letters += sum(len(text) + 20 for text, _ in row)
        if letters > _MOST_LETTERS:
            return Highlighted(rows, is_cut_short=True)
        rows.append([list(_runs(text, marks[where])) for text, where in row])
    return Highlighted(rows, is_cut_short=False)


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
