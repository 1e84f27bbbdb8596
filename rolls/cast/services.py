"""Who is here, and what the players see of them."""

from collections.abc import Sequence
from typing import Literal

from campaign import journal
from campaign.models import Character, Entry
from campaign.models.facts import Facts, Group
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Flag, Who
from rolls.play.copies import set_hidden
from rolls.play.table import Table
from rolls.rules.initiative import FOES, PARTY, change_side

Switch = Literal["in_scene", "hidden", "shows_vitality", "open_to_player", "companion"]


class Flipped(Facts):
    KIND, GROUP = "scene", Group.UPKEEP

    who: Who
    others: tuple[Who, ...] = ()
    switch: Switch
    on: Flag

    @property
    def people(self) -> tuple[Who, ...]:
        return (self.who, *self.others)


def flip(author: journal.Author, keys: Sequence[str], switch: Switch, on: bool, *, reveals: bool = False) -> Entry:
    with journal.record(author) as recording:
        table = Table(author.campaign)
        characters = [sheet.character for sheet in table.sheets(keys)]
        for character in characters:
            if switch == "companion" and character.companion != on:
                _take_sides(table, character, PARTY if on else FOES)
            if switch == "hidden":
                set_hidden(character, hidden=on)
            else:
                setattr(character, switch, on)
                character.save(update_fields=[switch])
            if reveals:
                set_hidden(character, hidden=False)
        first, *others = (character.who for character in characters)
        recording.facts = Flipped(who=first, others=tuple(others), switch=switch, on=on)
        recording.discard_if_unchanged()
    return recording.entry


def require_npc(character: Character) -> None:
    if character.is_player:
        raise Refusal(gettext_noop("%(name)s is a player character, and is already of the party."), name=character.name)


def _take_sides(table: Table, character: Character, side: int) -> None:
    require_npc(character)
    if table.fight and table.fight.order.fighter(character.key):
        table.fight.order = change_side(table.fight.order, character.key, side)
        table.fight.save(update_fields=["state"])
