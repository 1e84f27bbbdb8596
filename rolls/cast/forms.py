"""The small forms beside a character in the cast."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.dice import MINUS_SIGNS
from campaign.models import Condition, SavedSpell
from campaign.web.fields import form_field
from rolls.play.forms import flag_field, reason_field, typed_field


def _number(label: Any, lowest: int, highest: int, placeholder: str) -> forms.IntegerField:
    """The bounds are for the browser. The rules check them, with a clearer message than a form's."""
    widget = forms.NumberInput({"min": lowest, "max": highest, "placeholder": placeholder})
    return forms.IntegerField(label=label, required=False, widget=widget)


class VitalityForm(forms.Form):
    amount = forms.CharField(label=_("Points or dice"), max_length=limits.NAME)
    heals = flag_field()
    damage_kind = form_field(SavedSpell, "damage_kind")
    typed = typed_field()
    reason = reason_field()

    def clean(self) -> dict[str, Any]:
        """As in the command box, +3 heals and -3 wounds. Enter presses Wound, so the sign overrules that button."""
        asked = self.cleaned_data
        amount = asked.get("amount", "").translate(MINUS_SIGNS)
        if amount.startswith("+") or (amount.startswith("-") and not asked["heals"]):
            asked.update(amount=amount[1:], heals=amount[0] == "+")
        return asked


class GaugeForm(forms.Form):
    gauge = forms.SlugField()
    points = forms.IntegerField(min_value=-limits.RATING, max_value=limits.RATING)


class ConditionForm(forms.Form):
    name = forms.CharField(
        label=_("Condition"), max_length=limits.NAME, widget=forms.TextInput({"size": 12, "placeholder": _("Stunned")})
    )
    modifier = _number(_("Modifier"), -limits.MODIFIER, limits.MODIFIER, "0")
    rounds = _number(_("Rounds"), 1, limits.CONDITION_ROUNDS, "∞")
    days = _number(_("Days"), 1, limits.REST_DAYS, "∞")
    against = forms.BooleanField(label=_("On attacks against its bearer, like cover"), required=False)
    until = form_field(Condition, "until")
    lift = flag_field()

    @classmethod
    def fields_of(cls, condition: object) -> dict[str, object]:
        return {name: getattr(condition, name, None) or "" for name in cls.base_fields}
