from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from rolls.play.fields import key_field
from rolls.rules.growth import BuyDot


class ApprovalForm(forms.Form):
    price = forms.IntegerField(label=_("Price"), min_value=0, max_value=limits.RATING**2)
    shown = key_field()


class DotForm(ApprovalForm):
    trait = key_field()
    rating = forms.IntegerField(min_value=0, max_value=limits.RATING)

    def plan(self, buyer: str) -> BuyDot:
        return BuyDot(buyer, *(self.cleaned_data[name] for name in ("trait", "rating", "price")))
