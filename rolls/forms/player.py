from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from rolls.forms.fields import flag_field, key_field, reason_field, typed_field
from rolls.rules.attacks import Attack, WishToParry
from rolls.rules.checks import Roll
from rolls.rules.plans import Plan, Side
from rolls.rules.strikes import Strike


class AskForm(forms.Form):
    """Difficulty and bonuses are the GM's to set, so a player's form has none."""

    mode = forms.ChoiceField(choices=[(name, name) for name in ("action", "magic", "attack", "parry")], required=False)
    trait_0 = key_field()
    trait_1 = key_field()
    trait_2 = key_field()
    target = key_field()
    willpower = flag_field()
    intent = forms.CharField(label=_("What do you try?"), required=False, max_length=limits.COMMAND)

    def plan(self, asker: str) -> Plan:
        asked = self.cleaned_data
        if asked["mode"] == "attack":
            targets = (asked["target"],) if asked["target"] else ()
            return Attack((Strike(asker, targets, willpower=asked["willpower"]),), reason=asked["intent"])
        if asked["mode"] == "parry":
            return WishToParry(asker, reason=asked["intent"])
        magic = asked["mode"] == "magic"
        traits = () if magic else tuple(filter(None, (asked[f"trait_{slot}"] for slot in range(3))))
        return Roll((Side(asker, traits, magic, willpower=asked["willpower"]),), reason=asked["intent"])


class OwnDiceForm(forms.Form):
    part = forms.SlugField()
    typed = typed_field()


class AnswerForm(forms.Form):
    granted = flag_field()
    secret = flag_field()
    reason = reason_field()


class SettleForm(forms.Form):
    shown = key_field()
    secret = flag_field()
