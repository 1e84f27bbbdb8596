from dataclasses import dataclass

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.catalog.forms import trait_choices
from campaign.models import Campaign, Trait
from campaign.sheets.catalog import Catalog
from campaign.web.editor import ChangesForm
from campaign.web.fields import form_field
from rolls.house_rules.services import INITIATIVE, settings_of
from rolls.models.house_rules import CAMPAIGN, PRICES, RULES, HouseRules, SettingsCard, price_rule
from rolls.play.actors import game_of
from rolls.rules.growth import prices_in_use


@dataclass(frozen=True)
class Card:
    title: object
    note: object
    fields: list[forms.BoundField]

    @property
    def is_figures(self) -> bool:
        return all(field.widget_type == "number" for field in self.fields)


class SettingsForm(ChangesForm):
    """The campaign's name, and the house rules of its action system."""

    name = form_field(Campaign, "name")

    def __init__(self, campaign: Campaign, data: QueryDict | None = None) -> None:
        self.campaign, catalog = campaign, Catalog(campaign)
        house = HouseRules.of(campaign)
        super().__init__(data, initial=settings_of(house, catalog))
        prices = set(map(price_rule, prices_in_use(game_of(house, catalog))))
        gauges = {"", *(gauge.key for gauge in catalog.traits_of(Trait.Kind.GAUGE))}
        self.rules = {
            name: rule
            for name, rule in RULES.items()
            if rule.gauge in gauges and (not rule.systems or campaign.system in rule.systems)
            if rule.section is not PRICES or name in prices
        }
        traits = [
            (_("Attributes"), trait_choices(catalog.traits_of(Trait.Kind.ATTRIBUTE))),
            (_("Skills"), trait_choices(catalog.traits_of(Trait.Kind.SKILL))),
        ]
        for name in self.rules:
            field = form_field(HouseRules, name, show_hidden_initial=True)
            if name in INITIATIVE:
                field = forms.ChoiceField(label=field.label, choices=traits, show_hidden_initial=True)
            self.fields[name] = field

    def columns(self) -> list[list[Card]]:
        sections = dict.fromkeys([CAMPAIGN, *(rule.section for rule in self.rules.values())])
        return [[self._card(section) for section in sections if section.column == column] for column in (1, 2)]

    def _card(self, section: SettingsCard) -> Card:
        fields = [self[name] for name, rule in self.rules.items() if rule.section is section]
        if section is CAMPAIGN:
            return Card(f"{section.title} · {self.campaign.get_system_display()}", "", [self["name"], *fields])
        return Card(dict(section.retitled).get(self.campaign.system, section.title), section.note, fields)
