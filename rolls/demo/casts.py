"""The demos' characters and first fights, read from TOML files in which a text is a table of `fr` and `en`."""

import tomllib
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import get_language

from campaign import journal
from campaign.journal.followers import catch_up
from campaign.models import Campaign, Carried, Character, Rating
from campaign.sheets.catalog import Catalog
from campaign.sheets.new_campaign import found_campaign, founding_key
from rolls.models import Fight
from rolls.rules.initiative import FOES
from rolls.rules.plans import Recruit

FOLDER = Path(__file__).parent


def add_casts(owner: User, token: str = "") -> dict[str, Campaign]:
    """Create a campaign for each action system, in the language of whoever asks."""
    with transaction.atomic(), journal.unrecorded():
        return {system: _add_cast(owner, token, system) for system in ("d10", "d20")}


def read_demo(name: str) -> Any:
    written = tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    return _in_language(written, demo_language())


def demo_language() -> str:
    return "fr" if get_language() == "fr" else "en"


def _in_language(value: Any, language: str) -> Any:
    if isinstance(value, list):
        return [_in_language(each, language) for each in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"fr", "en"}:
        return value[language].strip()
    return {key: _in_language(each, language) for key, each in value.items()}


def _add_cast(owner: User, token: str, system: str) -> Campaign:
    cast = read_demo(f"{system}-cast")
    campaign = found_campaign(owner, cast["name"], system, founding_key(owner, token, system.encode()))
    catalog = Catalog(campaign)
    for fields in cast["characters"]:
        ratings, items = fields.pop("ratings"), [catalog.gear[key] for key in fields.pop("gear", ())]
        character = Character.objects.create(campaign=campaign, max_vitality=fields["vitality"], **fields)
        Rating.objects.bulk_create(
            Rating(character=character, trait=catalog.traits[key], value=value) for key, value in ratings.items()
        )
        Carried.objects.bulk_create(
            Carried(character=character, gear=item, readied=item is items[0] or not item.is_weapon) for item in items
        )
    prepare_fight(campaign, **cast["fight"])
    catch_up(campaign)
    return campaign


def prepare_fight(campaign: Campaign, name: str, foes: dict[str, int]) -> Fight:
    """`foes` gives a number of copies by name, or 0 for the character itself."""
    keys = dict(campaign.characters.values_list("name", "key"))
    roster = [vars(Recruit(keys[foe], copies, FOES)) for foe, copies in foes.items()]
    return Fight.objects.create(campaign=campaign, name=name, roster=roster)
