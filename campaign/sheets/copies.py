from typing import Any

from campaign import limits
from campaign.journal.invariants import excuse
from campaign.models import Campaign, Carried, Character, Line, Rating, SavedSpell
from campaign.models.characters import DETAILS
from campaign.models.keys import new_key
from campaign.refusal import Refusal, gettext_noop


def require_room(campaign: Campaign, newcomers: int = 1) -> None:
    """Spent copies of a foe do not count: a long campaign would run out of room."""
    if campaign.characters.exclude(archived=True, copy_of__isnull=False).count() + newcomers > limits.CHARACTERS:
        raise Refusal(gettext_noop("A campaign holds at most %(limit)s characters."), limit=limits.CHARACTERS)


def copy_character(original: Character, name: str, copy_of: Character | None = None, **changes: Any) -> Character:
    """An unhurt twin with the same ratings, gear, spells and lists. Call it inside `journal.record`.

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
