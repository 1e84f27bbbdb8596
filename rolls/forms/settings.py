from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.forms.catalog import trait_choices
from campaign.forms.changes import ChangesForm
from campaign.models import Campaign, Trait
from campaign.sheets.catalog import Catalog
from rolls.models import HouseRules
from rolls.play.settings import INITIATIVE, settings_of


def _label(name: str) -> Any:
    return capfirst(HouseRules._meta.get_field(name).verbose_name)  # type: ignore[union-attr]


def _switch(name: str) -> forms.BooleanField:
    return forms.BooleanField(label=_label(name), required=False)


class SettingsForm(ChangesForm):
    name = forms.CharField(label=_("Name"), max_length=limits.NAME)
    tens = forms.ChoiceField(label=_label("tens"), choices=HouseRules.Tens.choices)
    ones = forms.ChoiceField(label=_label("ones"), choices=HouseRules.Ones.choices)
    botch = forms.ChoiceField(label=_label("botch"), choices=HouseRules.Botch.choices)
    wide_difficulty = _switch("wide_difficulty")
    strictly_under = _switch("strictly_under")
    naturals = _switch("naturals")
    players_roll = _switch("players_roll")
    players_see_odds = _switch("players_see_odds")

    def __init__(self, campaign: Campaign, data: QueryDict | None = None) -> None:
        catalog = Catalog(campaign)
        super().__init__(data, initial=settings_of(HouseRules.of(campaign), catalog))
        if campaign.system != Campaign.System.D20:
            del self.fields["strictly_under"], self.fields["naturals"]
        choices = [
            (_("Attributes"), trait_choices(catalog.traits_of(Trait.Kind.ATTRIBUTE))),
            (_("Skills"), trait_choices(catalog.traits_of(Trait.Kind.SKILL))),
        ]
        for name in INITIATIVE:
            self.fields[name] = forms.ChoiceField(label=_label(name), choices=choices, show_hidden_initial=True)
