"""Who may read which entry, and in which version, is decided here and nowhere else."""

from dataclasses import dataclass
from functools import partial

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from campaign.journal import folds
from campaign.live.regions import Moment, Part
from campaign.memo import Memo
from campaign.models import Campaign, Entry, direct
from campaign.models.facts import Facts, Group, TakenBack, kinds_in
from campaign.models.journal import EVERYONE, GM_ONLY, EntryHead

WINDOW = 30
# This many older entries for one player alone follow that player's window.
PRIVATE = 5
# The GM's window looks through at most this many entries to find play behind bookkeeping.
REACH = 500
# An entry never changes, but for what its head holds. Not drawing the window again saves 120 ms of a roll's update.
_drawn = Memo[SafeString](4096)


@dataclass(frozen=True)
class Reader:
    """A reader is the GM, the player of one character or, with neither, the table at large."""

    is_gm: bool = False
    character: str = ""

    def entries(self, campaign: Campaign) -> QuerySet[Entry]:
        entries = Entry.objects.filter(campaign=campaign).order_by("-pk")
        return entries if self.is_gm else entries.filter(audience__in={EVERYONE, self.character or EVERYONE})

    def facts(self, entry: Entry) -> Facts:
        if self.is_gm:
            return entry.for_gm
        if entry.stands:
            return entry.for_players
        return TakenBack(was_a_roll=entry.for_players.holds_dice)

    def with_contents(self, entries: QuerySet[Entry]) -> QuerySet[Entry]:
        """Keep the entries that may be picked by what they hold. For a player, an undone entry holds nothing."""
        return entries if self.is_gm else entries.filter(undone_by=None)

    @property
    def index_field(self) -> str:
        return "facts_index" if self.is_gm else "told_index"

    @property
    def shown_field(self) -> str:
        return "facts_shown" if self.is_gm else "told_shown"


GM = Reader(is_gm=True)
TABLE = Reader()


def render_entry(entry: Entry, campaign: Campaign, reader: Reader) -> SafeString:
    context = {"entry": entry, "facts": reader.facts(entry), "is_gm": reader.is_gm, "campaign": campaign}
    return render_to_string("journal/entry.html", context | {"is_readable": reader.is_gm or entry.stands})


def render_window(moment: Moment, reader: Reader) -> list[Part]:
    """Draw the newest entries. The GM and the seats share one query, unless what a seat may not read crowds it."""
    campaign = moment.campaign
    newest = moment.once("newest", lambda: _newest(campaign, 2 * WINDOW))
    if reader.is_gm:
        return moment.once((True, get_language()), lambda: _gm_window(campaign, newest))
    rows = [row for row in newest if row.audience in (EVERYONE, reader.character)][:WINDOW]
    if len(rows) < WINDOW and len(newest) == 2 * WINDOW:
        rows = moment.once(reader, lambda: listed(reader.entries(campaign)[:WINDOW]))
    if reader.character and len(rows) == WINDOW:
        # What was said to this player alone must not scroll away unread while their phone is closed.
        private = moment.while_unchanged("private", lambda: _newest_private(campaign))
        rows = rows + [row for row in private if row.audience == reader.character and row.pk < rows[-1].pk][:PRIVATE]
    return moment.once((False, get_language(), *rows), lambda: render_entries(rows, campaign, reader))


def _gm_window(campaign: Campaign, newest: list[EntryHead]) -> list[Part]:
    """A run of bookkeeping takes one place in it, so that play stays in sight."""
    lines = folds.lines_of(newest)
    if len(lines) <= WINDOW and len(newest) == 2 * WINDOW:
        lines = folds.lines_of(_newest(campaign, REACH))
    lines = lines[:WINDOW]
    folded = [row for line in lines if len(line) > 1 for row in line][:WINDOW]
    alone = [line[0] for line in lines if len(line) == 1]
    return folds.drawn(lines, render_entries(alone + folded, campaign, GM), campaign)


def _newest_private(campaign: Campaign) -> list[EntryHead]:
    kinds = [kind for group in (Group.NOTES, Group.ANSWERS, Group.REVEALS) for kind in kinds_in(group)]
    return listed(GM.entries(campaign).filter(kind__in=kinds).exclude(audience__in=(EVERYONE, GM_ONLY))[: 2 * WINDOW])


def _newest(campaign: Campaign, count: int) -> list[EntryHead]:
    rows = direct.values(Entry, " ".join(EntryHead._fields), newest=count, campaign_id=campaign.pk)
    return list(map(EntryHead._make, rows))


def listed(entries: QuerySet[Entry]) -> list[EntryHead]:
    return [EntryHead(*row) for row in entries.values_list(*EntryHead._fields)]


def render_entries(rows: list[EntryHead], campaign: Campaign, reader: Reader) -> list[Part]:
    """Draw these entries. Only those that were not drawn before are loaded whole."""
    language = get_language()
    keys = {row.pk: (campaign.key, row, reader.is_gm, language) for row in rows}
    drawn = {pk: _drawn.find(key) for pk, key in keys.items()}
    for entry in direct.select(Entry, id=[pk for pk, html in drawn.items() if html is None]):
        drawn[entry.pk] = _drawn.get(keys[entry.pk], partial(render_entry, entry, campaign, reader))
    return [(row.key, html) for row in rows if (html := drawn[row.pk])]
