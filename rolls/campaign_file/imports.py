"""A file as a new campaign: all of it, or nothing."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from campaign.models import Campaign, Carried, Character, Condition, Entry, Gear, Rating, Trait
from campaign.models.facts import read_facts
from campaign.models.keys import new_key
from campaign.sheets.new_campaign import founding
from rolls.campaign_file import layout, parser
from rolls.models import Fight, HouseRules, Pin
from rolls.rules.initiative import Fighter, Order

Part = dict[str, Any]
_BATCH = 500


def import_campaign(owner: User, data: bytes, *, any_size: bool = False, key: str = "") -> Campaign:
    file = parser.read(data, any_size=any_size)
    campaign = Campaign(key=key or new_key(), name=file["name"], system=file["system"])
    # Indexing is slow, and on SQLite every other campaign waits for the transaction.
    entries = {each["key"]: _entry(campaign, each) for each in file["journal"]}
    with founding(campaign, owner):
        traits, gear = _add_catalog(campaign, file)
        _add_characters(campaign, file["characters"], traits, gear)
        Fight.objects.bulk_create((_fight(campaign, each) for each in file["fights"]), _BATCH)
        Entry.objects.bulk_create(entries.values(), _BATCH)
        undone = {entries[each["key"]]: entries[each["undone_by"]] for each in file["journal"] if each["undone_by"]}
        for entry, undo in undone.items():
            entry.undone_by = undo
        Entry.objects.bulk_update(undone, ["undone_by"], _BATCH)
    return campaign


def _fields(part: Part, names: Iterable[str]) -> Part:
    return {name: part[name] for name in names}


def _naming(part: Part) -> Part:
    return _fields(part, ("key", "retired")) | {"name_fr": part["name"]["fr"], "name_en": part["name"]["en"]}


def _add_catalog(campaign: Campaign, file: Part) -> tuple[dict[str, Trait], dict[str, Gear]]:
    saved = Trait.objects.bulk_create(
        Trait(campaign=campaign, order=order, **_naming(each), **_fields(each, layout.TRAIT_FIELDS))
        for order, each in enumerate(file["traits"])
    )
    traits = {trait.key: trait for trait in saved}
    gear = Gear.objects.bulk_create(
        Gear(campaign=campaign, skill=traits.get(each["skill"]), **_naming(each), **_fields(each, layout.GEAR_FIELDS))
        for each in file["gear"]
    )
    rules = file["house_rules"]
    pair = {name: traits.get(rules[name]) for name in layout.INITIATIVE}
    HouseRules.objects.create(campaign=campaign, **pair, **_fields(rules, layout.RULES_FIELDS))
    return traits, {item.key: item for item in gear}


def _add_characters(campaign: Campaign, parts: list[Part], traits: dict[str, Trait], gear: dict[str, Gear]) -> None:
    characters = Character.objects.bulk_create(
        (Character(campaign=campaign, **_fields(part, layout.CHARACTER_FIELDS)) for part in parts), _BATCH
    )
    by_key, sheets = {each.key: each for each in characters}, list(zip(characters, parts, strict=True))
    for character, part in sheets:
        character.copy_of = by_key.get(part["copy_of"])
    Character.objects.bulk_update([each for each in characters if each.copy_of], ["copy_of"], _BATCH)
    ratings = (
        Rating(character=character, trait=traits[each["trait"]], **_fields(each, layout.RATING_FIELDS))
        for character, part in sheets
        for each in part["ratings"]
    )
    Rating.objects.bulk_create(ratings, _BATCH)
    carried = (
        Carried(character=character, gear=gear[each["gear"]], readied=each["readied"])
        for character, part in sheets
        for each in part["carried"]
    )
    Carried.objects.bulk_create(carried, _BATCH)
    conditions = (Condition(character=one, **each) for one, part in sheets for each in part["conditions"])
    Condition.objects.bulk_create(conditions, _BATCH)
    pins = (Pin(character=one, side=each | {"who": one.key}) for one, part in sheets for each in part["pins"])
    Pin.objects.bulk_create(pins, _BATCH)


def _fight(campaign: Campaign, part: Part) -> Fight:
    fight = Fight(
        campaign=campaign, started_by=part["started_by"] or "", **_fields(part, ("key", "name", "status", "roster"))
    )
    if order := part["order"]:
        fighters = tuple(Fighter(**each) for each in order["fighters"])
        fight.order = Order(fighters, order["round"], order["beat"], order["begun"])
    return fight


def _entry(campaign: Campaign, part: Part) -> Entry:
    """The file holds no row changes, so there is nothing that Undo could put back."""
    entry = Entry(campaign=campaign, created=part["at"], actor=part["by"], undoable=False)
    entry.key, entry.audience = part["key"], part["audience"]
    facts, told = (part[name] and read_facts(part["kind"], part["format"], part[name]) for name in ("facts", "told"))
    entry.keep(facts, told)
    return entry
