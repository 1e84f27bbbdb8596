"""Undo puts rows back as they were. It compares entries, never values, and never rolls again."""

from collections import defaultdict
from itertools import groupby
from typing import Any

from django.apps import apps

from campaign.journal.recording import Author, record, unrecorded
from campaign.models import Campaign, Change, Character, Entry, Seat
from campaign.refusal import Refusal, gettext_noop

_BATCH = 500


class Blocked(Refusal):
    """Later entries depend on this one. They can be undone along with it."""

    def __init__(self, entry: Entry, blockers: list[Entry]) -> None:
        super().__init__(gettext_noop("Later entries depend on this one."))
        self.entry = entry
        self.blockers = blockers


def newest_standing(campaign: Campaign, actor: str) -> Entry:
    entry = campaign.entries.filter(undoable=True, undone_by=None, actor=actor).order_by("-pk").first()
    if entry is None:
        raise Refusal(gettext_noop("There is nothing to undo."))
    return entry


def undo(author: Author, key: str, along_with: frozenset[str] = frozenset()) -> Entry:
    """`along_with` holds the keys of the later entries that the GM has agreed to undo too."""
    with record(author, "undo") as recording:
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
        recording.facts = {"kind": entry.kind, "format": entry.format, "of": entry.facts, "along": len(blockers)}
        recording.undoes = undone
    return recording.entry


def blockers_of(entry: Entry) -> list[Entry]:
    """The standing entries that must go with this one, directly or through another, newest first."""
    changed: set[str] = set()
    created: set[str] = set()

    def follow(changes: list[tuple[str, str, int | None, Any]]) -> None:
        for ref, model, row, before in changes:
            changed.add(ref)
            if model and before is None:
                created.update((ref, f"{model}#{row}"))

    follow(list(entry.changes.values_list("ref", "model", "row", "before")))
    if not changed:
        return []
    later = entry.campaign.entries.filter(pk__gt=entry.pk, undoable=True, undone_by=None)
    changes_of = defaultdict(list)
    for pk, *change in Change.objects.filter(entry__in=later).values_list("entry", "ref", "model", "row", "before"):
        changes_of[pk].append(tuple(change))
    blocking = []
    for pk, uses in later.order_by("pk").values_list("pk", "uses"):
        if not created.isdisjoint(uses.split()) or any(change[0] in changed for change in changes_of[pk]):
            blocking.append(pk)
            follow(changes_of[pk])
    return sorted(Entry.objects.in_bulk(blocking).values(), key=lambda blocker: -blocker.pk)


def _restore(entry: Entry) -> None:
    changes = entry.changes.exclude(model="").order_by("-pk")
    for (label, were_created), run in groupby(changes, lambda change: (change.model, change.before is None)):
        model = apps.get_model(label)
        rows = model._base_manager
        if were_created:
            _delete(model, [change.row for change in run])
            continue
        for change in run:
            if change.after is None:
                rows.create(pk=change.row, **change.before)
            else:
                rows.filter(pk=change.row).update(**change.before)


def _delete(model: Any, rows: list[int | None]) -> None:
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        if model is Character and (seat := Seat.objects.filter(character__in=batch).exclude(notes="").first()):
            raise Refusal(
                gettext_noop("The player of %(name)s keeps notes there. Archive the character instead."), name=seat
            )
        model._base_manager.filter(pk__in=batch).delete()
