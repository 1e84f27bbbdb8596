"""Forms that save only what was touched, and show the invariants that saving them broke."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django import forms
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.db.models import Q, QuerySet

from campaign.explain import explain
from campaign.journal.invariants import Problem
from campaign.models.keys import new_key

_shown: ContextVar[dict[str | None, list[Problem]]] = ContextVar("shown")


class Rejected(Exception):
    """Saving a page broke an invariant. Each problem goes to the form of its row, or else to the first form."""

    def __init__(self, problems: list[Problem], page: list[forms.ModelForm[Any]]) -> None:
        self._by_prefix: dict[str | None, list[Problem]] = {}
        for problem in problems:
            form = next((form for form in page if form.instance == problem.row), page[0])
            self._by_prefix.setdefault(form.prefix, []).append(problem)

    @contextmanager
    def shown(self) -> Iterator[None]:
        """The same forms, read again in this block, have these errors."""
        previous = _shown.set(self._by_prefix)
        try:
            yield
        finally:
            _shown.reset(previous)


class RowForm(forms.ModelForm[Any]):
    # Each of these fields comes down with its maximum, unless it was itself changed.
    maximums: dict[str, str] = {}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            # The page sends back what it first showed, which tells an edit from a value that has gone stale.
            field.show_hidden_initial = bool(self.instance.pk) and name not in self.declared_fields
            if isinstance(field.widget, RelatedFieldWidgetWrapper):
                field.widget = field.widget.widget

    def limit(self, name: str, rows: QuerySet[Any]) -> None:
        if isinstance(field := self.fields.get(name), forms.ModelChoiceField):
            field.queryset = rows

    def offer(self, name: str, rows: QuerySet[Any]) -> None:
        """Limit a field to those of `rows` that are in use, and the one that it already has."""
        self.limit(name, rows.filter(Q(retired=False) | Q(pk=self.initial.get(name))))

    def clean(self) -> dict[str, Any] | None:
        for name in self.cleaned_data:
            if self[name].html_initial_name in self.data and name not in self.changed_data:
                self.cleaned_data[name] = getattr(self.instance, name)
        for name, of in self.maximums.items():
            if of in self.changed_data and name not in self.changed_data and {name, of} <= self.cleaned_data.keys():
                self.cleaned_data[name] = min(self.cleaned_data[name], self.cleaned_data[of])
        return super().clean()

    def full_clean(self) -> None:
        super().full_clean()
        for name, refusal in {each.field: each.refusal for each in _shown.get({}).get(self.prefix, ())}.items():
            self.add_error(name if name in self.fields else None, explain(refusal))


class PageForm(RowForm):
    token = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_key)
