"""What a dot would do to a character's most frequent rolls, counted among those that its player was told of."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from campaign.journal.readers import Reader
from campaign.models.facts import Group, kinds_in
from campaign.refusal import Refusal
from rolls.play.table import Table
from rolls.rules.attempts import attempt
from rolls.rules.draft import Draft
from rolls.rules.events import Rolled
from rolls.rules.growth import ARETE, Dot
from rolls.rules.plans import Attempt, Side
from rolls.rules.state import State

# Habits are counted among this many of the character's last entries with dice.
LOOK_BACK = 100
SHOWN = 3


class Gain(NamedTuple):
    times: int
    before: Attempt
    after: Attempt


def gains(table: Table, key: str, dot: Dot) -> list[Gain]:
    """Return the odds before and after the dot, without today's wounds and conditions, which it will outlast."""
    actor = table.state([key]).actor(key)
    rested = replace(actor, conditions=(), vitality=actor.vitality.healed(actor.vitality.maximum))
    before, after = (State(table.game, {key: each}) for each in (rested, dot.added_to(rested)))
    found = []
    for side, times in _habits(table, key):
        if side.magic if dot.trait == ARETE else dot.trait.key in side.traits:
            try:
                found.append(Gain(times, attempt(Draft(before), side), attempt(Draft(after), side)))
            except Refusal:
                continue  # The house rules no longer allow this roll.
    return found[:SHOWN]


def _habits(table: Table, key: str) -> list[tuple[Side, int]]:
    """Return the character's rolls, most frequent first.

    Each sum of traits comes once, at the difficulty that it meets most.
    """
    keys = {trait.names: trait.key for trait in table.game.traits.values() if not trait.retired}
    kinds = [kind for group in (Group.ROLLS, Group.ATTACKS, Group.CLUES) for kind in kinds_in(group)]
    told = Reader(character=key).entries(table.campaign)
    tried: dict[frozenset[str], Counter[Side]] = {}
    for entry in told.filter(kind__in=kinds, undone_by=None, told_index__contains=f"[{key}]")[:LOOK_BACK]:
        for roll in entry.for_players.find(Rolled):
            traits = tuple(keys[term.name] for term in roll.terms if term.name and term.name in keys)
            if roll.who and roll.who.key == key and (roll.magic or len(traits) == len(roll.terms)):
                side = Side(key, traits, roll.magic, difficulty=roll.difficulty, needed=roll.needed)
                tried.setdefault(frozenset(traits), Counter())[side] += 1
    habits = [(sides.most_common(1)[0][0], sides.total()) for sides in tried.values()]
    return sorted(habits, key=lambda habit: -habit[1])
