from functools import cached_property

from campaign import limits
from campaign.health import BOXES
from campaign.models import Campaign, Gear, Heading, Trait
from campaign.names import sort_key
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.new_campaign import starter_headings
from campaign.starters import STARTERS

TOO_MUCH_GEAR = gettext_noop("A campaign holds at most %(limit)s weapons and pieces of armour.")


class Catalog:
    """This holds a campaign's traits and gear by key, even retired ones: old sheets and weapons point to them."""

    def __init__(self, campaign: Campaign, traits: list[Trait] | None = None, gear: list[Gear] | None = None) -> None:
        """`traits` and `gear` stand in for the stored ones, and need not be saved."""
        self._campaign = campaign
        self.starter = STARTERS[campaign.system]
        self.traits = {trait.key: trait for trait in traits or Trait.objects.filter(campaign=campaign)}
        self.gear = {item.key: item for item in gear or Gear.objects.filter(campaign=campaign).order_by("pk")}
        self.trait_by_id = {trait.pk: trait for trait in self.traits.values()}
        self.gear_by_id = {item.pk: item for item in self.gear.values()}
        self.defaults = {key: trait.default for key, trait in self.traits.items()}
        self.gauges = [trait for trait in self.traits.values() if trait.is_gauge]

    @cached_property
    def headings(self) -> dict[str, Heading]:
        """The headings come in the GM's order. A campaign that is not saved has the starter set's."""
        stored = self._campaign.headings.all() if self._campaign.pk else starter_headings(self._campaign)
        return {heading.key: heading for heading in stored}

    @cached_property
    def has_levels(self) -> bool:
        return self._campaign.has_levels()

    @property
    def usual_vitality(self) -> int:
        return BOXES if self.has_levels else self.starter.vitality

    @property
    def close_combat_skill(self) -> Trait | None:
        """This is the skill of the starter set's first weapon after bare hands, which is a knife or the like."""
        skill = self.traits.get(self.starter.weapons[1].skill)
        return skill if skill and skill.kind == Trait.Kind.SKILL and not skill.retired else None

    def require_room_for_gear(self) -> None:
        if len(self.gear) >= limits.GEAR:
            raise Refusal(TOO_MUCH_GEAR, limit=limits.GEAR)

    def traits_of(self, kind: str) -> list[Trait]:
        """Return the traits of this kind that are in use, in the order in which they are shown."""
        return in_order([trait for trait in self.traits.values() if trait.kind == kind and not trait.retired])


def in_order(traits: list[Trait]) -> list[Trait]:
    """Skills are looked up by name, so they sort in the reader's language. The rest keep the GM's order."""
    return sorted(traits, key=lambda trait: sort_key(trait.name) if trait.kind == Trait.Kind.SKILL else "")


def grouped(traits: list[Trait]) -> list[tuple[str, list[Trait]]]:
    """Groups keep their place however their traits are reordered; traits with no group come last."""
    labels = {**dict(Trait.Group.choices), "": ""}
    groups = ((str(label), [each for each in traits if each.group == code]) for code, label in labels.items())
    return [(label, members) for label, members in groups if members]
