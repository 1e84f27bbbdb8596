"""An undo puts back the rows that an entry changed. They may have been stored by an older version of Paravent."""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import Field
from django.dispatch import Signal

from campaign.batches import batches
from campaign.journal.invariants import Model, Writes
from campaign.journal.patches import is_patch, patched
from campaign.journal.recorder import unrecorded
from campaign.models import Change, Character, Entry, Seat
from campaign.models.journalled import Values
from campaign.refusal import Refusal, gettext_noop

# This is sent for each `row` that is about to get older `values` back, before anything of its entry is undone.
restoring = Signal()

_BATCH = 500
_TOO_OLD = gettext_noop(
    "This entry dates from before an update of Paravent that changed what it touched, so it can no longer be undone. "
    "Edit by hand instead."
)


def restore(entry: Entry, writes: Writes) -> None:
    """Call it in a transaction. A field that has been added since keeps its value, or takes its default."""
    changes = list(entry.changes.exclude(model="").order_by("-pk"))
    try:
        with unrecorded():
            _announce(changes)
            for (label, were_created), run in groupby(changes, lambda change: (change.model, change.before is None)):
                if were_created:
                    _delete(_model(label), [change.row for change in run])
                else:
                    _put_back(_model(label), run, writes)
    except IntegrityError:
        raise Refusal(_TOO_OLD) from None


def _announce(changes: list[Change]) -> None:
    heard = {label for label in {change.model for change in changes} if restoring.has_listeners(_model(label))}
    for change in changes:
        if change.model in heard and change.before and change.after:
            values = {name: value for name, value in change.before.items() if not is_patch(value)}
            _require_fit(_model(change.model), values)
            restoring.send(_model(change.model), row=change.row, values=values)


def _put_back(model: Model, changes: Iterable[Change], writes: Writes) -> None:
    updates: defaultdict[int, Values] = defaultdict(dict)
    for change in changes:
        assert change.before is not None
        assert change.row is not None
        if change.after is None:
            _require_fit(model, change.before)
            model.objects.create(**change.before | {"pk": change.row})
        else:
            updates[change.row] |= _spelled_out(model, change.row, change.before, updates[change.row])
        writes.add(model, change.row, change.before)
    _update(model, updates)


def _spelled_out(model: Model, row: int, before: Values, pending: Values) -> Values:
    """Turn each patch into its text. `pending` holds what later changes of the same entry are about to put back."""
    values = dict(before)
    for name in (name for name, value in before.items() if is_patch(value)):
        _require_fit(model, {name: ""})
        now = pending[name] if name in pending else model.objects.filter(pk=row).values_list(name, flat=True).first()
        if (text := patched(now or "", before[name])) is None:
            raise Refusal(_TOO_OLD)
        values[name] = text
    return values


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
    for batch in batches(rows, _BATCH):
        if model is Character and (seat := Seat.objects.filter(character__in=batch).exclude(notes="").first()):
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
