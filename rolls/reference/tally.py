"""How often each face has come up in a campaign's journal."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from django.db import DatabaseError
from django.db.models import QuerySet

from campaign.batches import batches
from campaign.journal.readers import GM, TABLE, Reader
from campaign.models import Campaign, Entry
from campaign.models.facts import Facts, Quote, kinds
from campaign.stored import Stored
from rolls.models import DiceCount
from rolls.rules.events import Rolled, Thrown

_BATCH = 500
# A journal that was never counted is read in steps. The page waits only for the first, and asks for the others.
FIRST_STEP, STEP = 200, 2000
# Fewer entries than this are read again sooner than the count is written.
SAVED_EVERY = 100


class DieKind(NamedTuple):
    typed: bool
    sides: int


@dataclass
class _Tally:
    """The faces up to and including one entry, as (typed, sides, face)."""

    pk: int = 0
    key: str = ""
    faces: Counter[tuple[bool, int, int]] = field(default_factory=Counter)
    # These entries have been taken out of the count, since they are undone.
    undone: set[int] = field(default_factory=set)
    unsaved: int = 0
    # A table that opens the page together waits for one pass instead of making one each.
    lock: Lock = field(default_factory=Lock)

    def catch_up(self, campaign: Campaign, reader: Reader, most: int) -> bool:
        """Read at most so many more entries, and tell whether that reached the end."""
        if not self.pk:
            self._load(campaign, reader)
        # A restored backup may have taken the journal back to before what was counted.
        if self.pk and not campaign.entries.filter(pk=self.pk, key=self.key).exists():
            self.pk, self.key, self.faces, self.undone = 0, "", Counter(), set()
        # An undo or a reveal holds a copy of another entry's dice.
        originals = [name for name, kind in kinds().items() if not issubclass(kind, Quote)]
        entries = reader.entries(campaign).filter(kind__in=originals)
        unread = list(entries.filter(pk__gt=self.pk).reverse().values_list("pk", "key")[:most])
        pk, key = unread[-1] if unread else (self.pk, self.key)
        faces = self.faces + _faces_in(entries.filter(pk__gt=self.pk, pk__lte=pk), reader)
        if not reader.is_gm:
            undone = {
                each for each in entries.filter(undone_by__gt=0).order_by().values_list("pk", flat=True) if each <= pk
            }
            for restored in batches(sorted(self.undone - undone), _BATCH):
                faces += _faces_in(entries.filter(pk__in=restored), reader)
            for taken_back in batches(sorted(undone - self.undone), _BATCH):
                faces -= _faces_in(entries.filter(pk__in=taken_back), reader)
            self.undone = undone
        self.pk, self.key, self.faces = pk, key, faces
        self.unsaved += len(unread)
        if self.unsaved >= SAVED_EVERY:
            self._save(campaign, reader)
        return len(unread) < most

    def _load(self, campaign: Campaign, reader: Reader) -> None:
        for row in DiceCount.objects.filter(campaign=campaign, is_gm=reader.is_gm):
            self.pk, self.key, self.undone = row.counted["pk"], row.counted["key"], set(row.counted["undone"])
            self.faces = Counter({tuple(face): times for face, times in row.counted["faces"]})

    def _save(self, campaign: Campaign, reader: Reader) -> None:
        counted = {"pk": self.pk, "key": self.key, "undone": sorted(self.undone), "faces": list(self.faces.items())}
        # The page is worth showing even if the disk is full.
        with suppress(DatabaseError):
            DiceCount.objects.update_or_create(campaign=campaign, is_gm=reader.is_gm, defaults={"counted": counted})
            self.unsaved = 0


def tally(campaign: Campaign, *, is_gm: bool, most: int = STEP) -> dict[DieKind, list[int]] | None:
    """Return, for each kind of die, the count of each face from 1 up, or None if it must be asked again.

    Players count only what the table may still read.
    """
    kept = _kept(campaign.key, is_gm)
    with kept.lock:
        if not kept.catch_up(campaign, GM if is_gm else TABLE, most):
            return None
        faces = kept.faces
    dice = sorted({DieKind(typed, sides) for typed, sides, _ in faces})
    return {kind: [faces[*kind, face] for face in range(1, kind.sides + 1)] for kind in dice}


@lru_cache(maxsize=128)
def _kept(campaign_key: str, is_gm: bool) -> _Tally:
    """Entries never change, so each is read once."""
    return _Tally()


def _faces_in(entries: QuerySet[Entry], reader: Reader) -> Counter[tuple[bool, int, int]]:
    read = entries.only("key", "kind", "format", "facts" if reader.is_gm else "told").iterator(_BATCH)
    return Counter(face for entry in read for face in _faces_of(entry.for_gm if reader.is_gm else entry.for_players))


def _faces_of(facts: Facts) -> Iterator[tuple[bool, int, int]]:
    for part in facts.find(Stored):
        if isinstance(part, Rolled):
            yield from ((part.typed, part.sides, die.face) for die in part.dice)
        elif isinstance(part, Thrown):
            yield from ((part.typed, die.sides, die.face) for die in part.dice)
