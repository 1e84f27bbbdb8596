"""A search of the journal also finds the rows, such as scenes and clues, whose models declare how."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.text import Truncator

from campaign.journal.readers import Reader
from campaign.journal_pages.search import plain, terms_of
from campaign.models import Campaign
from campaign.models.declarations import declared_models, rows_of
from campaign.names import sort_key

EXCERPT = 200


class SearchResult(NamedTuple):
    what: str
    title: str
    excerpt: str
    address: str


def rows_found(campaign: Campaign, reader: Reader, text: str) -> list[SearchResult]:
    """They are sorted by title, since the order in which they were prepared is the GM's secret."""
    terms = terms_of(text)
    found = []
    for row, title, body in _readable(campaign, reader) if terms else ():
        whole = f"{plain(title)}\n{plain(body)}"
        if all(term in whole for term in terms):
            address = row.get_absolute_url() if reader.is_gm else ""
            found.append(SearchResult(str(row._meta.verbose_name), title, _excerpt(body, terms), address))
    return sorted(found, key=lambda each: (sort_key(each.title), each))


def _readable(campaign: Campaign, reader: Reader) -> Iterator[tuple[Any, str, str]]:
    """Yield each row that the reader may know of, with its title and the text that they may read."""
    for model, declared in declared_models().items():
        if not (search := declared.search):
            continue
        if reader.is_gm:
            rows, texts = rows_of(model, campaign), [*search.gm_texts, *search.texts]
        elif search.readable:
            rows, texts = search.readable(campaign, reader.character), [*search.texts]
        else:
            continue
        for row in rows:
            yield row, getattr(row, search.title), "\n".join(getattr(row, name) for name in texts)


def _excerpt(body: str, terms: list[str]) -> str:
    """Quote from a little before the first word that matches."""
    words = body.split()
    firsts = [term.split()[0] for term in terms]
    place = next((place for place, word in enumerate(words) if any(first in plain(word) for first in firsts)), 0)
    start = max(0, place - 8) if len(body) > EXCERPT else 0
    return "… " * bool(start) + Truncator(" ".join(words[start:])).chars(EXCERPT)
