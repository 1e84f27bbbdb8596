"""Who may read which entry, and in which version, is decided here and nowhere else."""

from dataclasses import dataclass
from functools import cached_property, partial

from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from campaign.journal import folds
from campaign.live.regions import Moment, Part
from campaign.memo import Memo
from campaign.models import Campaign, Entry, direct
from campaign.models.facts import Facts, Group, TakenBack, kinds_in
from campaign.models.journal import EVERYONE, FOR_ONE_PLAYER, EntryHead

WINDOW = 30
# This many older entries for one player alone follow that player's window.
PRIVATE = 5
# The GM's window looks through at most this many entries to find play behind bookkeeping.
REACH = 500
_POST = "post"
# An entry never changes, but for what its head holds. Not drawing the window again saves 120 ms of a roll's update.
_drawn = Memo["DrawnEntry"](4096)


def addressed_to(character: str) -> Q:
    """A player's private post has its writer for an audience, and is also read by the hero whom it is written to."""
    return Q(FOR_ONE_PLAYER, kind=_POST, told__to__key=character)


@dataclass(frozen=True)
class Reader:
    """A reader is the GM, the player of one character or, with neither, the table at large."""

    is_gm: bool = False
    character: str = ""

    def entries(self, campaign: Campaign) -> QuerySet[Entry]:
        entries = Entry.objects.filter(campaign=campaign).order_by("-pk")
        if self.character and not self.is_gm:
            return entries.filter(Q(audience__in=(EVERYONE, self.character)) | addressed_to(self.character))
        return entries if self.is_gm else entries.filter(audience=EVERYONE)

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


GM = Reader(is_gm=True)
TABLE = Reader()


@dataclass(frozen=True)
class DrawnEntry:
    """This is an entry as one reader may know it."""

    key: str
    facts: Facts
    is_private: bool
    html: SafeString
    # Thousands are kept, so none holds its words twice.
    inside: slice

    @property
    def told(self) -> SafeString:
        """Return what it says, without its frame and tools."""
        return SafeString(self.html[self.inside])

    @cached_property
    def holds_dice(self) -> bool:
        return self.facts.holds_dice

    @cached_property
    def kind(self) -> str:
        """What was taken back, or is damaged, has no kind."""
        return getattr(self.facts, "KIND", "")


def _draw(entry: Entry, campaign: Campaign, reader: Reader) -> DrawnEntry:
    facts, is_readable = reader.facts(entry), reader.is_gm or entry.stands
    context = {"entry": entry, "facts": facts, "is_gm": reader.is_gm, "campaign": campaign}
    told = render_to_string("journal/entry.html#told", context)
    html = render_to_string("journal/entry.html", context | {"is_readable": is_readable, "told": told})
    start = html.index(told)
    return DrawnEntry(entry.key, facts, entry.is_private and is_readable, html, slice(start, start + len(told)))


def gm_window(moment: Moment) -> list[Part]:
    return moment.once((True, get_language()), lambda: _gm_window(moment.campaign, _shared_heads(moment)))


def _shared_heads(moment: Moment) -> list[EntryHead]:
    return moment.once("newest", lambda: _newest(moment.campaign, 2 * WINDOW))


def seat_window(moment: Moment, reader: Reader) -> list[DrawnEntry]:
    """Draw the newest entries. The GM and the seats share one query, unless what a seat may not read crowds it."""
    campaign, newest = moment.campaign, _shared_heads(moment)
    rows = [row for row in newest if row.audience in (EVERYONE, reader.character)][:WINDOW]
    # The head of another player's private post does not say whom it is written to.
    is_unsure = any(row.kind == _POST and row.audience not in (EVERYONE, reader.character) for row in newest)
    if is_unsure or (len(rows) < WINDOW and len(newest) == 2 * WINDOW):
        rows = moment.once(reader, lambda: listed(reader.entries(campaign)[:WINDOW]))
    if reader.character and len(rows) == WINDOW:
        # What was said to this player alone must not scroll away unread while their phone is closed.
        private = moment.while_unchanged("private", lambda: _newest_private(campaign))
        rows = rows + [row for row in private if row.audience == reader.character and row.pk < rows[-1].pk][:PRIVATE]
    return moment.once((False, get_language(), *rows), lambda: draw_entries(rows, campaign, reader))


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
    return listed(GM.entries(campaign).filter(FOR_ONE_PLAYER, kind__in=kinds)[: 2 * WINDOW])


def _newest(campaign: Campaign, count: int) -> list[EntryHead]:
    rows = direct.values(Entry, " ".join(EntryHead._fields), newest=count, campaign_id=campaign.pk)
    return list(map(EntryHead._make, rows))


def listed(entries: QuerySet[Entry]) -> list[EntryHead]:
    return [EntryHead(*row) for row in entries.values_list(*EntryHead._fields)]


def render_entries(rows: list[EntryHead], campaign: Campaign, reader: Reader) -> list[Part]:
    return [(entry.key, entry.html) for entry in draw_entries(rows, campaign, reader)]


def draw_entries(rows: list[EntryHead], campaign: Campaign, reader: Reader) -> list[DrawnEntry]:
    """Draw these entries. Only those that were not drawn before are loaded whole."""
    language = get_language()
    keys = {row.pk: (campaign.key, row, reader.is_gm, language) for row in rows}
    drawn = {pk: _drawn.find(key) for pk, key in keys.items()}
    for entry in direct.select(Entry, id=[pk for pk, each in drawn.items() if each is None]):
        drawn[entry.pk] = _drawn.get(keys[entry.pk], partial(_draw, entry, campaign, reader))
    return [each for each in drawn.values() if each]
