"""What the tables of rows inside a page share."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext

from campaign.admin.forms import RowForm


class InlineForm(RowForm):
    def __init__(self, *args: Any, parent: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.belong_to(parent)

    def belong_to(self, parent: Any) -> None:
        """Ties the row to the one whose page this is, and limits its choices to that campaign."""
        raise NotImplementedError

    def fix(self, name: str, value: object, label: object) -> None:
        """The journal knows the row by this link, so it is removed and added, never re-pointed."""
        if isinstance(field := self.fields.get(name), forms.ChoiceField):
            field.disabled, field.show_hidden_initial = True, False
            field.choices, self.initial[name] = [(value, label)], value


class Rows(forms.BaseInlineFormSet[Any, Any, forms.ModelForm[Any]]):
    def get_unique_error_message(self, unique_check: Sequence[str]) -> str:
        """Django's own names the fields as the code does."""
        return gettext("The same one is there twice in these rows. Keep only one.")


class InlineRows(Rows):
    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {"parent": self.instance}

    def add_fields(self, form: forms.ModelForm[Any], index: int | None) -> None:
        super().add_fields(form, index)
        for field in form.fields.values():
            if not field.widget.is_hidden:  # The admin's tables give their inputs no label.
                field.widget.attrs["aria-label"] = field.label

    def clean(self) -> None:
        super().clean()
        kept = [form for form in self.forms if not form.cleaned_data.get("DELETE")]
        if any(form.instance.pk is None for form in kept if form in self.initial_forms):
            raise ValidationError(gettext("One of these rows has since been removed. Mark it for deletion to go on."))
        if any(self.errors) or not self.has_changed():
            return
        shown = {form.instance.pk for form in self.forms}
        rows = [row for row in self.get_queryset() if row.pk not in shown]
        rows += [form.instance for form in kept if form.instance.pk or form.has_changed()]
        if len({row.ref for row in rows}) < len(rows):
            raise ValidationError(gettext("A row that you added has since been added by someone else."))


class Inline(admin.TabularInline[Any, Any]):
    formset = InlineRows
    extra = 0
    links: tuple[str, ...] = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related(*self.links)
