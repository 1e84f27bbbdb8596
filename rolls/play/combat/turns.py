"""The entries of what a fighter does other than attack or cast, and of Next."""

from typing import Literal, Self

from campaign.models.facts import Group
from campaign.stored import Count, Names, Who
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.rules.turns import EndBeat, TakeTurn


class TurnEntry(Played):
    KIND, GROUP, PLANS = "turn", Group.FIGHTS, (TakeTurn,)

    did: Literal["pass", "brief", "draw"]
    who: Who | None = None
    weapon: Names | None = None

    @classmethod
    def of(cls, plan: TakeTurn, story: Story) -> Self:
        weapon = story.after.actors[plan.who].weapon.names if plan.deed == "draw" else None
        return cls(did=plan.deed, who=story.who(plan.who), weapon=weapon, reason=plan.reason, **story.aftermath)


class NextEntry(Played):
    KIND, GROUP, PLANS = "turn", Group.FIGHTS, (EndBeat,)

    did: Literal["next", "died"]
    round: Count = 0
    fighters: tuple[Who, ...] = ()

    @classmethod
    def of(cls, plan: EndBeat, story: Story) -> Self | None:
        if story.for_gm:
            number, up_next = story.after.running_order().round, story.people(story.after.acting)
            return (
                cls(did="next", round=number, fighters=up_next, **story.aftermath)
                if story.after != story.before
                else None
            )
        # Players see the turn move by itself. An entry for each Next would count the hidden foes' beats.
        return cls(did="died", **story.aftermath) if story.aftermath["died"] else None
