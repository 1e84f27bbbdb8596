"""Searching the playing scene."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field

from campaign import limits
from campaign.codex.conclusions import reached_with
from campaign.journal import Recording
from campaign.models import Clue, PastSearch, Scene
from campaign.models.facts import Group
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Name, Who
from rolls.clues.services import ignorant_of, teach
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.play.table import Table
from rolls.rules.events import ClueFound, Rolled, is_kept_secret
from rolls.rules.mystery.search import Search, Sought
from rolls.rules.plans import Side


class SearchEntry(Played):
    """The players' version is the same whatever there was to find."""

    KIND, GROUP, PLANS = "search", Group.CLUES, (Search,)

    where: Name = ""
    # The best side comes first.
    sides: Annotated[tuple[Rolled, ...], Field(min_length=1, max_length=limits.PARTICIPANTS)]
    found: tuple[ClueFound, ...] = ()
    # Only the GM's version has the titles of the conclusions that it reached.
    reached: tuple[Name, ...] = ()

    @classmethod
    def of(cls, plan: Search, story: Story) -> Self:
        found, reached = story.private((tuple(story.all(ClueFound)), plan.reached), ((), ()))
        return cls(
            where=plan.where, sides=story.sides, reason=plan.reason, found=found, reached=reached, **story.aftermath
        )

    @classmethod
    def keep(cls, plan: Search, story: Story, table: Table, recording: Recording) -> Search:
        clues = {clue.key: clue for clue in table.campaign.clues.filter(key__in=[each.key for each in plan.clues])}
        openly = not (plan.secret or is_kept_secret(story.events))
        reached = reached_with(table.campaign, {found.clue for found in story.all(ClueFound)})
        if plan.roll and table.scene:
            PastSearch.objects.create(scene=table.scene, roll=plan.roll)
        for found in story.all(ClueFound):
            teach(recording, clues[found.clue], table.sheet(found.who.key).character, openly=openly)
        return replace(plan, reached=reached)

    @property
    def finders(self) -> list[tuple[str, list[Who]]]:
        """Return the title of each clue that was found, with those who found it."""
        titles = {each.clue: each.title for each in self.found}
        return [(title, [each.who for each in self.found if each.clue == key]) for key, title in titles.items()]


def clues_by_roll(table: Table, scene: Scene | None) -> dict[Side, list[Clue]]:
    """A side with no trait holds the clues that are only handed out."""
    rolls: dict[Side, list[Clue]] = {}
    for clue in scene.clues.prefetch_related("knowledge__knower") if scene else ():
        rolls.setdefault(roll_of(table, clue.trait_ids, clue.difficulty), []).append(clue)
    return rolls


def roll_of(table: Table, trait_ids: Iterable[int], difficulty: int | None) -> Side:
    """Return the roll that finds a clue with these traits and this difficulty."""
    traits = _in_order(table, [table.catalog.trait_by_id[pk].key for pk in trait_ids])
    is_unusual = traits and difficulty != table.rules.actions.usual_difficulty
    return Side(traits=traits, difficulty=difficulty if is_unusual else None)


def name_of(roll: Side) -> str:
    """It is stored, so it must not depend on the order of the sheet."""
    return "+".join(sorted(roll.traits)) + ("" if roll.difficulty is None else f"@{roll.difficulty}")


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
        where=table.scene.told_title if table.scene else "",
        roll=name_of(roll_of(table, clues[0].trait_ids, clues[0].difficulty)) if clues else "",
    )
