"""A new campaign, with its system's starter set."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from campaign import journal
from campaign.models import Campaign, Gear, Member, Trait
from campaign.starters import STARTERS


def found_campaign(owner: User, name: str, system: str) -> Campaign:
    with transaction.atomic(), journal.unrecorded():
        campaign = Campaign.objects.create(name=name, system=system)
        Member.objects.create(campaign=campaign, user=owner)
        traits = Trait.objects.bulk_create(starter_traits(campaign))
        Gear.objects.bulk_create(starter_gear(campaign, traits))
    return campaign


def starter_gear(campaign: Campaign, traits: list[Trait]) -> list[Gear]:
    """Not yet saved."""
    starter, skills = STARTERS[campaign.system], {trait.key: trait for trait in traits}
    weapons = [
        Gear(
            campaign=campaign,
            kind=Gear.Kind.WEAPON,
            dice=weapon.dice,
            skill=skills[weapon.skill],
            unparriable=weapon.unparriable,
            **_naming(weapon.name),
        )
        for weapon in starter.weapons
    ]
    armour = [
        Gear(campaign=campaign, kind=Gear.Kind.ARMOUR, protection=protection, **_naming(names))
        for names, protection in starter.armour.items()
    ]
    return weapons + armour


def starter_traits(campaign: Campaign) -> list[Trait]:
    """Not yet saved."""
    listed = [(traits, names) for traits in STARTERS[campaign.system].traits for names in traits.names.split(", ")]
    return [
        Trait(
            campaign=campaign,
            kind=traits.kind,
            group=traits.group,
            minimum=traits.minimum,
            maximum=traits.maximum,
            start=traits.start,
            starts_full=traits.starts_full,
            order=order,
            **_naming(names),
        )
        for order, (traits, names) in enumerate(listed)
    ]


def _naming(names: str) -> dict[str, str]:
    french, _, english = names.partition("/")
    return {"name_fr": french, "name_en": english or french, "key": slugify(english or french)}
