from campaign.models import Campaign, Gear, Trait
from campaign.starters import STARTERS


class Catalog:
    """A campaign's traits and gear by key, retired ones included: old sheets and weapons still point to them."""

    def __init__(self, campaign: Campaign, traits: list[Trait] | None = None, gear: list[Gear] | None = None) -> None:
        """`traits` and `gear` stand in for the stored ones, and need not be saved."""
        self.starter = STARTERS[campaign.system]
        self.traits = {trait.key: trait for trait in traits or Trait.objects.filter(campaign=campaign)}
        self.gear = {item.key: item for item in gear or Gear.objects.filter(campaign=campaign).order_by("pk")}
        self.trait_by_id = {trait.pk: trait for trait in self.traits.values()}
        self.gear_by_id = {item.pk: item for item in self.gear.values()}
        self.defaults = {key: trait.default for key, trait in self.traits.items()}
        self.gauges = [trait for trait in self.traits.values() if trait.is_gauge]

    def traits_of(self, kind: str) -> list[Trait]:
        """Those in use, in the GM's order."""
        return [trait for trait in self.traits.values() if trait.kind == kind and not trait.retired]
