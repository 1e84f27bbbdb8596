from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits


class KeysField(forms.Field):
    """Several keys under one name. Whether they exist is for the table to say, under the campaign's lock."""

    widget = forms.MultipleHiddenInput

    def __init__(self) -> None:
        super().__init__(required=False)

    def to_python(self, value: Any) -> list[str]:
        return [forms.SlugField().clean(key) for key in dict.fromkeys(value or ()) if key]


class NumbersField(forms.Field):
    """Several whole numbers under one name. A blank one is None."""

    widget = forms.MultipleHiddenInput

    def __init__(self) -> None:
        super().__init__(required=False)

    def to_python(self, value: Any) -> list[int | None]:
        return [forms.IntegerField(required=False).clean(number) for number in value or ()]


def key_field() -> forms.SlugField:
    return forms.SlugField(required=False)


def flag_field() -> forms.BooleanField:
    return forms.BooleanField(required=False)


def typed_field() -> forms.CharField:
    return forms.CharField(label=_("Your own dice"), required=False, max_length=limits.COMMAND)


def reason_field() -> forms.CharField:
    return forms.CharField(label=_("Reason"), required=False, max_length=limits.COMMAND)


class DiceForm(forms.Form):
    typed = typed_field()
