from typing import NamedTuple

from campaign.models import Trait


class TraitGroup(NamedTuple):
    label: str
    traits: list[Trait]


def grouped(traits: list[Trait]) -> list[TraitGroup]:
    """Groups keep their place however their traits are reordered; traits with no group come last."""
    labels = {**dict(Trait.Group.choices), "": ""}
    groups = (TraitGroup(str(label), [each for each in traits if each.group == code]) for code, label in labels.items())
    return [group for group in groups if group.traits]
