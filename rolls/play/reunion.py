"""The prisoners and companions who went off with some heroes come back when the party is whole again."""

from collections.abc import Collection

from campaign.models import Change, Character
from rolls.play.table import Listed, Table


def rejoining(table: Table, heroes: Collection[str]) -> list[Listed]:
    """Return who comes on with these heroes. One who left in an act of its own was left behind on purpose."""
    absent = {one.key for one in table.absent}
    if not absent or not absent <= set(heroes):
        return []
    exits = Change.objects.filter(entry__undone_by=None, entry__campaign=table.campaign, before__in_scene=True)
    of_heroes = exits.filter(ref__in=[Character(key=one.key).ref for one in table.players])

    def left_with_a_hero(one: Listed) -> bool:
        last = exits.filter(ref=Character(key=one.key).ref).order_by("pk").last()
        return last is not None and of_heroes.filter(entry=last.entry_id).exists()

    away = table.listed(is_player=False, in_scene=False, hidden=False)
    return [
        one for one in away if (one.captive or one.companion) and table.rules.is_alive(one) and left_with_a_hero(one)
    ]
