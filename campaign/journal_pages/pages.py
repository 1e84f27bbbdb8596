"""A journal is browsed by chapter, filter and page. Every query starts from what the reader may read."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from campaign.index.finding import find_entries
from campaign.journal.notes import Chapter
from campaign.journal.readers import Reader, listed
from campaign.models import Campaign, Entry
from campaign.models.facts import mention, mentions_in
from campaign.models.journal import EntryHead
from campaign.names import sort_key
from campaign.stored import Who
from campaign.text.words import terms_of

# These fill a screen, and the next come as the reader scrolls.
PAGE = 15
# A seat's list of characters looks back this far for those who have left the scene.
REMEMBERED_ENTRIES = 500


@dataclass(frozen=True)
class ReadableJournal:
    """This is one reader's view of a campaign's journal. A key that it may not read raises `Entry.DoesNotExist`."""

    campaign: Campaign
    reader: Reader

    @property
    def entries(self) -> QuerySet[Entry]:
        return self.reader.entries(self.campaign)

    def position(self, key: str) -> int:
        return self.entries.values_list("pk", flat=True).get(key=key)

    def chapters(self, most: int | None = None) -> list[tuple[str, str]]:
        """Return the chapters' keys and names, newest first."""
        openings = self._openings()[:most]
        return [(entry.key, chapter.name) for entry in openings for chapter in entry.for_players.find(Chapter)]

    def chapter(self, key: str) -> QuerySet[Entry]:
        start = self.reader.with_contents(self.entries).values_list("pk", flat=True).get(key=key, kind=Chapter.KIND)
        end = self._openings().filter(pk__gt=start).values_list("pk", flat=True).last()
        entries = self.entries.filter(pk__gte=start)
        return entries.filter(pk__lt=end) if end else entries

    def filtered(self, chapter: str, character: str, kinds: list[str]) -> QuerySet[Entry]:
        entries = self.chapter(chapter) if chapter else self.entries
        if character or kinds:
            entries = self.reader.with_contents(entries)
        if character:
            entries = entries.filter(**{f"{self.reader.index_field}__contains": mention(character)})
        return entries.filter(kind__in=kinds) if kinds else entries

    def first(self, entries: QuerySet[Entry], text: str, most: int) -> list[EntryHead]:
        """Return the first of these entries, or the first that hold the text if there is one."""
        if text:
            entries = self.reader.with_contents(entries)
            entries = find_entries(self.campaign, entries, self.reader.index_field, terms_of(text), most)
        return listed(entries[:most])

    def page_of(self, entries: QuerySet[Entry], text: str, size: int = PAGE) -> tuple[list[EntryHead], str]:
        """Return the first rows, and the key of the one that follows them, if any."""
        rows = self.first(entries, text, size + 1)
        return rows[:size], rows[size].key if len(rows) > size else ""

    def characters(self) -> list[tuple[str, str]]:
        """Return keys and names. The GM gets the party first.

        A seat gets those in view, and those that it was told of, named as they were then.
        """
        cast = self.campaign.characters.values_list("key", "name")
        if self.reader.is_gm:
            names, party = dict(cast), dict(cast.filter(is_player=True))
        else:
            told, party = self._last_told_of(), {}
            names = {key: known or told[key] for key, known in cast.filter(key__in=told).values_list("key", "known_as")}
            names.update(cast.filter(Q(in_scene=True) | Q(key=self.reader.character), hidden=False, archived=False))
        return sorted(names.items(), key=lambda pair: (pair[0] not in party, sort_key(pair[1])))

    def _last_told_of(self) -> dict[str, str]:
        """The index says whom each entry names, so only the newest to name each one is read."""
        recent = self.reader.with_contents(self.entries).values_list("pk", "told_index")[:REMEMBERED_ENTRIES]
        newest = {word: pk for pk, index in reversed(list(recent)) for word in mentions_in(index)}
        told = self.entries.filter(pk__in=set(newest.values())).only("kind", "format", "told").reverse()
        return {who.key: who.name for entry in told for who in entry.for_players.find(Who)}

    def _openings(self) -> QuerySet[Entry]:
        return self.entries.filter(kind=Chapter.KIND, undone_by=None)
