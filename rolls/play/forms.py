from functools import cache
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign import limits
from rolls.play.table import Table
from rolls.rules.plans import Side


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


PARTY, IMPROVISED = "all", "improvised"
MODES = {"action": _("Action"), "attack": _("Attack"), "magic": _("Magic"), "opposed": _("Opposed")}

Choices = dict[str, Any]


class RollForm(forms.Form):
    """Who rolls what in the GM's panel. Features extend it with their own fields."""

    who = key_field()
    among = KeysField()
    mode = forms.ChoiceField(choices=MODES, required=False)
    trait_0 = key_field()
    trait_1 = key_field()
    trait_2 = key_field()
    bare = forms.IntegerField(label=_("Dice or chances"), required=False)
    difficulty = forms.IntegerField(label=_("Difficulty"), required=False)
    magic_difficulty = forms.IntegerField(label=_("Difficulty"), required=False)
    needed = forms.IntegerField(label=_("Successes needed"), required=False)
    bonus = forms.IntegerField(label=_("Bonus"), required=False)
    willpower = flag_field()
    speciality = flag_field()
    reason = reason_field()
    typed = typed_field()

    # The difficulty that the panel proposed for its spell when it was drawn.
    proposed = forms.IntegerField(required=False)
    # It is sent by a button that rolls its own fields, whatever else the panel holds.
    plain = flag_field()

    def __init__(self, data: QueryDict) -> None:
        # Few fields are ever sent. Not copying and cleaning the rest saves 2 ms, which a roll's request needs to stay
        # within twice the bare view.
        sent = {name: field for name, field in self.declared_fields.items() if name in data}
        self.base_fields = {}  # type: ignore[misc]
        super().__init__(data)
        self.fields = sent

    @classmethod
    @cache
    def blank(cls) -> Choices:
        return {name: field.clean(None) for name, field in cls.declared_fields.items()}

    def clean(self) -> Choices:
        choices = self.blank() | self.cleaned_data
        return choices | {"proposed": None} if choices["plain"] else choices


def sides_of(choices: Choices, table: Table) -> tuple[Side, ...]:
    magic = choices["mode"] == "magic"
    if choices["who"] == IMPROVISED:
        return (Side(bare=choices["bare"], magic=magic, **options_of(choices)),)
    rollers = table.named(choices["among"] if choices["who"] == PARTY else [choices["who"]])
    return tuple(Side(key, () if magic else traits_of(choices), magic, **options_of(choices)) for key in rollers)


def traits_of(choices: Choices) -> tuple[str, ...]:
    return tuple(filter(None, (choices[f"trait_{slot}"] for slot in range(3))))


def options_of(choices: Choices) -> Choices:
    magic = None if choices["magic_difficulty"] == choices["proposed"] else choices["magic_difficulty"]
    return {
        "difficulty": magic if choices["mode"] == "magic" else choices["difficulty"],
        "speciality": choices["speciality"] and choices["mode"] != "magic",
        "needed": 1 if choices["needed"] is None or choices["mode"] == "opposed" else choices["needed"],
        "bonus": choices["bonus"] or 0,
        "willpower": choices["willpower"],
    }
