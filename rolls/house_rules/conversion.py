"""What becomes of the sheets and the weapons when a campaign changes its way of counting wounds."""

from collections.abc import Mapping

from campaign.health import BOXES, DamagePool, Track, as_boxes
from campaign.models import Character, Gear
from campaign.models.gear import POOL_FIELDS
from rolls.models import HouseRules

_WRITTEN = ("vitality", "max_vitality", "bashing", "aggravated", "killed")


def track_to_come(character: Character) -> Track:
    return Track.of(as_boxes(character.vitality, character.max_vitality), BOXES, 0, 0)


def convert(before: HouseRules, after: HouseRules, pools: Mapping[str, DamagePool]) -> None:
    """Call it inside `journal.record`. `pools` holds those that the GM has confirmed, by the key of their weapon.

    Back under points, each box is a point. Spent copies are converted too, since an undo may bring them back.
    """
    if before.has_levels == after.has_levels:
        return
    characters = list(after.campaign.characters.all())
    for one in characters:
        one.killed = after.has_levels and not (one.vitality or before.spares(one))
        one.bashing = one.aggravated = 0
        if after.has_levels:
            one.vitality, one.max_vitality = track_to_come(one).left, BOXES
    Character.save_all(characters, _WRITTEN)
    for weapon in after.campaign.gear.filter(kind=Gear.Kind.WEAPON, key__in=pools):
        vars(weapon).update(zip(POOL_FIELDS, pools[weapon.key], strict=True))
        weapon.save(update_fields=POOL_FIELDS)
