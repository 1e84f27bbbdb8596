"""The demos' characters and first fights. Outside scripts count on their names and figures."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext

from campaign import journal
from campaign.models import Campaign, Carried, Character, Rating
from campaign.sheets.catalog import Catalog
from campaign.sheets.new_campaign import found_campaign, founding_key
from rolls.combat.services import FOES
from rolls.models import Fight
from rolls.rules.plans import Recruit


@dataclass(frozen=True)
class Role:
    name: str
    vitality: int
    # "key value" pairs; and gear keys, the first weapon being in hand.
    ratings: str
    gear: str = ""
    description: str = ""
    entelechie: int = 0
    is_player: bool = True
    hidden: bool = False
    in_scene: bool = True
    gm_notes: str = ""


def add_casts(owner: User, token: str = "") -> dict[str, Campaign]:
    """Descriptions are written in the language of whoever asks."""
    with transaction.atomic(), journal.unrecorded():
        lyon = _campaign(owner, token, gettext("Shadows over Lyon"), "d10", _lyon())
        coast = _campaign(owner, token, gettext("The Wreckers' Coast"), "d20", _coast())
        prepare_fight(lyon, gettext("Ambush in the traboule"), {"Sbire": 3, "Vesper": 0})
        prepare_fight(coast, gettext("Boarding party"), {"Pirate": 4, "Capitaine": 0})
    return {"d10": lyon, "d20": coast}


def _lyon() -> list[Role]:
    return [
        Role(
            "Bob",
            15,
            "strength 3 dexterity 4 stamina 3 charisma 2 manipulation 2 appearance 2 perception 3 intelligence 2 "
            "wits 2 athletics 2 brawl 3 drive 1 stealth 2 intimidation 1 melee 2 alertness 2",
            "knife",
            gettext("A roofer by day. No drainpipe in the Croix-Rousse has beaten him yet."),
        ),
        Role(
            "Maëlle",
            12,
            "strength 1 dexterity 2 stamina 2 charisma 3 manipulation 2 appearance 3 perception 3 intelligence 4 "
            "wits 3 awareness 3 alertness 1 occult 3 enigmas 2 research 2 meditation 2 forces 2 prime 1 mind 2",
            description=gettext("A night librarian. Street lamps go out when she asks them nicely."),
            entelechie=3,
        ),
        Role(
            "Idriss",
            15,
            "strength 3 dexterity 3 stamina 4 charisma 3 manipulation 1 appearance 2 perception 2 intelligence 2 "
            "wits 4 melee 3 athletics 3 alertness 2 leadership 2 medicine 1",
            "sword leather-jacket",
            gettext("A fencing master who has never explained the scar."),
        ),
        Role(
            "Jeanne",
            14,
            "strength 2 dexterity 2 stamina 2 charisma 2 manipulation 4 appearance 2 perception 4 intelligence 3 "
            "wits 3 investigation 3 firearms 2 alertness 3 streetwise 2 law 2 subterfuge 2",
            "pistol club",
            gettext("A police inspector, on leave since she wrote down what she really saw."),
        ),
        Role(
            "Sbire",
            10,
            "strength 3 dexterity 2 stamina 3 perception 2 wits 2 brawl 2 melee 2 intimidation 2 alertness 1",
            "club leather-jacket",
            gettext("Paid by the hour, and not enough."),
            is_player=False,
        ),
        Role(
            "Vesper",
            18,
            "strength 2 dexterity 4 stamina 3 charisma 3 manipulation 5 appearance 3 perception 4 intelligence 4 "
            "wits 4 stealth 4 melee 3 occult 4 subterfuge 4 alertness 3 entropy 3 time 2",
            "knife",
            entelechie=4,
            is_player=False,
            hidden=True,
            gm_notes=gettext("Has followed the party since the funicular. Wants Maëlle's notebook."),
        ),
        Role(
            "Mère Cottivet",
            8,
            "charisma 4 perception 3 wits 3 empathy 3 streetwise 4",
            description=gettext("Runs the restaurant where everybody talks too much."),
            is_player=False,
            in_scene=False,
        ),
    ]


def _coast() -> list[Role]:
    return [
        Role(
            "Thorveld",
            14,
            "power 9 finesse 6 physique 8 mental 3 social 4 sword 2 brawl 2 sailing 1",
            "long-sword dagger",
            gettext("Lifts anchors for a bet, and usually wins."),
        ),
        Role(
            "Dalyrus",
            12,
            "power 7 finesse 8 physique 4 mental 7 social 6 bow 2 sword 1 stealth 2 eloquence 2 lore 3 dodge 1",
            "dagger short-bow",
            gettext("Knows the old name of every reef, and a few words best left unsaid."),
            entelechie=2,
        ),
        Role(
            "Pirate",
            8,
            "power 5 finesse 7 physique 7 mental 3 social 3 sword 1 sailing 2 climbing 2",
            "cutlass",
            is_player=False,
        ),
        Role(
            "Capitaine",
            12,
            "power 7 finesse 6 physique 5 mental 6 social 7 sword 3 sailing 4 eloquence 2",
            "cutlass studded-leather",
            is_player=False,
            gm_notes=gettext("Surrenders at 3 vitality, and offers the chart of the false beacons."),
        ),
    ]


def _campaign(owner: User, token: str, name: str, system: str, roles: list[Role]) -> Campaign:
    campaign = found_campaign(owner, name, system, founding_key(owner, token, system.encode()))
    catalog = Catalog(campaign)
    for role in roles:
        fields = {name: value for name, value in vars(role).items() if name not in ("ratings", "gear")}
        character = Character.objects.create(campaign=campaign, max_vitality=role.vitality, **fields)
        words = role.ratings.split()
        Rating.objects.bulk_create(
            Rating(character=character, trait=catalog.traits[key], value=int(value))
            for key, value in zip(words[::2], words[1::2], strict=True)
        )
        items = [catalog.gear[key] for key in role.gear.split()]
        Carried.objects.bulk_create(
            Carried(character=character, gear=item, readied=item is items[0] or not item.is_weapon) for item in items
        )
    return campaign


def prepare_fight(campaign: Campaign, name: str, foes: dict[str, int]) -> Fight:
    """`foes` gives a number of copies by name, or 0 for the character itself."""
    keys = dict(campaign.characters.values_list("name", "key"))
    roster = [vars(Recruit(keys[foe], copies, FOES)) for foe, copies in foes.items()]
    return Fight.objects.create(campaign=campaign, name=name, roster=roster)
