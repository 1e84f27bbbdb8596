"""Who may read which entry, and in which version. Secrecy in the journal is decided here and nowhere else."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from campaign.live.regions import Moment, Part
from campaign.memo import Memo
from campaign.models import Campaign, Entry, direct
from campaign.models.facts import Facts
from campaign.models.journal import EVERYONE

WINDOW = 30
# An entry never changes, but for being undone. Not drawing the window again saves 120 ms of a roll's update.
_drawn = Memo[SafeString](4096)


@dataclass(frozen=True)
class Reader:
    """The GM, the player of one character or, with neither, the table at large."""

    is_gm: bool = False
    character: str = ""

    def entries(self, campaign: Campaign) -> QuerySet[Entry]:
        entries = Entry.objects.filter(campaign=campaign).order_by("-pk")
        return entries if self.is_gm else entries.filter(audience__in={EVERYONE, self.character or EVERYONE})

    def facts(self, entry: Entry) -> Facts:
        return entry.for_gm if self.is_gm else entry.for_players

    @property
    def index_field(self) -> str:
        return "facts_index" if self.is_gm else "told_index"


GM = Reader(is_gm=True)
TABLE = Reader()


class EntryHead(NamedTuple):
    pk: int
    key: str
    undone_by: int | None
    audience: str


def render_entry(entry: Entry, campaign: Campaign, reader: Reader) -> SafeString:
    facts = reader.facts(entry)
    return render_to_string(
        "journal/entry.html", {"entry": entry, "facts": facts, "is_gm": reader.is_gm, "campaign": campaign}
    )


def render_window(moment: Moment, reader: Reader) -> list[Part]:
    """The newest entries. The GM and all the seats share one query, unless what a seat may not read crowds it."""
    campaign = moment.campaign
    heads = partial(direct.values, Entry, " ".join(EntryHead._fields), newest=2 * WINDOW, campaign_id=campaign.pk)
    newest = moment.once("newest", lambda: list(map(EntryHead._make, heads())))
    rows = [row for row in newest if reader.is_gm or row.audience in (EVERYONE, reader.character)][:WINDOW]
    if len(rows) < WINDOW and len(newest) == 2 * WINDOW:
        rows = moment.once(reader, lambda: listed(reader.entries(campaign)[:WINDOW]))
    return moment.once((reader.is_gm, get_language(), *rows), lambda: render_entries(rows, campaign, reader))


def listed(entries: QuerySet[Entry]) -> list[EntryHead]:
    return [EntryHead(*row) for row in entries.values_list(*EntryHead._fields)]


def render_entries(rows: list[EntryHead], campaign: Campaign, reader: Reader) -> list[Part]:
    """Only those not drawn before are loaded whole."""
    language = get_language()
    keys = {row.pk: (campaign.key, row, reader.is_gm, language) for row in rows}
    drawn = {pk: _drawn.find(key) for pk, key in keys.items()}
    for entry in direct.select(Entry, id=[pk for pk, html in drawn.items() if html is None]):
        drawn[entry.pk] = _drawn.get(keys[entry.pk], partial(render_entry, entry, campaign, reader))
    return [(row.key, html) for row in rows if (html := drawn[row.pk])]
