"""Searching the playing scene."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field

from campaign import limits
from campaign.journal import Recording
from campaign.models import Clue, Scene
from campaign.models.facts import Group
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Name, Who
from rolls.clues.services import ignorant_of, teach
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.play.table import Table
from rolls.rules.events import ClueFound, Rolled, is_kept_secret
from rolls.rules.plans import Side
from rolls.rules.search import Search, Sought


class SearchEntry(Played):
    """The players' version is the same whatever there was to find."""

    KIND, GROUP, PLANS = "search", Group.CLUES, (Search,)

    where: Name = ""
    # The best side comes first.
    sides: Annotated[tuple[Rolled, ...], Field(min_length=1, max_length=limits.PARTICIPANTS)]
    found: tuple[ClueFound, ...] = ()

    @classmethod
    def of(cls, plan: Search, story: Story) -> Self:
        found = story.private(tuple(story.all(ClueFound)), ())
        return cls(where=plan.where, sides=story.sides, found=found, reason=plan.reason, **story.aftermath)

    @classmethod
    def keep(cls, plan: Search, story: Story, table: Table, recording: Recording) -> Search:
        clues = {clue.key: clue for clue in table.campaign.clues.filter(key__in=[each.key for each in plan.clues])}
        openly = not (plan.secret or is_kept_secret(story.events))
        for found in story.all(ClueFound):
            teach(recording, clues[found.clue], table.sheet(found.who.key).character, openly=openly)
        return plan

    @property
    def finders(self) -> list[tuple[str, list[Who]]]:
        """Return the title of each clue that was found, with those who found it."""
        titles = {each.clue: each.title for each in self.found}
        return [(title, [each.who for each in self.found if each.clue == key]) for key, title in titles.items()]


def clues_by_roll(table: Table, scene: Scene | None) -> dict[Side, list[Clue]]:
    """A side with no trait holds the clues that are only handed out."""
    rolls: dict[Side, list[Clue]] = {}
    usual = table.rules.actions.usual_difficulty
    for clue in scene.clues.prefetch_related("knowledge__knower") if scene else ():
        traits = _in_order(table, [table.catalog.trait_by_id[pk].key for pk in clue.trait_ids])
        difficulty = clue.difficulty if traits and clue.difficulty != usual else None
        rolls.setdefault(Side(traits=traits, difficulty=difficulty), []).append(clue)
    return rolls


def _in_order(table: Table, traits: Container[str]) -> tuple[str, ...]:
    """Put the traits in the sheet's order. One that followed the clues would tell the players that there are any."""
    return tuple(key for key in table.catalog.traits if key in traits)


def plan_for(table: Table, roll: Side, clues: Sequence[Clue], keys: Sequence[str]) -> Search:
    characters = [sheet.character for sheet in table.sheets(keys)]
    if not characters or not all(one.is_player for one in characters):
        raise Refusal(gettext_noop("A search is made by player characters."))
    sought = (
        Sought(clue.key, clue.title, clue.needed, tuple(c.key for c in ignorant_of(clue, characters))) for clue in clues
    )
    return Search(
        tuple(replace(roll, who=key, traits=_in_order(table, roll.traits)) for key in keys),
        clues=tuple(clue for clue in sought if clue.by),
        where=table.scene.title if table.scene else "",
    )
