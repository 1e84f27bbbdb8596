"""All of a campaign but its journal and its pictures, as the file holds it."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet
from pydantic import TypeAdapter, ValidationError

from campaign.models import Campaign, Knowledge, Role
from rolls.campaign_file import layout
from rolls.campaign_file.rows import Part, Rows
from rolls.models import Fight, HouseRules, Pin, Task
from rolls.rules.checks import Roll
from rolls.rules.initiative import Order
from rolls.rules.plans import Recruit, Side

_PIN, _ROSTER, _ORDER = TypeAdapter(Side), TypeAdapter(list[Recruit]), TypeAdapter(Order)
_ROLL = TypeAdapter(Roll)


def table_of(campaign: Campaign) -> Part:
    return {
        "paravent": "campaign",
        "format": layout.FORMAT,
        "name": campaign.name,
        "system": campaign.system,
        "house_rules": layout.HOUSE_RULES.written_one(HouseRules.of(campaign)),
        "traits": _named(layout.TRAITS, campaign.traits.all()),
        "gear": _named(layout.GEAR, campaign.gear.order_by("pk")),
        "headings": _named(layout.HEADINGS, campaign.headings.all()),
        "characters": _characters(campaign),
        "fights": _fights(campaign),
        **_adventure(campaign),
    }


def _adventure(campaign: Campaign) -> Part:
    """Only the lists that hold something: a campaign with no scene or task has as short a file as ever."""
    casts: defaultdict[int, Part] = defaultdict(dict)
    roles = Role.objects.filter(scene__campaign=campaign).order_by("pk")
    for scene, character in roles.values_list("scene", "character__key"):
        casts[scene].setdefault("cast", []).append(character)
    lists = {
        "scenes": [part | casts[pk] for part, pk in layout.SCENES.written(campaign.scenes.all(), "pk")],
        "clues": [part for (part,) in layout.CLUES.written(campaign.clues.all())],
        "knowledge": [part for (part,) in layout.KNOWLEDGE.written(Knowledge.objects.filter(campaign=campaign))],
        "tasks": _tasks(campaign),
    }
    return {name: rows for name, rows in lists.items() if rows}


def _named(rows: Rows, stored: QuerySet[Any]) -> list[Part]:
    return [
        {"key": part["key"], "name": {"fr": french, "en": english}} | part
        for part, french, english in rows.written(stored, "name_fr", "name_en")
    ]


def _characters(campaign: Campaign) -> list[Part]:
    lists: defaultdict[int, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for name, (rows, _, _) in layout.SHEET_LISTS.items():
        stored = rows.model.objects.filter(character__campaign=campaign).order_by("pk")
        for part, character in rows.written(stored, "character"):
            lists[character][name].append(part)
    for character, side in Pin.objects.filter(character__campaign=campaign).values_list("character", "side"):
        lists[character]["pins"].append(_rewritten(_PIN, _without("who", side)))
    return [part | lists[pk] for part, pk in layout.CHARACTERS.written(campaign.characters.order_by("pk"), "pk")]


def _fights(campaign: Campaign) -> list[Part]:
    fights, stored = [], Fight.objects.filter(campaign=campaign).order_by("pk")
    for part, roster, state, started_by in layout.FIGHTS.written(stored, "roster", "state", "started_by"):
        order = state and _rewritten(_ORDER, _without("format", state), whole=True)
        more = {"roster": _rewritten(_ROSTER, roster), "order": order, "started_by": started_by}
        fights.append(part | {name: value for name, value in more.items() if value})
    return fights


def _tasks(campaign: Campaign) -> list[Part]:
    return [
        part | ({"last_roll": _rewritten(_ROLL, _without("task", roll))} if roll else {})
        for part, roll in layout.TASKS.written(Task.objects.filter(campaign=campaign), "last_roll")
    ]


def _without(member: str, stored: Part) -> Part:
    return {name: value for name, value in stored.items() if name != member}


def _rewritten(shape: TypeAdapter[Any], stored: object, *, whole: bool = False) -> Any:
    """Stored JSON as this version writes it. What does not fit is left as it is: an export drops nothing."""
    try:
        return shape.dump_python(shape.validate_python(stored, extra="forbid"), mode="json", exclude_defaults=not whole)
    except ValidationError:
        return stored
