"""Forms that save only what was touched, and check it as the site's own forms do."""

from typing import Any

from django import forms
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.db.models import Q, QuerySet

from campaign.explain import explain
from campaign.models.keys import new_key
from campaign.sheets.validation import Problems


class RowForm(forms.ModelForm[Any]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            # The page sends back what it first showed, which tells an edit from a value that has gone stale.
            field.show_hidden_initial = bool(self.instance.pk) and name not in self.declared_fields
            if isinstance(field.widget, RelatedFieldWidgetWrapper):
                field.widget = field.widget.widget

    def problems(self) -> Problems:
        """Those of `instance`, which by now holds what would be saved."""
        return {}

    def offer(self, name: str, rows: QuerySet[Any]) -> None:
        """Limit a field to those of `rows` that are in use, and the one that it already has."""
        if isinstance(field := self.fields.get(name), forms.ModelChoiceField):
            field.queryset = rows.filter(Q(retired=False) | Q(pk=self.initial.get(name)))

    def clean(self) -> dict[str, Any] | None:
        for name in self.cleaned_data:
            if self[name].html_initial_name in self.data and name not in self.changed_data:
                self.cleaned_data[name] = getattr(self.instance, name)
        return super().clean()

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and not self.errors and self.has_changed():
            for name, refusal in self.problems().items():
                self.add_error(name if name in self.fields else None, explain(refusal))


class PageForm(RowForm):
    token = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_key)
