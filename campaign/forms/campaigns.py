from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Campaign


class CampaignForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=limits.NAME, widget=forms.TextInput({"autofocus": True}))
    system = forms.ChoiceField(choices=Campaign.System.choices, initial=Campaign.System.D10.value)
