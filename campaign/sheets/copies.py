from typing import Any

from campaign import limits
from campaign.models import Campaign, Carried, Character, Rating
from campaign.refusal import Refusal, gettext_noop

_COPIED = ("is_player", "entelechie", "max_vitality", "description", "gm_notes", "hidden", "shows_vitality")


def require_room(campaign: Campaign, newcomers: int = 1) -> None:
    """Spent copies of a foe do not count: a long campaign would run out of room."""
    if campaign.characters.exclude(archived=True, copy_of__isnull=False).count() + newcomers > limits.CHARACTERS:
        raise Refusal(gettext_noop("A campaign holds at most %(limit)s characters."), limit=limits.CHARACTERS)


def copy_character(original: Character, name: str, **changes: Any) -> Character:
    """An unhurt twin with the same ratings and gear. Call it inside `journal.record`."""
    require_room(original.campaign)
    values = {field: getattr(original, field) for field in _COPIED} | changes
    twin = Character.objects.create(campaign=original.campaign, name=name, vitality=original.max_vitality, **values)
    ratings = original.ratings.values("trait_id", "value", "current", "speciality")
    Rating.objects.bulk_create(Rating(character=twin, **rating) for rating in ratings)
    Carried.objects.bulk_create(
        Carried(character=twin, **item) for item in original.carried.values("gear_id", "readied")
    )
    return twin
