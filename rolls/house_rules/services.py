"""Renaming a campaign and changing its house rules."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from django.utils.translation import gettext

from campaign import journal
from campaign.health import BOXES, DamagePool, Track, as_boxes
from campaign.journal import Author
from campaign.models import Campaign, Character, Gear, Trait
from campaign.models.declarations import field_of
from campaign.models.facts import Facts, Group
from campaign.models.gear import POOL_FIELDS
from campaign.refusal import Invalid, Refusal, gettext_noop
from campaign.sheets import validation
from campaign.sheets.catalog import Catalog
from campaign.sheets.values import FieldChange, Values, differences
from rolls.models import HouseRules
from rolls.models.house_rules import RULES, price_rule

INITIATIVE = ("initiative_first", "initiative_second")
_PLAIN = [name for name in RULES if name not in INITIATIVE]


class SettingChange(FieldChange):
    """A house rule, or the campaign's name, has changed."""

    @property
    def title(self) -> object:
        rule = RULES.get(self.field)
        if rule is None:
            return gettext("Name") if self.field == "name" else self.field
        return "" if self.after in rule.self_evident else rule.title or field_of(HouseRules, self.field).verbose_name

    @property
    def choice(self) -> object:
        """Return the wording of what was chosen, if the rule is a list of choices."""
        choices = field_of(HouseRules, self.field).flatchoices if self.field in RULES else ()
        return dict(choices).get(self.after, "")


class SettingsEdit(Facts):
    KIND, GROUP = "settings", Group.UPKEEP

    changes: tuple[SettingChange, ...]


def settings_of(rules: HouseRules, catalog: Catalog) -> Values:
    """Return the settings as plain values, in which the initiative pair is two keys of traits."""
    values = {"name": rules.campaign.name} | {name: getattr(rules, name) for name in _PLAIN}
    values |= {price_rule(name): price for name, price in rules.prices._asdict().items()}
    for name, default in zip(INITIATIVE, catalog.starter.initiative, strict=True):
        chosen = getattr(rules, name)
        values[name] = chosen.key if chosen else default
    return values


def change_settings(author: Author, changes: Values, pools: Mapping[str, DamagePool] | None = None) -> None:
    """`pools` holds what the weapons with these keys deal, if health levels are being turned on."""
    with journal.record(author) as recording:
        campaign = Campaign.objects.get(pk=author.campaign.pk)
        rules, catalog = HouseRules.of(campaign), Catalog(campaign)
        before = settings_of(rules, catalog)
        changed = differences(before, changes)
        after = before | changed
        earlier = copy(rules)
        campaign.name = after["name"]
        for name in changed.keys() & _PLAIN:
            setattr(rules, name, after[name])
        if not changed.keys().isdisjoint(INITIATIVE):
            rules.initiative_first, rules.initiative_second = _pair(after, catalog)
        validation.require(validation.field_problems(campaign) | validation.field_problems(rules))
        campaign.save(update_fields=["name"])
        if changed.keys() - {"name"}:
            rules.save()
        _require_no_hero_dies(earlier, rules)
        convert(earlier, rules, pools or {})
        recording.facts = SettingsEdit(
            changes=tuple(_describe(name, before[name], after[name], catalog) for name in changed)
        )
        recording.discard_if_unchanged()


def _require_no_hero_dies(before: HouseRules, after: HouseRules) -> None:
    if after.has_levels:
        return
    for hero in after.campaign.characters.filter(is_player=True, archived=False, vitality=0):
        if before.spares(hero) and not after.spares(hero):
            message = gettext_noop("%(name)s is down, and would die. Heal or archive them first.")
            raise Invalid({"wounds" if before.has_levels else "heroes_down": Refusal(message, name=hero.name)})


def _pair(values: Values, catalog: Catalog) -> list[Trait]:
    usable = {
        trait.key: trait for kind in (Trait.Kind.ATTRIBUTE, Trait.Kind.SKILL) for trait in catalog.traits_of(kind)
    }
    unusable = Refusal(gettext_noop("Choose an attribute or a skill that is in use."))
    validation.require({name: unusable for name in INITIATIVE if values[name] not in usable})
    return [usable[values[name]] for name in INITIATIVE]


def _describe(name: str, before: Any, after: Any, catalog: Catalog) -> SettingChange:
    if name in INITIATIVE:
        before, after = catalog.traits[before].names, catalog.traits[after].names
    return SettingChange(field=name, before=before, after=after)


def track_to_come(character: Character) -> Track:
    return Track.of(as_boxes(character.vitality, character.max_vitality), BOXES, 0, 0)


def convert(before: HouseRules, after: HouseRules, pools: Mapping[str, DamagePool]) -> None:
    """Call it inside `journal.record`. `pools` holds those that the GM has confirmed, by the key of their weapon.

    Back under points, each box is a point. Spent copies are converted too, since an undo may bring them back.
    """
    if before.has_levels == after.has_levels:
        return
    characters = list(after.campaign.characters.all())
    for one in characters:
        one.killed = after.has_levels and not before.is_alive(one)
        one.bashing = one.aggravated = 0
        if after.has_levels:
            one.vitality, one.max_vitality = track_to_come(one).left, BOXES
    Character.save_all(characters, ("vitality", "max_vitality", "bashing", "aggravated", "killed"))
    for weapon in after.campaign.gear.filter(kind=Gear.Kind.WEAPON, key__in=pools):
        vars(weapon).update(zip(POOL_FIELDS, pools[weapon.key], strict=True))
        weapon.save(update_fields=POOL_FIELDS)
