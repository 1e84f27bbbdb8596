"""A run of entries is written out as text to paste elsewhere."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext

from campaign import limits
from campaign.journal.as_text import lines_of
from campaign.journal.notes import Chapter
from campaign.journal.readers import Reader
from campaign.journal_pages.markup import Markup
from campaign.models import Entry
from campaign.models.journal import EVERYONE

# These go from the best place to cut a long line to the worst, which still keeps a backslash with what it escapes.
_CUTS = (r".+[.!?] ", r".+ ", r"(?:\\.|[^\\])+")
_ROOM_FOR_LABELS = 50


class Excerpt(NamedTuple):
    text: str
    entries: int
    # This names the last entry that it holds to its end.
    last_key: str
    more_remains: bool
    # An entry that is too long for one message comes in pieces, numbered from 1.
    piece: int = 1
    pieces: int = 1

    @property
    def next_piece(self) -> int:
        return self.piece % self.pieces + 1


def excerpt_of(entries: QuerySet[Entry], reader: Reader, markup: Markup, piece: int = 1) -> Excerpt:
    """Write out as many of the entries as one copy or one message holds, oldest first."""
    found = list(entries.order_by("pk")[: limits.COPIED_ENTRIES + 1])
    text, taken = "", 0
    for entry in found[: limits.COPIED_ENTRIES]:
        pieces = written_out(entry, reader, markup)
        if len(pieces) > 1 and not taken:
            piece = min(piece, len(pieces))
            last_key = entry.key if piece == len(pieces) else ""
            return Excerpt(pieces[piece - 1], 1, last_key, not last_key or len(found) > 1, piece, len(pieces))
        longer = "\n\n".join(filter(None, (text, *pieces)))
        if len(pieces) > 1 or markup.length(longer) > markup.longest:
            break
        text, taken = longer, taken + 1
    return Excerpt(text, taken, found[taken - 1].key if taken else "", len(found) > taken)


def written_out(entry: Entry, reader: Reader, markup: Markup) -> list[str]:
    """Write out the entry in pieces that each fit in a message."""
    facts = reader.facts(entry)
    if isinstance(facts, Chapter) and entry.stands:
        return [markup.heading.format(markup.escape(facts.name))]
    whole = (markup.line(runs).rstrip(" \u00a0") for runs in lines_of(facts, marked=True))
    lines = [part for line in whole for part in _cut(line, markup)]
    labels = [] if entry.audience == EVERYONE else [gettext("secret")]
    if reader.is_gm and not entry.stands:
        lines = [line and markup.struck.format(line) for line in lines]
        labels.append(gettext("undone"))
    pieces: list[str] = []
    for line in lines:
        if pieces and markup.length(longer := pieces[-1] + markup.line_break + line) <= markup.longest:
            pieces[-1] = longer
        else:
            pieces.append(f"({', '.join(labels)}) {line}" if labels else line)
    return [piece.replace(markup.seam, "\n") for piece in pieces]


def _cut(line: str, markup: Markup) -> Iterator[str]:
    longest = markup.longest - _ROOM_FOR_LABELS
    while markup.length(line) > longest:
        start = line[: bisect(range(len(line)), longest, key=lambda last: markup.length(line[: last + 1]))]
        ends = (found.end() for cut in _CUTS if (found := re.match(cut, start)))
        end = next(end for end in ends if end > len(start) // 2)
        yield line[:end].rstrip()
        line = line[end:].lstrip()
    yield line
