"""One search covers every declared model and the journal, as one reader may know them."""

import re
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst

from campaign import limits
from campaign.codex.drawing import link
from campaign.codex.links import Found
from campaign.codex.viewers import SORTS, Viewer
from campaign.index.finding import Hit, Seeker, find_entries, find_rows
from campaign.journal.as_text import lines_of
from campaign.journal.readers import Reader
from campaign.models import Campaign, Character, Entry, Seat
from campaign.models.declarations import declaration_of
from campaign.names import fold
from campaign.text.words import Term, terms_of

_GLIMPSED = 4


_WORDS_BEFORE, _WORDS, _LONGEST = 8, 30, 300
_WORD = re.compile(r"((?:[^\W_]|[\u0300-\u036f])+)")


class Marker:
    def __init__(self, terms: list[Term]) -> None:
        self._terms = _pattern(terms)
        self._words = _pattern([word for term in terms for word in term.apart()])

    def marked(self, text: str) -> SafeString:
        def piece(words: str) -> str:
            return format_html("<mark>{}</mark>", words) if self._words.match(fold(words)) else escape(words)

        if not self._words.search(fold(text)):
            return escape(text)
        return mark_safe("".join(map(piece, _WORD.split(text))))  # noqa: S308  Each piece is escaped.

    def excerpt(self, text: str) -> SafeString:
        """Quote from a little before the first term. Folding keeps the spaces, so they tell which word that is."""
        words, folded = text.split(), fold(text)
        first = self._terms.search(folded)
        place = folded.count(" ", 0, first.start()) if first else 0
        start = max(0, min(place - _WORDS_BEFORE, len(words) - _WORDS))
        quoted = " ".join(words[start : start + _WORDS])
        goes_on = start + _WORDS < len(words) or len(quoted) > _LONGEST
        pieces = map(self.marked, quoted[:_LONGEST].split())
        return mark_safe("… " * bool(start) + " ".join(pieces) + " …" * goes_on)  # noqa: S308  They are escaped.


def _pattern(terms: list[Term]) -> re.Pattern[str]:
    each = (r"[\W_]+".join(term.words) + ("" if term.is_open else r"(?![^\W_])") for term in terms)
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(each)})")


class Match(NamedTuple):
    what: str
    # This is a link, if the reader has somewhere to read the row.
    title: SafeString
    # This names the row that it is part of, such as the sheet that holds a line.
    owner: str
    excerpt: SafeString


class EntryMatch(NamedTuple):
    key: str
    stands: bool
    excerpt: SafeString


class SearchQuery:
    """It is asked by the GM or, with a `seat`, from there."""

    def __init__(self, campaign: Campaign, text: str, seat: Seat | None = None) -> None:
        self.campaign, self.seat, self.terms = campaign, seat, terms_of(text)
        self.viewer = Viewer.at(seat) if seat else Viewer.gm(campaign)
        self.reader = Reader(self.viewer.is_gm, self.viewer.character)
        self._marker = Marker(self.terms)

    def rows(self, most: int, start: int = 0) -> tuple[list[Match], int]:
        """Return the best matches from `start` on, and how many there are in all."""
        private = bool(self.seat and not self.seat.is_preview)
        # A player's sheet is for that player alone.
        known = self.viewer.known("character").filter(Q(is_player=False) | Q(key=self.viewer.character))
        seeker = Seeker(self.viewer.is_gm, self.viewer.character, private, {Character: known})
        hits, count = find_rows(self.campaign, seeker, self.terms, start, most)
        return [self._match(hit) for hit in hits], count

    def entries(self, most: int) -> tuple[list[EntryMatch], bool]:
        """Return the newest matches, and whether there are older ones."""
        found = list(self.newest(most + 1))
        return [self._entry_match(entry) for entry in found[:most]], len(found) > most

    def newest(self, most: int) -> QuerySet[Entry]:
        readable = self.reader.with_contents(self.reader.entries(self.campaign))
        return find_entries(self.campaign, readable, self.reader.index_field, self.terms, most)

    def _match(self, hit: Hit) -> Match:
        row, search, owner = hit.row, hit.search, declaration_of(type(hit.row)).owner
        what = str(search.label(row) if search.label else row._meta.verbose_name)
        title = self.viewer.title_of(row) if search.players_title else getattr(row, search.title, "")
        return Match(
            what=what if search.title else "",
            title=self._linked(hit, title or capfirst(what)),
            owner="" if self.seat or owner == "campaign" else str(getattr(row, owner)),
            excerpt=self._marker.excerpt(hit.text),
        )

    def _linked(self, hit: Hit, title: str) -> SafeString:
        row, at_seat, marked = hit.row, hit.search.at_seat, self._marker.marked(title)
        address = at_seat(row, self.seat) if self.seat and at_seat else ""
        if not address and (sort := row._meta.model_name) in SORTS:
            return link(self.viewer, Found(sort, row.key, title), marked)
        address = address if self.seat else row.get_absolute_url()
        return format_html('<a href="{}">{}</a>', address, marked) if address else marked

    def _entry_match(self, entry: Entry) -> EntryMatch:
        lines = ("".join(run.text for run in line) for line in lines_of(self.reader.facts(entry)))
        return EntryMatch(entry.key, entry.stands, self._marker.excerpt(" · ".join(lines)))


def glimpse(campaign: Campaign, text: str) -> dict[str, object] | None:
    """Return the GM's few best matches, for words that are no command, or None if they are nowhere."""
    question = SearchQuery(campaign, text := text[: limits.NAME])
    matches, _count = question.rows(_GLIMPSED)
    return {"matches": matches, "q": text} if matches or question.newest(1).exists() else None
