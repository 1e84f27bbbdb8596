"""The entries of actions, spells and free rolls."""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field

from campaign import limits
from campaign.journal import Recording
from campaign.models.facts import Group
from campaign.stored import Count, Flag, Json
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.play.table import Table
from rolls.rules.attempts import willpower_of
from rolls.rules.checks import FreeRoll, Roll
from rolls.rules.events import Advanced, Cast, Conferred, GaugeMoved, Rolled, Thrown
from rolls.tasks.services import keep_roll


class RollEntry(Played):
    KIND, GROUP, PLANS = "roll", Group.ROLLS, (Roll,)
    FORMAT = 2

    # The best side comes first.
    sides: Annotated[tuple[Rolled, ...], Field(min_length=1, max_length=limits.PARTICIPANTS)]
    opposed: Flag = False
    leaders: Count = 0
    cast: Cast | None = None
    # These are Quintessence and Paradox. Willpower shows in the arithmetic.
    costs: tuple[GaugeMoved, ...] = ()
    # A spell's damage or healing, or the condition that it gave.
    throw: Thrown | None = None
    effect: Literal["", "wound", "heal", "condition"] = ""
    conferred: Conferred | None = None
    task: Advanced | None = None
    plan: Roll | None = None

    @classmethod
    def of(cls, plan: Roll, story: Story) -> Self:
        sides, willpower = story.sides, willpower_of(story.after.game)
        return cls(
            sides=sides,
            opposed=plan.opposed,
            leaders=sum(side.leads for side in sides),
            throw=next(iter(story.all(Thrown)), None) if story.people(plan.targets) else None,
            effect=plan.spell.effect if story.people(plan.targets) and story.all(Thrown) else "",
            cast=story.cast,
            costs=tuple(each for each in story.gauge_moves if not (willpower and each.gauge == willpower.names)),
            conferred=story.conferred,
            task=story.advanced,
            plan=story.private(plan),
            reason=plan.reason,
            **story.aftermath,
        )

    @classmethod
    def keep(cls, plan: Roll, story: Story, table: Table, recording: Recording) -> Roll:
        return keep_roll(table, story.after, plan) if plan.task or plan.opens else plan

    @classmethod
    def upgrade(cls, stored: Json, older_format: int) -> Json:
        """Format 1 repeated the verdict of a single side."""
        return {name: value for name, value in stored.items() if name not in ("outcome", "score")}

    def reworded(self, words: str) -> Self:
        return super().reworded(words).model_copy(update={"plan": self.plan and replace(self.plan, reason=words)})

    @property
    def verdict(self) -> tuple[str, int | None] | None:
        return (self.sides[0].outcome, self.sides[0].score) if len(self.sides) == 1 else None

    @property
    def repeat(self) -> Roll | None:
        return self.plan and self.plan.again

    @property
    def subject(self) -> Rolled | None:
        """Return what a whole party rolled. Only a player character's side tells it to the players."""
        return next((side for side in self.sides if side.terms), None)


class DiceEntry(Played):
    KIND, GROUP, PLANS = "dice", Group.ROLLS, (FreeRoll,)

    throw: Thrown

    @classmethod
    def of(cls, plan: FreeRoll, story: Story) -> Self:
        return cls(throw=story.all(Thrown)[0], reason=plan.reason)

    @property
    def repeat(self) -> FreeRoll:
        return FreeRoll(self.throw.notation, reason=self.reason)
