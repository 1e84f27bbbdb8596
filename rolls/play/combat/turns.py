"""The entries of what a fighter does other than attack or cast, and of Next."""

from typing import Literal, Self

from campaign.models.facts import Group
from campaign.stored import Count, Names, Who
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.rules.turns import EndBeat, TakeTurn


class TurnEntry(Played):
    KIND, GROUP, PLANS = "turn", Group.FIGHTS, (TakeTurn,)

    did: Literal["pass", "brief", "draw", "wait"]
    who: Who | None = None
    # Those who did the same, such as the rest of a mob.
    others: tuple[Who, ...] = ()
    weapon: Names | None = None
    after: Who | None = None

    @classmethod
    def of(cls, plan: TakeTurn, story: Story) -> Self:
        people = story.people(plan.keys)
        return cls(
            did=plan.deed,
            who=next(iter(people), None),
            others=people[1:],
            weapon=story.after.actors[plan.keys[0]].weapon.names if plan.deed == "draw" else None,
            after=story.who(plan.awaited(story.before).key) if plan.deed == "wait" else None,
            reason=plan.reason,
            **story.aftermath,
        )

    @property
    def people(self) -> tuple[Who, ...]:
        return (self.who, *self.others) if self.who else ()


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
