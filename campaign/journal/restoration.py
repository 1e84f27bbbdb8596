"""An undo puts back the rows that an entry changed, and a redo changes them again.

They may have been stored by an older version of Paravent.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import Exists, Field, ForeignKey, ManyToOneRel, OuterRef, Q
from django.dispatch import Signal

from campaign.batches import batches
from campaign.journal.invariants import Model, Writes
from campaign.journal.patches import LEFT_OUT, is_patch, patched
from campaign.journal.recorder import unrecorded
from campaign.models import Change, Character, Entry, Seat
from campaign.models.journalled import Journalled, Values
from campaign.refusal import Refusal, gettext_noop

# This is sent for each `row` that is about to get older `values` back, before anything of its entry is undone.
restoring = Signal()

_BATCH = 500
_TOO_OLD = gettext_noop(
    "This entry dates from before an update of Paravent that changed what it touched, so it can no longer be undone. "
    "Edit by hand instead."
)
_CHANGED = gettext_noop("This entry no longer fits: what it changed is not as it was then.")
_GONE = gettext_noop("This entry no longer fits: something that it needs is gone.")

# For each row, by its id, these are the changes that one entry made to it, oldest first.
Histories = Mapping[Any, list[Change]]


def restore(entry: Entry, writes: Writes) -> None:
    """Call it in a transaction. A field that has been added since keeps its value, or takes its default."""
    changes = list(entry.changes.exclude(model="").order_by("-pk"))
    try:
        with unrecorded():
            _spell_out(changes)
            _announce(changes)
            _reverse(changes, writes)
    except IntegrityError:
        raise Refusal(_TOO_OLD) from None


def replay(entry: Entry, writes: Writes) -> None:
    """Make an undone entry's changes again, in a transaction. Refuse unless its rows are as it found them."""
    changes = list(entry.changes.exclude(model="").order_by("pk"))
    rows: defaultdict[Model, defaultdict[Any, list[Change]]] = defaultdict(lambda: defaultdict(list))
    for change in changes:
        rows[_model(change.model)][change.row].append(change)
    for model, histories in rows.items():
        _require_as_found(model, histories, rows)
    opposite = [Change(model=each.model, row=each.row, before=each.after, after=each.before) for each in changes]
    try:
        with unrecorded():
            _reverse(opposite, writes)
    except IntegrityError:
        raise Refusal(_CHANGED) from None
    for model, histories in rows.items():
        _require_parents(model, list(histories))


def _require_as_found(model: Model, histories: Histories, written: Mapping[Model, Histories]) -> None:
    stored = model.objects.in_bulk(list(histories))
    for pk, history in histories.items():
        if history[0].before is None:
            continue
        found = {name: value for change in reversed(history) for name, value in (change.before or {}).items()}
        if pk not in stored:
            raise Refusal(_GONE)
        if any(getattr(stored[pk], name, value) != value for name, value in found.items()):
            raise Refusal(_CHANGED)
    # Deleting a row again must not take with it what has been linked to it since.
    deleted = [pk for pk, history in histories.items() if history[-1].after is None]
    for link in model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and issubclass(child := link.field.model, Journalled):
            for batch in batches(deleted, _BATCH):
                linked = child.objects.filter(**{f"{link.field.name}__in": batch}).values_list("pk", flat=True)
                if any(pk not in written.get(child, ()) for pk in linked):
                    raise Refusal(_CHANGED)


def _require_parents(model: Model, rows: list[int]) -> None:
    """The database checks links only at the commit, which is too late to refuse."""
    for field in model._meta.concrete_fields:
        if isinstance(field, ForeignKey):
            parent = field.related_model._base_manager.filter(pk=OuterRef(field.attname))
            for batch in batches(rows, _BATCH):
                if model.objects.filter(~Exists(parent), pk__in=batch).exclude(**{field.name: None}).exists():
                    raise Refusal(_GONE)


def _reverse(changes: list[Change], writes: Writes) -> None:
    for (label, were_created), run in groupby(changes, lambda change: (change.model, change.before is None)):
        if were_created:
            _delete(_model(label), [change.row for change in run])
        else:
            _put_back(_model(label), run, writes)


def _announce(changes: list[Change]) -> None:
    heard = {label for label in {change.model for change in changes} if restoring.has_listeners(_model(label))}
    for change in changes:
        if change.model in heard and change.before and change.after:
            _require_fit(_model(change.model), change.before)
            restoring.send(_model(change.model), row=change.row, values=change.before)


def _put_back(model: Model, changes: Iterable[Change], writes: Writes) -> None:
    updates: defaultdict[int, Values] = defaultdict(dict)
    for change in changes:
        assert change.before is not None
        assert change.row is not None
        if change.after is None:
            _require_fit(model, change.before)
            model.objects.create(**change.before | {"pk": change.row})
        else:
            updates[change.row] |= change.before
        writes.add(model, change.row, change.before)
    _update(model, updates)


def _spell_out(changes: list[Change]) -> None:
    """Store whole the long texts that the journal had shortened: once they are undone, nothing else holds them.

    The changes come newest first.
    """
    texts: dict[tuple[str, int | None, str], Any] = {}
    for change in changes:
        before, after = change.before or {}, change.after or {}
        shortened = [name for name, value in after.items() if value == LEFT_OUT]
        for name in shortened:
            _require_fit(model := _model(change.model), {name: ""})
            stored = model.objects.filter(pk=change.row).values_list(name, flat=True).first()
            after[name] = texts.get((change.model, change.row, name), stored or "")
            if is_patch(before.get(name)):
                before[name] = patched(after[name], before[name])
                if before[name] is None:
                    raise Refusal(_TOO_OLD)
        if shortened:
            change.save(update_fields=["before", "after"])
        texts |= {(change.model, change.row, name): value for name, value in before.items()}


def _model(label: str) -> Model:
    try:
        return apps.get_model(label)
    except LookupError:
        raise Refusal(_TOO_OLD) from None


def _update(model: Model, updates: dict[int, Values]) -> None:
    """Rows that go back to the same values go together: an import may have changed a hundred thousand."""
    alike = defaultdict(list)
    for row, values in updates.items():
        alike[json.dumps(values)].append(row)
    for rows in alike.values():
        values = updates[rows[0]]
        _require_fit(model, values)
        for batch in batches(rows, _BATCH):
            if model.objects.filter(pk__in=batch).update(**values) < len(batch):
                raise Refusal(_TOO_OLD)


def _delete(model: Model, rows: list[Any]) -> None:
    written_at = Seat.objects.filter(~Q(notes="") | Q(jottings__isnull=False))
    for batch in batches(rows, _BATCH):
        if model is Character and (seat := written_at.filter(character__in=batch).first()):
            raise Refusal(
                gettext_noop("The player of %(name)s keeps notes there. Archive the character instead."), name=seat
            )
        model.objects.filter(pk__in=batch).delete()


def _require_fit(model: Model, values: Values) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    if not all(name in fields and _fits(fields[name], value) for name, value in values.items()):
        raise Refusal(_TOO_OLD)


def _fits(field: "Field[Any, Any]", value: object) -> bool:
    """Say whether the field, as it is today, takes this value unchanged."""
    if value is None:
        return field.null
    try:
        if field.to_python(value) != value:
            return False
        field.run_validators(value)
    except ValidationError:
        return False
    return not field.choices or value in dict(field.flatchoices) or (value == "" and field.blank)
