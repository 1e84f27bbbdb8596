"""Who may read which entry, and in which version. Secrecy in the journal is decided here and nowhere else."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from campaign.models import Campaign, Entry
from campaign.models.journal import EVERYONE

WINDOW = 30


@dataclass(frozen=True)
class Reader:
    """The GM, the player of one character or, with neither, the table at large."""

    is_gm: bool = False
    character: str = ""

    def entries(self, campaign: Campaign) -> QuerySet[Entry]:
        entries = Entry.objects.filter(campaign=campaign).order_by("-pk")
        return entries if self.is_gm else entries.filter(audience__in={EVERYONE, self.character or EVERYONE})

    def facts(self, entry: Entry) -> Any:
        return entry.facts if self.is_gm else entry.told

    @property
    def index_field(self) -> str:
        return "facts_index" if self.is_gm else "told_index"


GM = Reader(is_gm=True)
TABLE = Reader()


def render_entry(entry: Entry, campaign: Campaign, reader: Reader) -> SafeString:
    facts = reader.facts(entry)
    return render_to_string(
        "journal/entry.html", {"entry": entry, "facts": facts, "is_gm": reader.is_gm, "campaign": campaign}
    )


@lru_cache(maxsize=4096)
def _drawn(identity: tuple[object, ...]) -> list[SafeString]:
    """The box that keeps one entry's HTML: entries never change, but for being undone."""
    return []


def render_entries(entries: QuerySet[Entry], campaign: Campaign, reader: Reader) -> list[tuple[str, SafeString]]:
    """The key and the HTML of each entry. Only those not drawn before are loaded whole."""
    language = get_language()
    boxes = {
        pk: (key, _drawn((campaign.key, key, undone_by, reader.is_gm, language)))
        for pk, key, undone_by in entries.values_list("pk", "key", "undone_by")
    }
    for pk, entry in Entry.objects.in_bulk([pk for pk, (_, box) in boxes.items() if not box]).items():
        boxes[pk][1].append(render_entry(entry, campaign, reader))
    return [(key, box[0]) for key, box in boxes.values() if box]
