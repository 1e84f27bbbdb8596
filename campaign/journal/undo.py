"""Undo puts rows back as they were. It compares entries, never values, and never rolls again."""

import json
from collections import defaultdict
from itertools import groupby
from typing import Any, NamedTuple

from django.apps import apps
from django.db.models import F, QuerySet
from django.db.models.lookups import IsNull

from campaign.journal.recorder import Author, record, unrecorded
from campaign.models import Campaign, Change, Character, Entry, Seat
from campaign.models.facts import Group, Quote
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Count

_BATCH = 500


class Undo(Quote):
    KIND, GROUP = "undo", Group.UNDOS

    # How many later entries were undone with the quoted one.
    along: Count = 0


class Blocked(Refusal):
    """Later entries depend on this one. They can be undone along with it."""

    def __init__(self, entry: Entry, blockers: list[Entry]) -> None:
        super().__init__(gettext_noop("Later entries depend on this one."))
        self.entry = entry
        self.blockers = blockers


class _Touch(NamedTuple):
    ref: str
    row: str
    created: bool
    deleted: bool


def newest_standing(campaign: Campaign, actor: str) -> Entry:
    entry = campaign.entries.filter(undoable=True, undone_by=None, actor=actor).order_by("-pk").first()
    if entry is None:
        raise Refusal(gettext_noop("There is nothing to undo."))
    return entry


def undo(author: Author, key: str, along_with: frozenset[str] = frozenset()) -> Entry:
    """`along_with` holds the keys of the later entries that the GM has agreed to undo too."""
    with record(author) as recording:
        entry = author.campaign.entries.filter(key=key).first()
        if entry is None or not entry.undoable:
            raise Refusal(gettext_noop("This entry cannot be undone."))
        if not entry.stands:
            raise Refusal(gettext_noop("This entry has already been undone."))
        blockers = blockers_of(entry)
        if any(blocker.key not in along_with for blocker in blockers):
            raise Blocked(entry, blockers)
        undone = [*blockers, entry]
        with unrecorded():
            for each in undone:
                _restore(each)
        recording.entry.undoable = False
        recording.facts = Undo.quoting(entry.for_gm, along=len(blockers))
        recording.undoes = undone
    return recording.entry


def blockers_of(entry: Entry) -> list[Entry]:
    """The standing entries that must go with this one, directly or through another, newest first."""
    changed: set[str] = set()
    created = {entry.ref}
    used: set[str] = set()

    def follow(touches: list[_Touch], uses: str) -> None:
        used.update(uses.split())
        for touch in touches:
            changed.add(touch.ref)
            if touch.created:
                created.update((touch.ref, touch.row))

    own = _touches(entry.changes.all())[entry.pk]
    if not own and not entry.is_secret:
        return []
    follow(own, entry.uses)
    later = entry.campaign.entries.filter(pk__gt=entry.pk, undoable=True, undone_by=None)
    touches_of = _touches(Change.objects.filter(entry__in=later))
    blocking = []
    for pk, key, uses in later.order_by("pk").values_list("pk", "key", "uses"):
        # A row cannot be put back under a parent that has since been deleted.
        in_the_way = any(touch.ref in changed or (touch.deleted and touch.row in used) for touch in touches_of[pk])
        if in_the_way or not created.isdisjoint(uses.split()):
            blocking.append(pk)
            created.add(Entry(key=key).ref)
            follow(touches_of[pk], uses)
    return sorted(Entry.objects.in_bulk(blocking).values(), key=lambda blocker: -blocker.pk)


def _touches(changes: QuerySet[Change]) -> defaultdict[int, list[_Touch]]:
    """By entry. The values stay in the database: a long journal holds megabytes of them."""
    found = defaultdict(list)
    rows = changes.values_list("entry", "ref", "model", "row", IsNull(F("before"), True), IsNull(F("after"), True))
    for pk, ref, model, row, no_before, no_after in rows:
        found[pk].append(_Touch(ref, f"{model}#{row}", no_before and not no_after, no_after and not no_before))
    return found


def _restore(entry: Entry) -> None:
    changes = entry.changes.exclude(model="").order_by("-pk")
    for (label, were_created), run in groupby(changes, lambda change: (change.model, change.before is None)):
        model = apps.get_model(label)
        if were_created:
            _delete(model, [change.row for change in run])
            continue
        updates: dict[int | None, dict[str, Any]] = defaultdict(dict)
        for change in run:
            assert change.before is not None
            if change.after is None:
                model.objects.create(pk=change.row, **change.before)
            else:
                updates[change.row] |= change.before
        _update(model, updates)


def _update(model: Any, updates: dict[int | None, dict[str, Any]]) -> None:
    """Rows that go back to the same values go together: an import may have changed a hundred thousand."""
    alike = defaultdict(list)
    for row, values in updates.items():
        alike[json.dumps(values)].append(row)
    for rows in alike.values():
        for start in range(0, len(rows), _BATCH):
            model.objects.filter(pk__in=rows[start : start + _BATCH]).update(**updates[rows[0]])


def _delete(model: Any, rows: list[int | None]) -> None:
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        if model is Character and (seat := Seat.objects.filter(character__in=batch).exclude(notes="").first()):
            raise Refusal(
                gettext_noop("The player of %(name)s keeps notes there. Archive the character instead."), name=seat
            )
        model.objects.filter(pk__in=batch).delete()
