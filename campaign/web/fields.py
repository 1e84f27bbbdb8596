from typing import Any

from django import forms
from django.db import models
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaign.models.declarations import bounds, field_of
from campaign.models.pages import TEXTS


def form_field(model: type[models.Model], name: str, **options: Any) -> forms.Field:
    """Make a form field with the label, the choices and the limits of the model's field."""
    field = field_of(model, name)
    if isinstance(field, models.TextField):
        is_markdown = name in TEXTS.get(str(model._meta.model_name), ())
        options |= {"form_class": LongText, "widget": forms.Textarea({"rows": 4, "data-markdown": is_markdown})}
    elif isinstance(field, models.IntegerField) and not field.choices:
        options["min_value"], options["max_value"] = bounds(field)
    made = field.formfield(**options)
    assert made is not None
    return made


MOST_DOTS = 10


class Dots(forms.Widget):
    """This widget has one radio button per value, which the stylesheet draws as a row of dots."""

    use_fieldset = True

    def __init__(self, label: object, minimum: int, maximum: int) -> None:
        super().__init__({"role": "radiogroup", "aria-label": label})
        self.minimum, self.maximum = minimum, maximum

    def id_for_label(self, id_: str) -> str:
        return ""

    def use_required_attribute(self, initial: Any) -> bool:
        return False

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        fixed = bool(self.attrs.get("disabled"))
        button = format_html('<input type="radio" name="{}"', name)
        buttons = SafeString(
            "".join(
                f'{button} value="{dot}" aria-label="{dot}"'
                f"{' checked' * (str(dot) == str(value))}{' disabled' * (fixed or dot < self.minimum)}>"
                for dot in range(self.maximum + 1)
            )
        )
        return format_html(
            "<span{}>{}</span>",
            flatatt(self.attrs | (attrs or {}) | {"class": "dot-picker", "disabled": False}),
            buttons,
        )


def rating_field(label: Any, minimum: int, maximum: int) -> forms.IntegerField:
    widget = Dots(label, minimum, maximum) if maximum <= MOST_DOTS else None
    return forms.IntegerField(label=label, min_value=minimum, max_value=maximum, widget=widget)


class LongText(forms.CharField):
    """Browsers send a line break as two characters but count it as one."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
