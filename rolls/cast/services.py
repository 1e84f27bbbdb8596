"""Who is here, and what the players see of them."""

from collections.abc import Sequence
from typing import Literal, Self

from campaign import journal
from campaign.models import Entry
from campaign.models.facts import Facts, Group
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Flag, Who
from rolls.play.copies import set_hidden
from rolls.play.reunion import rejoining
from rolls.play.table import Table
from rolls.rules.initiative import FOES, PARTY, change_side

Switch = Literal["in_scene", "hidden", "shows_vitality", "open_to_player", "companion", "captive"]


class Flipped(Facts):
    KIND, GROUP = "scene", Group.UPKEEP

    who: Who
    others: tuple[Who, ...] = ()
    switch: Switch
    on: Flag
    # A fighter went over to the other side, or one who follows is a captive and will not fight.
    also: Literal["", "turns", "captive"] = ""

    @classmethod
    def of(cls, table: Table, keys: Sequence[str], switch: Switch, *, on: bool) -> Self:
        characters = [sheet.character for sheet in table.sheets(keys)]
        for character in characters if switch == "companion" else ():
            if character.is_player:
                message = gettext_noop("%(name)s is a player character, and is already of the party.")
                raise Refusal(message, name=character.name)
        first, *others = (character.who for character in characters)
        if switch == "in_scene" and on and all(character.is_player for character in characters):
            others += [one.who for one in rejoining(table, keys)]
        facts = cls(who=first, others=tuple(others), switch=switch, on=on)
        if switch == "companion" and _turning(table, keys, to_party=on):
            return facts.model_copy(update={"also": "turns"})
        beaten = table.now.order.beaten_foes if table.now.order else set()
        is_held = switch == "companion" and all(one.captive or one.key in beaten for one in characters)
        return facts.model_copy(update={"also": "captive"}) if is_held else facts

    @property
    def people(self) -> tuple[Who, ...]:
        return (self.who, *self.others)


def flip(author: journal.Author, keys: Sequence[str], switch: Switch, on: bool, *, reveals: bool = False) -> Entry:
    with journal.record(author) as recording:
        table = Table(author.campaign)
        facts = Flipped.of(table, keys, switch, on=on)
        characters = [sheet.character for sheet in table.sheets([who.key for who in facts.people])]
        if facts.also == "turns":
            fight = table.running_fight()
            for key in _turning(table, keys, to_party=on):
                fight.order = change_side(fight.order, key, PARTY if on else FOES)
            fight.save(update_fields=["state"])
        for character in characters:
            if switch == "hidden":
                set_hidden(character, hidden=on)
            else:
                setattr(character, switch, on)
                character.save(update_fields=[switch])
            if reveals:
                set_hidden(character, hidden=False)
        # A copy that appears has just taken its number.
        first, *others = (character.who for character in characters)
        recording.facts = facts.model_copy(update={"who": first, "others": tuple(others)})
        recording.discard_if_unchanged()
    return recording.entry


def _turning(table: Table, keys: Sequence[str], *, to_party: bool) -> list[str]:
    """Return the fighters who change sides. A foe who was knocked out is only carried along."""
    fighters = filter(None, map(table.now.fighter, keys))
    return [one.key for one in fighters if (one.side == PARTY) != to_party and not (one.out and to_party)]
