"""Who is here, and what the players see of them."""

from collections.abc import Sequence
from typing import Literal

from campaign import journal
from campaign.models import Entry
from campaign.models.facts import Facts, Group
from campaign.stored import Flag, Who
from rolls.play.copies import set_hidden
from rolls.play.table import Table

Switch = Literal["in_scene", "hidden", "shows_vitality", "open_to_player"]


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
        characters = [sheet.character for sheet in Table(author.campaign).sheets(keys)]
        for character in characters:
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
