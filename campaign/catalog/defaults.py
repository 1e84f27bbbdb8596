"""A sheet with no rating follows the trait's default, but a change of default leaves existing sheets as they are."""

from copy import copy
from typing import Any

from django.dispatch import receiver

from campaign.journal import invariants
from campaign.journal.restoration import restoring
from campaign.models import Rating, Trait
from campaign.models.journalled import Values


def keep_on_existing_sheets(before: Trait, trait: Trait) -> None:
    """Writes the old default on them. If the range no longer allows it, that is refused like any other rating."""
    value, current = _unrated_score(before)
    if before.pk and (value, current) != _unrated_score(trait):
        # Spent copies of a foe are on no list, so the GM could not change theirs.
        sheets = trait.campaign.characters.exclude(archived=True, copy_of__isnull=False)
        unrated = sheets.exclude(ratings__trait=trait).values_list("pk", flat=True)
        kept = [Rating(character_id=pk, trait=trait, value=value, current=current) for pk in unrated]
        Rating.objects.bulk_create(kept)
        # The trait answers for them: its form is the one that shows the refusal.
        invariants.excuse(kept)


@receiver(restoring, sender=Trait)
def _keep_through_undo(row: int, values: Values, **_: Any) -> None:
    """For the sheets made since the edit. Older ones still have the ratings that the edit gave them."""
    for before in Trait.objects.filter(pk=row):
        restored = copy(before)
        vars(restored).update(values)
        keep_on_existing_sheets(before, restored)


def _unrated_score(trait: Trait) -> tuple[int, int]:
    return trait.default, trait.default if trait.is_gauge and trait.starts_full else 0
