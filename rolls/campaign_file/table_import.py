"""Saves all of a file but its journal and its pictures."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db.models import Model

from campaign.models import Campaign, Character, Picture, Role, Scene
from campaign.stored import to_json
from rolls.campaign_file import layout
from rolls.campaign_file.rows import Part, Saved
from rolls.campaign_file.steps import Steps, batches, brief_write
from rolls.models import Fight, Pin, Task
from rolls.rules.checks import Roll
from rolls.rules.plans import Recruit, Side

_BATCH = 100


def adding_table(campaign: Campaign, file: Part, pictures: dict[str, Picture]) -> Steps[None]:
    saved: dict[type[Model], dict[str, Any]] = {Picture: pictures}

    def add(rows: Iterable[Any]) -> Steps[None]:
        for batch in batches(rows, _BATCH):
            yield from _saving(batch)
            saved.setdefault(type(batch[0]), {}).update({row.key: row for row in batch})

    def named(part: Part) -> Part:
        return {"campaign": campaign, "name_fr": part["name"]["fr"], "name_en": part["name"]["en"]}

    traits, headings, scenes = enumerate(file["traits"]), enumerate(file["headings"]), enumerate(file["scenes"], 1)
    yield from add(layout.TRAITS.row(part, saved, order=order, **named(part)) for order, part in traits)
    yield from add(layout.GEAR.row(part, saved, **named(part)) for part in file["gear"])
    yield from add(layout.HEADINGS.row(part, saved, order=order, **named(part)) for order, part in headings)
    yield from add(layout.CHARACTERS.row(part, saved, campaign=campaign) for part in file["characters"])
    yield from add(layout.SCENES.row(part, saved, campaign=campaign, order=order) for order, part in scenes)
    yield from add(layout.CLUES.row(part, saved, campaign=campaign) for part in file["clues"])
    yield from add(_fight(campaign, part, saved) for part in file["fights"])
    yield from add(_task(campaign, part) for part in file["tasks"])
    with brief_write():
        layout.HOUSE_RULES.row(file["house_rules"], saved, campaign=campaign).save()
    yield from _filling_sheets(file["characters"], saved)
    cast = ((saved[Scene][part["key"]], saved[Character][key]) for part in file["scenes"] for key in part["cast"])
    yield from _saving(Role(scene=scene, character=character) for scene, character in cast)
    yield from _saving(layout.KNOWLEDGE.row(part, saved, campaign=campaign) for part in file["knowledge"])


def _saving(rows: Iterable[Any]) -> Steps[None]:
    for batch in batches(rows, _BATCH):
        with brief_write():
            type(batch[0]).objects.bulk_create(batch)
        yield None


def _filling_sheets(parts: list[Part], saved: Saved) -> Steps[None]:
    sheets = [(saved[Character][part["key"]], part) for part in parts]
    for character, part in sheets:
        character.copy_of = saved[Character].get(part["copy_of"])
    for copies in batches((each for each, _ in sheets if each.copy_of), _BATCH):
        with brief_write():
            Character.objects.bulk_update(copies, ["copy_of"])
        yield None
    for name, (rows, _, _) in layout.SHEET_LISTS.items():
        yield from _saving(rows.row(each, saved, character=owner) for owner, part in sheets for each in part[name])
    yield from _saving(
        Pin(character=character, side=to_json(Side, replace(side, who=character.key)))
        for character, part in sheets
        for side in part["pins"]
    )


def _fight(campaign: Campaign, part: Part, saved: Saved) -> Fight:
    fight: Fight = layout.FIGHTS.row(part, saved, campaign=campaign, started_by=part["started_by"] or "")
    fight.roster = to_json(list[Recruit], part["roster"])
    if part["order"]:
        fight.order = part["order"]
    return fight


def _task(campaign: Campaign, part: Part) -> Task:
    task: Task = layout.TASKS.row(part, {}, campaign=campaign)
    if part["last_roll"]:
        task.last_roll = to_json(Roll, replace(part["last_roll"], task=task.key))
    return task
