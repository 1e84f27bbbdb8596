"""A row's editor carries the values it was opened with, and saves only what was changed."""

import json
from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from campaign.journal.revisions import Conflict, Revision
from campaign.models.declarations import field_of
from campaign.models.journalled import Journalled, Values
from campaign.web.responses import REFUSED, valid


class Editor(forms.Form):
    """The fields that a subclass adds bear the names of the row's."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    overrides = forms.CharField(widget=forms.HiddenInput, required=False)

    together: tuple[tuple[str, ...], ...] = ()

    def __init__(self, row: Journalled, data: QueryDict | None, **more: Any) -> None:
        # A clue's dialog opens over its scene's form, which has fields of the same names.
        super().__init__(data, auto_id=f"{row._meta.model_name}_%s")
        self.fields |= self.more_fields()
        self.columns = {
            name: field_of(type(row), name).attname for name in self.fields if name not in Editor.base_fields
        }
        opened = {column: getattr(row, column) for column in self.columns.values()} | more
        self.initial = {name: opened[column] for name, column in self.columns.items()}
        self.initial["seen"] = json.dumps(opened)
        self.opened = opened | _read_seen(data.get("seen", "") if data else "", opened)
        self.is_new = row.pk is None

    def more_fields(self) -> dict[str, forms.Field]:
        return {}

    @property
    def typed(self) -> Values:
        return {
            column: getattr(self.cleaned_data[name], "pk", self.cleaned_data[name])
            for name, column in self.columns.items()
        }

    @property
    def edit(self) -> Revision:
        return Revision(self.typed, {} if self.is_new else self.opened, self.cleaned_data["overrides"], self.together)

    def contested(self, conflict: Conflict) -> list[tuple[Any, str]]:
        """Return the label of each field at stake, and what the other person wrote there."""
        return [
            (self[name].label, self.worded(name, conflict.theirs[column]))
            for name, column in self.columns.items()
            if column in conflict.theirs
        ]

    def worded(self, name: str, value: Any) -> str:
        """Return a contested value as text, or nothing if it cannot be quoted."""
        return value if isinstance(value, str) else ""


def save_dialog(request: HttpRequest, form: Editor, save: Callable[[Revision], object]) -> HttpResponse | None:
    """Save what a dialog's form holds, or answer with the edit by someone else that it would replace."""
    try:
        save(valid(form).edit)
    except Conflict as conflict:
        context = {"conflict": conflict, "contested": form.contested(conflict)}
        return render(request, "scenes/conflict.html", context, status=REFUSED)
    return None


def _read_seen(text: str, opened: dict[str, Any]) -> dict[str, Any]:
    """It needs no signature: a false one changes only which of its sender's own values are saved."""
    try:
        seen = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        return {}
    return {
        name: value
        for name, value in seen.items()
        if name in opened and isinstance(value, list) == isinstance(opened[name], list)
    }


class ChangesForm(forms.Form):
    """This form remembers what it showed, so that saving it does not take back what someone else changed meanwhile."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}
