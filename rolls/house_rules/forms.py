from dataclasses import dataclass

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.catalog.forms import trait_choices
from campaign.health import DamagePool
from campaign.models import Campaign, Gear, Trait
from campaign.models.gear import POOL_FIELDS
from campaign.names import sort_key
from campaign.sheets.catalog import Catalog
from campaign.sheets.new_campaign import starter_gear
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
        self._has_levels = house.has_levels
        prices = set(map(price_rule, prices_in_use(game_of(house, catalog))))
        gauges = {"", *(gauge.key for gauge in catalog.traits_of(Trait.Kind.GAUGE))}
        self.rules = {
            name: rule
            for name, rule in RULES.items()
            if rule.gauge in gauges and (not rule.systems or campaign.system in rule.systems)
            if not (rule.for_points and house.has_levels)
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

    @property
    def turns_levels_on(self) -> bool:
        return not self._has_levels and self.changes.get("wounds") == HouseRules.Wounds.LEVELS

    def columns(self) -> list[list[Card]]:
        sections = dict.fromkeys([CAMPAIGN, *(rule.section for rule in self.rules.values())])
        return [[self._card(section) for section in sections if section.column == column] for column in (1, 2)]

    def _card(self, section: SettingsCard) -> Card:
        fields = [self[name] for name, rule in self.rules.items() if rule.section is section]
        if section is CAMPAIGN:
            return Card(f"{section.title} · {self.campaign.get_system_display()}", "", [self["name"], *fields])
        return Card(dict(section.retitled).get(self.campaign.system, section.title), section.note, fields)


class PoolsForm(forms.Form):
    """The damage pools of the GM's own weapons, to confirm. The starter set's weapons have theirs."""

    def __init__(self, campaign: Campaign, data: QueryDict | None) -> None:
        super().__init__(data)
        catalog = Catalog(campaign)
        usual = {(each.key, each.dice) for each in starter_gear(campaign, list(catalog.traits.values()))}
        weapons = (each for each in catalog.gear.values() if each.is_weapon and not each.retired)
        self.weapons = sorted(weapons, key=lambda each: sort_key(each.name))
        # A weapon that was added after the page was drawn keeps its proposal.
        self._own = [
            each
            for each in self.weapons
            if (each.key, each.dice) not in usual and (data is None or f"pool.{each.key}" in data)
        ]
        for weapon in self._own:
            for name, value in zip(POOL_FIELDS, weapon.damage_pool, strict=True):
                field = form_field(Gear, name, initial=value, required=name != "adds_strength")
                field.widget.attrs["aria-label"] = f"{weapon.name}, {field.label}"
                self.fields[f"{name}.{weapon.key}"] = field

    def rows(self) -> list[tuple[Gear, list[forms.BoundField]]]:
        return [
            (each, [self[f"{name}.{each.key}"] for name in POOL_FIELDS if each in self._own]) for each in self.weapons
        ]

    @property
    def pools(self) -> dict[str, DamagePool]:
        said = self.cleaned_data
        return {each.key: DamagePool._make(said[f"{name}.{each.key}"] for name in POOL_FIELDS) for each in self._own}
