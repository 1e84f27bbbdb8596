"""A file as a new campaign: all of it, or nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Model

from campaign.journal.invariants import problems_of
from campaign.models import Campaign, Character, Entry, Knowledge, Picture, Role, Scene
from campaign.models.keys import new_key
from campaign.pictures.store import store
from campaign.sheets.new_campaign import founding
from campaign.stored import to_json
from rolls.campaign_file import coherence, layout, parser
from rolls.campaign_file.entries import Read
from rolls.campaign_file.rows import Part, Saved
from rolls.models import Fight, Pin, Task
from rolls.rules.checks import Roll
from rolls.rules.plans import Recruit, Side

_BATCH = 500


@contextmanager
def _collector_paused() -> Iterator[None]:
    """An import keeps millions of objects. Looking for garbage among them took 3 s of 9, for 20,000 entries."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_paused()
def import_campaign(owner: User, data: bytes, *, any_size: bool = False, key: str = "") -> Campaign:
    """It may break rules that older versions did not enforce: `problems_of` then says what to mend."""
    campaign = Campaign(key=key or new_key())
    # Indexing is slow, so it comes before the transaction, for which every other campaign waits on SQLite.
    entries: list[Entry] = []
    file = parser.read(data, any_size=any_size, take=lambda read: entries.append(_entry(campaign, read)))
    campaign.name, campaign.system = file["name"], file["system"]
    with founding(campaign, owner):
        _add_table(campaign, file)
        coherence.refuse_damage(problems_of(campaign), file)
        _add_journal(entries, file["journal"])
    return campaign


def _add_table(campaign: Campaign, file: Part) -> None:
    saved: dict[type[Model], dict[str, Any]] = {}

    def add(rows: list[Any]) -> None:
        for model in {type(row) for row in rows}:
            saved[model] = {row.key: row for row in model.objects.bulk_create(rows, _BATCH)}

    def named(part: Part) -> Part:
        return {"campaign": campaign, "name_fr": part["name"]["fr"], "name_en": part["name"]["en"]}

    add([layout.TRAITS.row(part, saved, order=order, **named(part)) for order, part in enumerate(file["traits"])])
    add([layout.GEAR.row(part, saved, **named(part)) for part in file["gear"]])
    add([layout.HEADINGS.row(part, saved, order=order, **named(part)) for order, part in enumerate(file["headings"])])
    saved[Picture] = {part["key"]: store(campaign, part["content"]) for part in file["pictures"]}
    add([layout.CHARACTERS.row(part, saved, campaign=campaign) for part in file["characters"]])
    scenes = enumerate(file["scenes"], 1)
    add([layout.SCENES.row(part, saved, campaign=campaign, order=order) for order, part in scenes])
    add([layout.CLUES.row(part, saved, campaign=campaign) for part in file["clues"]])
    add([_fight(campaign, part, saved) for part in file["fights"]])
    add([_task(campaign, part) for part in file["tasks"]])
    layout.HOUSE_RULES.row(file["house_rules"], saved, campaign=campaign).save()
    _fill_sheets(file["characters"], saved)
    _fill_scenes(campaign, file, saved)


def _fill_scenes(campaign: Campaign, file: Part, saved: Saved) -> None:
    cast = ((saved[Scene][part["key"]], saved[Character][key]) for part in file["scenes"] for key in part["cast"])
    Role.objects.bulk_create((Role(scene=scene, character=character) for scene, character in cast), _BATCH)
    known = (layout.KNOWLEDGE.row(part, saved, campaign=campaign) for part in file["knowledge"])
    Knowledge.objects.bulk_create(known, _BATCH)


def _fill_sheets(parts: list[Part], saved: Saved) -> None:
    sheets = [(saved[Character][part["key"]], part) for part in parts]
    for character, part in sheets:
        character.copy_of = saved[Character].get(part["copy_of"])
    Character.objects.bulk_update([each for each, _ in sheets if each.copy_of], ["copy_of"], _BATCH)
    for name, (rows, _, _) in layout.SHEET_LISTS.items():
        made = (rows.row(each, saved, character=character) for character, part in sheets for each in part[name])
        rows.model._default_manager.bulk_create(made, _BATCH)
    pins = (
        Pin(character=character, side=to_json(Side, replace(side, who=character.key)))
        for character, part in sheets
        for side in part["pins"]
    )
    Pin.objects.bulk_create(pins, _BATCH)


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


def _entry(campaign: Campaign, read: Read) -> Entry:
    """The file holds no row changes, so there is nothing that Undo could put back."""
    line = read.line
    entry = Entry(
        campaign=campaign, key=line.key, created=line.at, actor=line.by, audience=line.audience, undoable=False
    )
    entry.keep(read.facts, read.told)
    return entry


def _add_journal(entries: list[Entry], ties: list[Part]) -> None:
    by_key = {entry.key: entry for entry in Entry.objects.bulk_create(entries, _BATCH)}
    undone = {by_key[each["key"]]: by_key[each["undone_by"]] for each in ties if each["undone_by"]}
    for entry, undo in undone.items():
        entry.undone_by = undo
    Entry.objects.bulk_update(undone, ["undone_by"], _BATCH)
