"""These forms save only what was touched, and show the invariants that saving them broke."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape
from typing import Any

from django import forms
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.core.exceptions import ValidationError
from django.db.models import Max, Q
from django.db.models.fields import BLANK_CHOICE_DASH
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from campaign.explain import explain
from campaign.journal.invariants import Problem
from campaign.models import Picture
from campaign.models.declarations import InAdmin, Model, campaign_of, declaration_of, links_of, rows_of
from campaign.models.journalled import Keyed
from campaign.models.keys import new_key
from campaign.models.named import Named
from campaign.pictures.forms import PictureField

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
        """The same forms, when they are read again in this block, have these errors."""
        previous = _shown.set(self._by_prefix)
        try:
            yield
        finally:
            _shown.reset(previous)


class LongSelect(forms.Select):
    """Django draws each option with three templates, which takes a quarter of a second for a large cast."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value) or [""]
        options = "".join(
            f'<option value="{escape(str(key))}"{" selected" * (str(key) in chosen)}>{escape(str(label))}</option>'
            for key, label in self.choices
        )
        return format_html(
            '<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), SafeString(options)
        )


class RowForm(forms.ModelForm[Any]):
    def __init__(self, *args: Any, parent: Any = None, **kwargs: Any) -> None:
        """`parent` is the row on whose page this one stands."""
        super().__init__(*args, **kwargs)
        row = self.instance
        self._declared = declaration_of(type(row)).admin or InAdmin()
        for name, field in self.fields.items():
            # The page sends back what it first showed, which tells an edit from a value that has gone stale.
            field.show_hidden_initial = bool(row.pk) and name not in self.declared_fields
            if isinstance(field.widget, RelatedFieldWidgetWrapper):
                field.widget = field.widget.widget
        if parent:
            setattr(row, self._declared.inside, parent)
            if "campaign" in links_of(type(row)):
                row.campaign = campaign_of(parent)
        for name, target in links_of(type(row)).items() if parent or row.pk else ():
            if isinstance(link := self.fields.get(name), forms.ModelChoiceField) and "declared" in vars(target):
                self._offer(name, link, target)

    def _offer(self, name: str, field: "forms.ModelChoiceField[Any]", target: Model) -> None:
        """Limit a link to the campaign's rows that are in use, and the one that it already has."""
        row = self.instance
        if target is Picture:
            self.fields[name] = PictureField(
                campaign_of(row), label=field.label, namespace="admin:", show_hidden_initial=True
            )
            self.initial[name] = getattr(row, name)
        elif row.pk and self._declared.inside and not isinstance(row, Keyed):
            self.fix(name, getattr(row, f"{name}_id"), getattr(row, name))
        else:
            rows = rows_of(target, campaign_of(row)).filter(self._declared.offers.get(name, Q()))
            field.widget = LongSelect(field.widget.attrs)
            field.queryset = (
                rows.filter(Q(retired=False) | Q(pk=self.initial.get(name))) if issubclass(target, Named) else rows
            )
            if not issubclass(target, Named) and (search := declaration_of(target).search) and search.title:
                field.widget.choices = lambda: [*BLANK_CHOICE_DASH, *rows.values_list("pk", search.title)]

    def fix(self, name: str, value: object, label: object) -> None:
        """The journal knows a row with no key by its links, so it is removed and added, never re-pointed."""
        if isinstance(field := self.fields[name], forms.ChoiceField):
            field.disabled, field.show_hidden_initial = True, False
            field.choices, self.initial[name] = [(value, label)], value

    def clean(self) -> dict[str, Any] | None:
        for name in self.cleaned_data:
            if self[name].html_initial_name in self.data and name not in self.changed_data:
                self.cleaned_data[name] = getattr(self.instance, name)
        for name, of in self._declared.maximums.items():
            if of in self.changed_data and name not in self.changed_data and {name, of} <= self.cleaned_data.keys():
                self.cleaned_data[name] = min(self.cleaned_data[name], self.cleaned_data[of])
        return super().clean()

    def full_clean(self) -> None:
        super().full_clean()
        for name, refusal in {each.field: each.refusal for each in _shown.get({}).get(self.prefix, ())}.items():
            self.add_error(name if name in self.fields else None, explain(refusal))


class AdminPageForm(RowForm):
    token = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_key)

    def save(self, commit: bool = True) -> Any:
        """A new row comes last, unless it is given a place."""
        row = self.instance
        if not row.pk and getattr(row, "order", None) == 0:
            row.order = rows_of(type(row), campaign_of(row)).aggregate(last=Max("order", default=0))["last"] + 1
        return super().save(commit)


class PlainFormSet(forms.BaseInlineFormSet[Any, Any, forms.ModelForm[Any]]):
    def get_unique_error_message(self, unique_check: Sequence[str]) -> str:
        """Django's own message names the fields as the code does."""
        return gettext("The same one is there twice in these rows. Keep only one.")


class JournalledFormSet(PlainFormSet):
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
