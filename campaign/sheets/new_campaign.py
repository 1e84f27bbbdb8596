"""A new campaign gets its system's starter set. The `starter_` functions build those rows without saving them."""

from hashlib import sha256

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils.text import slugify

from campaign import journal
from campaign.models import Campaign, Gear, Heading, Member, Trait
from campaign.models.campaigns import founded
from campaign.models.keys import new_key
from campaign.starters import BELONGINGS, PRESETS, STARTERS


def founding_key(owner: User, token: str, content: bytes) -> str:
    """There is no journal yet to hold a form's token, so a form sent twice gives its campaign the same key."""
    return sha256(f"{owner.pk} {token} ".encode() + content).hexdigest()[:12] if token else new_key()


def found_campaign(owner: User, name: str, preset: str, key: str = "", *, with_budget: bool = False) -> Campaign:
    """Each action system is also a preset, under its own key."""
    with transaction.atomic(), journal.unrecorded():
        try:
            campaign = Campaign.objects.create(key=key or new_key(), name=name, system=PRESETS[preset].system)
        except IntegrityError:
            raise journal.AlreadyDone from None
        Member.objects.create(campaign=campaign, user=owner)
        traits = Trait.objects.bulk_create(starter_traits(campaign))
        Gear.objects.bulk_create(starter_gear(campaign, traits))
        Heading.objects.bulk_create(starter_headings(campaign))
        founded.send(Campaign, campaign=campaign, house_rules=PRESETS[preset].house_rules, with_budget=with_budget)
    return campaign


def starter_gear(campaign: Campaign, traits: list[Trait]) -> list[Gear]:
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
    listed = [(traits, names) for traits in STARTERS[campaign.system].traits for names in traits.names.split(", ")]
    return [
        Trait(
            campaign=campaign,
            order=order,
            **{name: value for name, value in vars(traits).items() if name != "names"},
            **_naming(names),
        )
        for order, (traits, names) in enumerate(listed)
    ]


def starter_headings(campaign: Campaign) -> list[Heading]:
    listed = enumerate(STARTERS[campaign.system].headings)
    headings = [Heading(campaign=campaign, order=order, **_naming(names)) for order, names in listed]
    for heading in headings:
        heading.players_count = heading.key == BELONGINGS
    return headings


def _naming(names: str) -> dict[str, str]:
    french, _, english = names.partition("/")
    return {"name_fr": french, "name_en": english or french, "key": slugify(english or french)}
