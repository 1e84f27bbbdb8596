"""Who may read which entry, and in which version. Secrecy in the journal is decided here and nowhere else."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from campaign.live.regions import Moment, Part
from campaign.models import Campaign, Entry
from campaign.models.journal import EVERYONE, GM_ONLY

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


class Listed(NamedTuple):
    pk: int
    key: str
    undone_by: int | None
    audience: str


def render_entry(entry: Entry, campaign: Campaign, reader: Reader) -> SafeString:
    facts = reader.facts(entry)
    return render_to_string(
        "journal/entry.html", {"entry": entry, "facts": facts, "is_gm": reader.is_gm, "campaign": campaign}
    )


@lru_cache(maxsize=4096)
def _drawn(identity: tuple[object, ...]) -> list[SafeString]:
    """The box that keeps one entry's HTML: entries never change, but for being undone."""
    return []


def render_window(moment: Moment, reader: Reader) -> list[Part]:
    """The newest entries. All the seats of a table share one query, unless private entries crowd it."""
    campaign = moment.campaign
    if not reader.is_gm:
        told = GM.entries(campaign).exclude(audience=GM_ONLY)
        newest = moment.once("told", lambda: listed(told[: 2 * WINDOW]))
        readable = [row for row in newest if row.audience in (EVERYONE, reader.character)]
        if len(readable) >= WINDOW or len(newest) < 2 * WINDOW:
            return render_entries(readable[:WINDOW], campaign, reader)
    return render_entries(moment.once(reader, lambda: listed(reader.entries(campaign)[:WINDOW])), campaign, reader)


def listed(entries: QuerySet[Entry]) -> list[Listed]:
    return [Listed(*row) for row in entries.values_list(*Listed._fields)]


def render_entries(rows: list[Listed], campaign: Campaign, reader: Reader) -> list[Part]:
    """Only those not drawn before are loaded whole."""
    language = get_language()
    boxes = {row.pk: _drawn((campaign.key, row.key, row.undone_by, reader.is_gm, language)) for row in rows}
    for pk, entry in Entry.objects.in_bulk([pk for pk, box in boxes.items() if not box]).items():
        boxes[pk].append(render_entry(entry, campaign, reader))
    return [(row.key, boxes[row.pk][0]) for row in rows if boxes[row.pk]]
