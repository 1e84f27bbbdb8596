from typing import Any

from django import forms
from django.db import models

from campaign.models.declarations import bounds, field_of
from campaign.web.widgets import LongText


def form_field(model: type[models.Model], name: str, **options: Any) -> forms.Field:
    """With the label, the choices and the limits of the model's field."""
    field = field_of(model, name)
    if isinstance(field, models.TextField):
        options |= {"form_class": LongText, "widget": forms.Textarea({"rows": 4})}
    elif isinstance(field, models.IntegerField) and not field.choices:
        options["min_value"], options["max_value"] = bounds(field)
    made = field.formfield(**options)
    assert made is not None
    return made
