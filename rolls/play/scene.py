"""Who is here, and what the players see of them."""

from typing import Literal

from campaign import journal
from campaign.models import Entry
from campaign.models.facts import Facts, Group
from campaign.stored import Flag, Who
from rolls.play.combat.copies import set_hidden
from rolls.play.table import Table

Switch = Literal["in_scene", "hidden", "shows_vitality", "open_to_player"]


class Flipped(Facts):
    KIND, GROUP = "scene", Group.UPKEEP

    who: Who
    switch: Switch
    on: Flag


def flip(author: journal.Author, key: str, switch: Switch, on: bool) -> Entry:
    with journal.record(author) as recording:
        character = Table(author.campaign).sheet(key).character
        if switch == "hidden":
            set_hidden(character, hidden=on)
        else:
            setattr(character, switch, on)
            character.save(update_fields=[switch])
        recording.facts = Flipped(who=character.who, switch=switch, on=on)
        recording.discard_if_unchanged()
    return recording.entry
