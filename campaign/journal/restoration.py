"""Putting back the rows that an entry changed. They may have been stored by an older version of Paravent."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import Field

from campaign.journal.invariants import Model, Writes
from campaign.journal.recorder import unrecorded
from campaign.models import Character, Entry, Seat
from campaign.models.journalled import Values
from campaign.refusal import Refusal, gettext_noop

_BATCH = 500
_TOO_OLD = gettext_noop(
    "This entry dates from before an update of Paravent that changed what it touched, so it can no longer be undone. "
    "Edit by hand instead."
)


def restore(entry: Entry, writes: Writes) -> None:
    """Call it in a transaction. A field that has been added since keeps its value, or takes its default."""
    changes = entry.changes.exclude(model="").order_by("-pk")
    with unrecorded():
        for (label, were_created), run in groupby(changes, lambda change: (change.model, change.before is None)):
            model = _model(label)
            if were_created:
                _delete(model, [change.row for change in run])
                continue
            updates: defaultdict[Any, Values] = defaultdict(dict)
            try:
                for change in run:
                    assert change.before is not None
                    assert change.row is not None
                    if change.after is None:
                        _recreate(model, change.row, change.before)
                    else:
                        updates[change.row] |= change.before
                    writes.add(model, change.row, change.before)
                _update(model, updates)
            except IntegrityError:
                raise Refusal(_TOO_OLD) from None


def _model(label: str) -> Model:
    try:
        return apps.get_model(label)
    except LookupError:
        raise Refusal(_TOO_OLD) from None


def _recreate(model: Model, row: int, values: Values) -> None:
    _require_fit(model, values)
    model.objects.create(**values | {"pk": row})


def _update(model: Model, updates: dict[int, Values]) -> None:
    """Rows that go back to the same values go together: an import may have changed a hundred thousand."""
    alike = defaultdict(list)
    for row, values in updates.items():
        alike[json.dumps(values)].append(row)
    for rows in alike.values():
        values = updates[rows[0]]
        _require_fit(model, values)
        for batch in _batches(rows):
            if model.objects.filter(pk__in=batch).update(**values) < len(batch):
                raise Refusal(_TOO_OLD)


def _delete(model: Model, rows: list[Any]) -> None:
    for batch in _batches(rows):
        if model is Character and (seat := Seat.objects.filter(character__in=batch).exclude(notes="").first()):
            raise Refusal(
                gettext_noop("The player of %(name)s keeps notes there. Archive the character instead."), name=seat
            )
        model.objects.filter(pk__in=batch).delete()


def _batches(rows: list[int]) -> Iterator[list[int]]:
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))


def _require_fit(model: Model, values: Values) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    if not all(name in fields and _fits(fields[name], value) for name, value in values.items()):
        raise Refusal(_TOO_OLD)


def _fits(field: "Field[Any, Any]", value: object) -> bool:
    """Whether the field, as it is today, takes this value unchanged."""
    if value is None:
        return field.null
    try:
        if field.to_python(value) != value:
            return False
        field.run_validators(value)
    except ValidationError:
        return False
    return not field.choices or value in dict(field.flatchoices) or (value == "" and field.blank)
