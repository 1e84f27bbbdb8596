"""What the campaign file holds. Its names are a promise, which the stored sample files keep under test."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictStr, TypeAdapter

from campaign import limits
from campaign.models import (
    Campaign,
    Carried,
    Character,
    Clue,
    Condition,
    Gear,
    Heading,
    Knowledge,
    Line,
    Rating,
    SavedSpell,
    Scene,
    Trait,
)
from campaign.models.characters import DETAILS
from campaign.models.declarations import field_of
from campaign.stored import Key
from rolls.campaign_file.rows import Rows, many, optional, record, type_of, whole
from rolls.models import Fight, HouseRules, Task
from rolls.rules.checks import Roll
from rolls.rules.initiative import Order
from rolls.rules.plans import Recruit, Side

FORMAT = 2
_MOST_ENTRIES = 10_000_000
# More than play can reach, for lists that have no limit of their own.
_PLENTY = 100_000


def _listed(item: Any, most: int) -> Any:
    return optional(many(item, most), [])


_NAMES = record(fr=type_of(field_of(Trait, "name_fr")), en=type_of(field_of(Trait, "name_en")))
# A file must give these members of an order, though the rules have defaults for them.
_GIVEN = TypeAdapter[Any](record("allow", round=Any, fighters=many(record("allow", side=Any), _PLENTY)))
_ORDER = Annotated[Order, BeforeValidator(_GIVEN.validate_python)]
_LEVELS: Any = Annotated[dict[Key, whole(1, limits.RATING)], Field(max_length=limits.TRAITS)]  # type: ignore[misc]

HOUSE_RULES = Rows(
    HouseRules, always="tens ones botch wide_difficulty strictly_under naturals players_roll players_see_odds"
)
TRAITS = Rows(Trait, always="minimum maximum", omit=("name_fr", "name_en", "order"), name=_NAMES)
GEAR = Rows(Gear, omit=("name_fr", "name_en"), name=_NAMES)
HEADINGS = Rows(Heading, omit=("name_fr", "name_en", "order"), name=_NAMES)
# The lists of rows inside a character, each with the member that tells its rows apart, and its limit.
SHEET_LISTS = {
    "ratings": (Rows(Rating), "trait", limits.TRAITS),
    "carried": (Rows(Carried), "gear", limits.GEAR),
    "conditions": (Rows(Condition), "key", _PLENTY),
    "spells": (Rows(SavedSpell, holds={"spheres": _LEVELS}), "key", limits.SPELLS),
    # The limit holds once for the lines that a player sees, and once for the GM's own.
    "lines": (Rows(Line), "key", 2 * limits.LINES),
}
CHARACTERS = Rows(
    Character,
    always="is_player in_scene",
    omit=("version", *(name for name, detail in DETAILS.items() if not detail.exported)),
    **{name: _listed(rows.shape, most) for name, (rows, _, most) in SHEET_LISTS.items()},
    pins=_listed(Side, limits.PINS),
)
FIGHTS = Rows(
    Fight,
    always="status",
    omit=("roster", "state", "started_by"),
    roster=_listed(Recruit, limits.FIGHTERS),
    order=optional(_ORDER),
    started_by=optional(Key),
)
SCENES = Rows(Scene, omit=("order",), cast=_listed(Key, _PLENTY))
CLUES = Rows(Clue)
# In the order in which it was learnt, which is that of the players' lists.
KNOWLEDGE = Rows(Knowledge)
# A last roll does not name its task: where it stands says which it is.
TASKS = Rows(Task, omit=("last_roll",), last_roll=optional(Roll))
# The lists of rows with keys at the top of the file.
LISTS = {
    "traits": TRAITS,
    "gear": GEAR,
    "headings": HEADINGS,
    "characters": CHARACTERS,
    "fights": FIGHTS,
    "scenes": SCENES,
    "clues": CLUES,
    "tasks": TASKS,
}

MEMBERS: dict[str, Any] = {
    "paravent": Literal["campaign"],
    "format": whole(1, FORMAT),
    "name": type_of(field_of(Campaign, "name")),
    "system": type_of(field_of(Campaign, "system")),
    "house_rules": HOUSE_RULES.shape,
    "traits": many(TRAITS.shape, limits.TRAITS),
    "gear": many(GEAR.shape, limits.GEAR),
    "headings": _listed(HEADINGS.shape, limits.HEADINGS),
    "characters": many(CHARACTERS.shape, _PLENTY),
    "fights": many(FIGHTS.shape, _PLENTY),
    "scenes": _listed(SCENES.shape, limits.SCENES),
    "clues": _listed(CLUES.shape, _PLENTY),
    "knowledge": _listed(KNOWLEDGE.shape, _MOST_ENTRIES),
    "tasks": _listed(TASKS.shape, _PLENTY),
    "pictures": _listed(record(key=Key, content=StrictStr), limits.PICTURES),
    # Read one entry at a time: see `entries`.
    "journal": many(Any, _MOST_ENTRIES),
}
CAMPAIGN = TypeAdapter[dict[str, Any]](record(**MEMBERS))
