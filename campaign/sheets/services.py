"""Whatever a GM or a player does to a sheet is one journal entry."""

import re
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from django.dispatch import Signal

from campaign import journal, limits
from campaign.journal import Author
from campaign.journal.invariants import excuse
from campaign.journal.revisions import Conflict
from campaign.models import Campaign, Carried, Character, Line, Rating, SavedSpell
from campaign.models.characters import DETAILS
from campaign.models.facts import Edit, Group
from campaign.models.keys import new_key
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.sheets import validation
from campaign.sheets.catalog import Catalog
from campaign.sheets.experience import problems_for_player
from campaign.sheets.rows import real_changes, write_sheet
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import FieldChange, Values, blank_sheet, describe, differences, moves_in_play, values_of
from campaign.stored import Who

# This is sent, with the `author` and the keys of the `scene` and the `character`, when a scene's page makes an NPC.
made_for_scene = Signal()


class SheetEdit(Edit):
    KIND, GROUP = "sheet", Group.UPKEEP

    action: Literal["created", "edited", "duplicated", "archived", "restored"]
    character: Who
    original: Who | None = None
    changes: tuple[FieldChange, ...] = ()


@dataclass(frozen=True)
class Seen:
    """This is the sheet as an editor found it. A player gets no version: it would tell when the GM's notes change."""

    values: Values
    version: str = ""


def create_sheet(author: Author, values: Values) -> Character:
    """What `values` leaves out is as on a blank sheet, with full vitality."""
    with journal.record(author) as recording:
        sheet = blank_sheet(author.campaign)
        write_sheet(sheet, values)
        recording.facts = SheetEdit(action="created", character=sheet.character.who)
    return sheet.character


def edit_sheet(
    author: Author, key: str, changes: Values, seen: Seen | None = None, *, for_player: bool = False
) -> Character:
    """Only `changes` is written, so whatever else happened to the character meanwhile stands."""
    with journal.record(author) as recording:
        character = editable_character(author.campaign, key, for_player=for_player)
        sheet = Sheet(character, Catalog(author.campaign))
        before = values_of(sheet, for_player=for_player)
        if seen and differences(before, changes):
            _refuse_conflict(character, before, changes, seen)
        if for_player:
            validation.require(problems_for_player(sheet, before, real_changes(sheet, before, changes)))
        changed = write_sheet(sheet, changes, for_player=for_player)
        described = tuple(describe(name, before[name], value, sheet.catalog) for name, value in changed.items())
        recording.facts = SheetEdit(action="edited", character=character.who, changes=described)
        recording.discard_if_unchanged()
    return character


def duplicate_sheet(author: Author, key: str) -> Character:
    with journal.record(author) as recording:
        original = find_character(author.campaign, key)
        twin = copy_character(original, _next_name(original))
        recording.facts = SheetEdit(action="duplicated", character=twin.who, original=original.who)
    return twin


def set_archived(author: Author, key: str, archived: bool) -> Character:
    with journal.record(author) as recording:
        character = find_character(author.campaign, key)
        character.archived = archived
        character.save(update_fields=["archived"])
        recording.facts = SheetEdit(action="archived" if archived else "restored", character=character.who)
        recording.discard_if_unchanged()
    return character


def _refuse_conflict(character: Character, now: Values, changes: Values, seen: Seen) -> None:
    theirs = differences(seen.values | changes, now)
    theirs = differences(seen.values, theirs)
    edited = seen.version not in ("", character.version) or not all(map(moves_in_play, theirs))
    if theirs and edited:
        raise Conflict(theirs)


def find_character(campaign: Campaign, key: str) -> Character:
    return or_refuse(campaign.characters.filter(key=key).first(), gettext_noop("This character no longer exists."))


def editable_character(campaign: Campaign, key: str, *, for_player: bool) -> Character:
    character = find_character(campaign, key)
    if for_player and (character.archived or not character.open_to_player):
        raise Refusal(gettext_noop("The GM has closed this sheet."))
    return character


def _next_name(original: Character) -> str:
    names = original.campaign.characters.filter(archived=False).values_list("name", flat=True)
    taken = {fold(name) for name in [*names, original.name]}
    stem = re.sub(r" [0-9]+$", "", original.name)
    numbered = (f"{stem[: limits.NAME - len(str(number)) - 1].rstrip()} {number}" for number in count(2))
    return next(name for name in numbered if fold(name) not in taken)


def require_room(campaign: Campaign, newcomers: int = 1) -> None:
    """Spent copies of a foe do not count: a long campaign would run out of room."""
    if campaign.characters.exclude(archived=True, copy_of__isnull=False).count() + newcomers > limits.CHARACTERS:
        raise Refusal(gettext_noop("A campaign holds at most %(limit)s characters."), limit=limits.CHARACTERS)


def copy_character(original: Character, name: str, copy_of: Character | None = None, **changes: Any) -> Character:
    """Make an unhurt twin with the same ratings, gear, spells and lists. Call it inside `journal.record`.

    A copy for a fight, which has `copy_of`, enters the scene. A duplicate is in it only if the original is.
    """
    require_room(original.campaign)
    values = {field: getattr(original, field) for field, detail in DETAILS.items() if detail.copied}
    values["in_scene"] = copy_of is not None or (original.in_scene and not original.archived)
    values |= {"name": name, "vitality": original.max_vitality, "copy_of": copy_of}
    twin = Character.objects.create(campaign=original.campaign, **values | changes)
    owner = {"character_id": twin.pk}
    excuse(Rating.objects.bulk_create(Rating(**row.journalled_values() | owner) for row in original.ratings.all()))
    excuse(Carried.objects.bulk_create(Carried(**row.journalled_values() | owner) for row in original.carried.all()))
    # The journal knows a spell or a line by its key, so each copy needs its own.
    spells = (SavedSpell(**row.journalled_values() | owner | {"key": new_key()}) for row in original.spells.all())
    excuse(SavedSpell.objects.bulk_create(spells))
    lines = (Line(**row.journalled_values() | owner | {"key": new_key()}) for row in original.lines.all())
    excuse(Line.objects.bulk_create(lines))
    return twin
