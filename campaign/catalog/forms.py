from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.health import DamagePool
from campaign.models import Gear, Heading, Trait
from campaign.models.gear import POOL_FIELDS
from campaign.models.validators import validate_notation
from campaign.names import sort_key
from campaign.sheets.catalog import Catalog
from campaign.web.editor import ChangesForm
from campaign.web.fields import form_field


def trait_choices(traits: list[Trait]) -> list[tuple[str, str]]:
    return [(trait.key, trait.name) for trait in sorted(traits, key=lambda trait: sort_key(trait.name))]


class NamedForm(ChangesForm):
    name = forms.CharField(label=_("Name"), max_length=limits.NAME, widget=forms.TextInput({"autofocus": True}))


class TraitForm(NamedForm):
    group = forms.ChoiceField(label=_("Group"), required=False)
    minimum = forms.IntegerField(label=_("Minimum"), min_value=0, max_value=limits.RATING)
    maximum = forms.IntegerField(label=_("Maximum"), min_value=1, max_value=limits.RATING)
    start = forms.IntegerField(
        label=_("Value on a new sheet"),
        help_text=_("Leave it empty for the minimum."),
        min_value=0,
        max_value=limits.RATING,
        required=False,
    )
    starts_full = forms.BooleanField(label=_("The gauge starts full"), required=False)
    players_spend = form_field(Trait, "players_spend")
    players_raise = form_field(Trait, "players_raise")
    refills = form_field(Trait, "refills")

    def __init__(self, trait: Trait, catalog: Catalog, data: QueryDict | None = None) -> None:
        initial = {name: getattr(trait, name) for name in self.base_fields} | {"start": trait.start or None}
        super().__init__(data, initial=initial)
        groups = {each.group for each in [trait, *catalog.traits.values()] if each.kind == trait.kind}
        groups |= {traits.group for traits in catalog.starter.traits if traits.kind == trait.kind}
        choices = [(code, label) for code, label in [*Trait.Group.choices, ("", _("No group"))] if code in groups]
        cast("forms.ChoiceField", self.fields["group"]).choices = choices
        self.fields["group"].required = "" not in groups
        if groups == {""}:
            del self.fields["group"]
        if trait.is_gauge:
            self.fields["start"].label = _("Size of the gauge on a new sheet")
        else:
            for name in ("starts_full", "players_spend", "players_raise", "refills"):
                del self.fields[name]

    def clean_start(self) -> int:
        return self.cleaned_data["start"] or 0


class GearForm(NamedForm):
    dice = forms.CharField(
        label=_("Damage dice"), help_text=_("Such as 2D6-1."), max_length=limits.NAME, validators=[validate_notation]
    )
    pool = form_field(Gear, "pool", required=True)
    adds_strength = form_field(Gear, "adds_strength")
    damage_kind = form_field(Gear, "damage_kind")
    skill = forms.ChoiceField(label=_("Skill"), required=False)
    unparriable = forms.BooleanField(label=_("Cannot be parried"), required=False)
    protection = forms.IntegerField(
        label=_("Protection"), help_text=_("Taken off the damage of each blow."), min_value=0, max_value=limits.RATING
    )

    def __init__(self, gear: Gear, catalog: Catalog, data: QueryDict | None = None) -> None:
        initial = {name: getattr(gear, name) for name in self.base_fields} | {"skill": gear.skill and gear.skill.key}
        super().__init__(data, initial=initial | dict(zip(POOL_FIELDS, gear.damage_pool, strict=True)))
        self._gear = gear
        skills = {*catalog.traits_of(Trait.Kind.SKILL), *filter(None, [gear.skill])}
        cast("forms.ChoiceField", self.fields["skill"]).choices = [("", _("No skill")), *trait_choices(list(skills))]
        unused = ("dice",) if catalog.has_levels else POOL_FIELDS
        for name in ("protection", *unused) if gear.is_weapon else ("dice", *POOL_FIELDS, "skill", "unparriable"):
            del self.fields[name]
        if catalog.has_levels and not gear.is_weapon:
            self.fields["protection"].help_text = _("So many dice are added to each soak.")

    def clean(self) -> dict[str, Any]:
        said = self.cleaned_data
        if "pool" in said and not self._gear.pk:
            said["dice"] = DamagePool(said["pool"], said["adds_strength"], "").as_dice
        return said

    @property
    def changes(self) -> dict[str, Any]:
        """A pool that was only proposed is kept whole, as it was shown."""
        proposed = POOL_FIELDS if "pool" in self.fields and self._gear.pool is None else ()
        return super().changes | {name: self.cleaned_data[name] for name in proposed}


class HeadingForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=limits.NAME, widget=forms.TextInput({"autofocus": True}))
    players_count = form_field(Heading, "players_count", label=_("Players can change its numbers"))
