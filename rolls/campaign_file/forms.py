from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.models import Campaign
from campaign.names import fold


class CampaignFileForm(forms.Form):
    file = forms.FileField(error_messages={"required": _("Choose a file."), "empty": _("This file is empty.")})


class DeletionForm(forms.Form):
    name = forms.CharField(
        label=_("To confirm, type the campaign's name"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data)
        self.campaign = campaign

    def clean_name(self) -> str:
        if fold(self.cleaned_data["name"]) != fold(self.campaign.name):
            raise forms.ValidationError(gettext("That is not this campaign's name. Nothing was deleted."))
        return self.campaign.name
