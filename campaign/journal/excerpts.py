"""A run of entries as text to paste elsewhere."""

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


class Excerpt(NamedTuple):
    text: str
    entries: int
    last_key: str
    more_remains: bool


def excerpt_of(entries: QuerySet[Entry], reader: Reader, markup: Markup) -> Excerpt:
    """Oldest first."""
    found = list(entries.order_by("pk")[: limits.COPIED_ENTRIES + 1])
    taken = found[: limits.COPIED_ENTRIES]
    text = "\n\n".join(filter(None, (_written(entry, reader, markup) for entry in taken)))
    return Excerpt(text, len(taken), taken[-1].key if taken else "", len(found) > len(taken))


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
