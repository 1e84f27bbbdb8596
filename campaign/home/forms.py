from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models.campaigns import system_choices
from campaign.starters import STARTERS


class CampaignForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=limits.NAME, widget=forms.TextInput({"autofocus": True}))
    system = forms.ChoiceField(choices=system_choices, initial=lambda: next(iter(STARTERS)))
    starters = STARTERS
