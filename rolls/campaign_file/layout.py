"""Format 1 of the campaign file. Its names are a promise: they stay, whatever the models come to be called."""

from campaign import limits
from campaign.models import Gear, Trait
from campaign.starters import STARTERS
from rolls.campaign_file.entries import ENTRY
from rolls.campaign_file.parts import FIGURE, FLAG, KEY, NAME, NO, PLANNED_SIDE, PLENTY, PROSE, listing, or_null
from rolls.campaign_file.shapes import Default, Many, Members, Record, Text, Whole, Word
from rolls.models import Fight, HouseRules

FORMAT = 1
MOST_ENTRIES = 10_000_000

_NAME = Text(limits.NAME, blank=False)
_RATING = Whole(0, limits.RATING)
_NAMED: Members = {"key": KEY, "name": Record({"fr": _NAME, "en": _NAME}), "retired": NO}
_SIDE = Whole(0, limits.SIDES - 1)

# The members that are stored under the same name, as they are.
TRAIT_FIELDS: Members = {
    "kind": Word(*Trait.Kind.values),
    "group": Default(Word("", *Trait.Group.values), ""),
    "minimum": _RATING,
    "maximum": _RATING,
    "start": Default(_RATING, 0),
    "starts_full": NO,
}
GEAR_FIELDS: Members = {
    "kind": Word(*Gear.Kind.values),
    "dice": Default(NAME, ""),
    "unparriable": NO,
    "protection": Default(_RATING, 0),
}
RULES_FIELDS: Members = {
    "tens": Word(*HouseRules.Tens.values),
    "ones": Word(*HouseRules.Ones.values),
    "botch": Word(*HouseRules.Botch.values),
    **dict.fromkeys(("wide_difficulty", "strictly_under", "naturals", "players_roll", "players_see_odds"), FLAG),
}
INITIATIVE = ("initiative_first", "initiative_second")
CHARACTER_FIELDS: Members = {
    "key": KEY,
    "name": _NAME,
    "is_player": FLAG,
    "entelechie": Default(Whole(0, limits.ENTELECHIE), 0),
    "vitality": Whole(0, limits.VITALITY),
    "max_vitality": Whole(1, limits.VITALITY),
    "description": PROSE,
    "gm_notes": PROSE,
    "in_scene": FLAG,
    **dict.fromkeys(("hidden", "shows_vitality", "open_to_player", "archived"), NO),
}
RATING_FIELDS: Members = {"value": _RATING, "current": Default(_RATING, 0), "speciality": Default(NAME, "")}
CONDITION_FIELDS: Members = {
    "key": KEY,
    "name": _NAME,
    "modifier": Default(Whole(-limits.MODIFIER, limits.MODIFIER), 0),
    "rounds": or_null(Whole(1, limits.CONDITION_ROUNDS)),
}

_CHARACTER = Record(
    {
        **CHARACTER_FIELDS,
        "copy_of": or_null(KEY),
        "ratings": listing(Record({"trait": KEY, **RATING_FIELDS}), limits.TRAITS),
        "carried": listing(Record({"gear": KEY, "readied": NO}), limits.GEAR),
        "conditions": listing(Record(CONDITION_FIELDS), limits.CONDITIONS),
        "pins": listing(Record(PLANNED_SIDE), limits.PINS),
    }
)
_FIGHTER = Record(
    {
        "key": KEY,
        "score": FIGURE,
        "side": _SIDE,
        "present": Default(FLAG, True),
        **dict.fromkeys(("out", "spent", "passed", "stood", "lapsed"), NO),
    }
)
_ORDER = Record({"fighters": Many(_FIGHTER, PLENTY), "round": Whole(1, 10**6), "beat": or_null(FIGURE), "begun": NO})
_RECRUIT = Record({"key": KEY, "copies": Default(Whole(0, limits.FIGHTERS), 0), "side": or_null(_SIDE), "hidden": NO})
_FIGHT = Record(
    {
        "key": KEY,
        "name": Default(NAME, ""),
        "status": Word(*Fight.Status.values),
        "roster": listing(_RECRUIT, limits.FIGHTERS),
        "order": or_null(_ORDER),
        "started_by": or_null(KEY),
    }
)

CAMPAIGN = Record(
    {
        "paravent": Word("campaign"),
        "format": Whole(FORMAT, FORMAT),
        "name": _NAME,
        "system": Word(*STARTERS),
        "house_rules": Record({**RULES_FIELDS, **dict.fromkeys(INITIATIVE, or_null(KEY))}),
        "traits": Many(Record({**_NAMED, **TRAIT_FIELDS}), limits.TRAITS),
        "gear": Many(Record({**_NAMED, **GEAR_FIELDS, "skill": or_null(KEY)}), limits.GEAR),
        "characters": Many(_CHARACTER, PLENTY),
        "fights": Many(_FIGHT, PLENTY),
        "journal": Many(ENTRY, MOST_ENTRIES),
    }
)
