"""A run of entries as text to paste elsewhere."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext

from campaign import limits
from campaign.journal.lines import lines_of
from campaign.journal.markup import Markup
from campaign.journal.notes import Chapter
from campaign.journal.readers import Reader
from campaign.models import Entry
from campaign.models.journal import EVERYONE

# From the best place to cut a long entry to the worst, which still keeps a backslash with what it escapes.
_CUTS = (r".+\n", r".+ ", r"(?:\\.|[^\\])+")


class Excerpt(NamedTuple):
    text: str
    entries: int
    # The last entry that it holds to its end.
    last_key: str
    more_remains: bool
    # Where to go on, inside an entry that is too long for one message.
    next_piece: int = 0


def excerpt_of(entries: QuerySet[Entry], reader: Reader, markup: Markup, piece: int = 0) -> Excerpt:
    """Oldest first, and as much as one copy or one message holds."""
    found = list(entries.order_by("pk")[: limits.COPIED_ENTRIES + 1])
    text, taken = "", 0
    for entry in found[: limits.COPIED_ENTRIES]:
        written = _written(entry, reader, markup)
        if not taken:
            written, *rest = list(_pieces(written, markup.longest))[piece:] or [""]
            if rest:
                return Excerpt(written, 1, "", True, piece + 1)
        longer = "\n\n".join(filter(None, (text, written)))
        if _length(longer) > markup.longest:
            break
        text, taken = longer, taken + 1
    return Excerpt(text, taken, found[taken - 1].key if taken else "", len(found) > taken)


def _length(text: str) -> int:
    """As a browser counts it: an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _pieces(text: str, longest: int) -> Iterator[str]:
    while _length(text) > longest:
        start = text.encode("utf-16-le")[: 2 * longest].decode("utf-16-le", "ignore")
        ends = [found.end() for cut in _CUTS if (found := re.match(cut, start, re.DOTALL))]
        end = next(end for end in ends if end > len(start) // 2)
        yield text[:end].rstrip()
        text = text[end:].lstrip()
    yield text


def _written(entry: Entry, reader: Reader, markup: Markup) -> str:
    facts = reader.facts(entry)
    if isinstance(facts, Chapter) and entry.stands:
        return markup.heading.format(markup.escape(facts.name))
    lines = [markup.line(runs).rstrip() for runs in lines_of(facts, marked=True)]
    labels = [] if entry.audience == EVERYONE else [gettext("secret")]
    if not entry.stands:
        lines = [line and markup.struck.format(line) for line in lines]
        labels.append(gettext("undone"))
    if labels and lines:
        lines[0] = f"({', '.join(labels)}) {lines[0]}"
    return markup.line_break.join(lines)
