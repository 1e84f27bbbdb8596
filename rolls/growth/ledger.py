"""Where a character's experience came from and went. It is read from the journal, so undo and secrecy apply."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q

from campaign.admin.facts import AdminEdit
from campaign.catalog.services import TraitEdit
from campaign.journal.readers import Reader
from campaign.journal.reveals import Reveal, secret_of
from campaign.models import Change, Entry, Rating
from campaign.models.facts import Facts
from campaign.sheet_files.importing.services import Import
from campaign.sheets.services import SheetEdit
from campaign.starters import EXPERIENCE
from campaign.stored import Names
from rolls.cast.entries import GaugeEntry
from rolls.growth.services import PurchaseEntry
from rolls.play.table import Table


class LedgerLine(NamedTuple):
    entry: Entry
    facts: Facts
    points: int


class Ledger(NamedTuple):
    # The newest line comes first.
    lines: list[LedgerLine]
    balance: int
    has_older: bool = False

    @property
    def unexplained(self) -> int:
        """Return what the sheet came with, and the changes that this reader has no entry for."""
        return self.balance - sum(line.points for line in self.lines)


def ledger_of(table: Table, key: str, reader: Reader, most: int | None = None) -> Ledger:
    # The GM reads a secret itself, and a player its reveal.
    kinds = (GaugeEntry.KIND, PurchaseEntry.KIND, SheetEdit.KIND if reader.is_gm else Reveal.KIND)
    edits = _edits_in_bulk(table, key) if reader.is_gm else {}
    naming = Q(kind__in=kinds, **{f"{reader.index_field}__contains": f"[{key}]"})
    names = _names_of_experience(table)
    lines: dict[int, LedgerLine] = {}
    for entry in reader.entries(table.campaign).filter(naming | Q(pk__in=edits), undone_by=None).iterator(100):
        if most and len(lines) > most:
            break
        facts = reader.facts(entry)
        facts = facts.of if isinstance(facts, Reveal) else facts
        for points in [edits[entry.pk]] if entry.pk in edits else _points(facts, key, names):
            # A secret that was revealed twice counts once.
            lines[(secret_of(entry) or entry).pk] = LedgerLine(entry, facts, points)
    newest = list(lines.values())[:most]
    return Ledger(newest, table.sheet(key).score(table.catalog.traits[EXPERIENCE]).current, len(newest) < len(lines))


def _edits_in_bulk(table: Table, key: str) -> dict[int, int]:
    """Return the points of each import and each edit in the admin site.

    Their facts do not give them, so their rows do.
    """
    rating = Rating(character=table.sheet(key).character, trait=table.catalog.traits[EXPERIENCE])
    entries = table.campaign.entries.filter(kind__in=(AdminEdit.KIND, Import.KIND))
    points: Counter[int] = Counter()
    for change in Change.objects.filter(entry__in=entries, ref=rating.ref):
        points[change.entry_id] += (change.after or {}).get("current", 0) - (change.before or {}).get("current", 0)
    return {entry: moved for entry, moved in points.items() if moved}


def _points(facts: Facts, key: str, names: set[Names]) -> Iterator[int]:
    if isinstance(facts, PurchaseEntry) and facts.paid.move.who.key == key:
        yield -facts.price
    elif isinstance(facts, GaugeEntry) and facts.gauge in names:
        yield from (move.points for move in facts.moves if move.who.key == key)
    elif isinstance(facts, SheetEdit) and facts.character.key == key:
        for change in facts.changes:
            before, after = change.before, change.after
            if change.field == "current" and change.of in names and isinstance(before, int) and isinstance(after, int):
                yield after - before


def _names_of_experience(table: Table) -> set[Names]:
    """An entry calls the gauge by the name that it had then."""
    edits = table.campaign.entries.filter(kind=TraitEdit.KIND, facts__key=EXPERIENCE)
    return {table.game.traits[EXPERIENCE].names, *(names for edit in edits for names in edit.for_gm.find(Names))}
