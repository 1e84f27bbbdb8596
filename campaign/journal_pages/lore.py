"""A search of the journal also finds scenes and clues."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.text import Truncator

from campaign.journal.readers import Reader
from campaign.journal_pages.search import plain, terms_of
from campaign.models import Campaign, Clue, Scene
from campaign.names import sort_key

EXCERPT = 200


class SearchResult(NamedTuple):
    what: str
    title: str
    excerpt: str
    address: str


def scenes_and_clues(campaign: Campaign, reader: Reader, text: str) -> list[SearchResult]:
    """Sort what is found by title, since the order in which it was prepared is the GM's secret."""
    terms = terms_of(text)
    found = []
    for row, body in _readable(campaign, reader) if terms else ():
        whole = f"{plain(row.title)}\n{plain(body)}"
        if all(term in whole for term in terms):
            address = row.get_absolute_url() if reader.is_gm else ""
            found.append(SearchResult(str(row._meta.verbose_name), row.title, _excerpt(body, terms), address))
    return sorted(found, key=lambda each: (sort_key(each.title), each))


def _readable(campaign: Campaign, reader: Reader) -> Iterator[tuple[Scene | Clue, str]]:
    scenes, clues = campaign.scenes.all(), campaign.clues.all()
    if not reader.is_gm:
        scenes, clues = Scene.shown_in(campaign), Clue.known_to(campaign, reader.character)
    for scene in scenes:
        yield scene, f"{scene.gm_text}\n{scene.players_text}" if reader.is_gm else scene.players_text
    for clue in clues:
        yield clue, clue.text


def _excerpt(body: str, terms: list[str]) -> str:
    """Quote the text from a little before the first word that matches."""
    words = body.split()
    firsts = [term.split()[0] for term in terms]
    place = next((place for place, word in enumerate(words) if any(first in plain(word) for first in firsts)), 0)
    start = max(0, place - 8) if len(body) > EXCERPT else 0
    return "… " * bool(start) + Truncator(" ".join(words[start:])).chars(EXCERPT)
