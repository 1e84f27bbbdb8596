"""The small forms beside a character in the cast."""

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from rolls.forms.fields import flag_field, reason_field, typed_field
from rolls.play.scene import SWITCHES


class VitalityForm(forms.Form):
    amount = forms.CharField(label=_("Points or dice"), max_length=limits.NAME)
    heals = flag_field()
    typed = typed_field()
    reason = reason_field()


class GaugeForm(forms.Form):
    gauge = forms.SlugField()
    points = forms.IntegerField(min_value=-limits.RATING, max_value=limits.RATING)


class SwitchForm(forms.Form):
    switch = forms.ChoiceField(choices=[(name, name) for name in SWITCHES])
    on = flag_field()


class ConditionForm(forms.Form):
    name = forms.CharField(label=_("Condition"), max_length=limits.NAME)
    modifier = forms.IntegerField(label=_("Modifier"), required=False)
    rounds = forms.IntegerField(label=_("Rounds"), required=False)
    lift = flag_field()


class TurnForm(forms.Form):
    deed = forms.ChoiceField(choices=[(name, name) for name in ("pass", "brief", "draw")])
    weapon = forms.SlugField(required=False)
    secret = flag_field()
    reason = reason_field()
