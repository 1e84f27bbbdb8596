"""The entry of an attack: the rolls, the damage and the next fighter's turn."""

from typing import Annotated, Self

from pydantic import Field

from campaign import limits
from campaign.models.facts import Group
from campaign.stored import Json
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.rules.attacks import Attack
from rolls.rules.events import Struck

_OF_THE_STRIKE = ("weapon", "parry", "dodge", "knock_out", "throw", "blows")
_WORKED_OUT = ("outcome", "score", "parried")


class AttackEntry(Played):
    KIND, GROUP, PLANS = "attack", Group.ATTACKS, (Attack,)
    FORMAT = 2

    strikes: Annotated[tuple[Struck, ...], Field(min_length=1, max_length=limits.PARTICIPANTS)]

    @classmethod
    def of(cls, plan: Attack, story: Story) -> Self:
        return cls(strikes=story.strikes, reason=plan.reason, **story.aftermath)

    @classmethod
    def upgrade(cls, stored: Json, older_format: int) -> Json:
        """Format 1 held one strike on one target, and a copy of the plan that nothing read."""
        rest = {name: value for name, value in stored.items() if name not in (*_WORKED_OUT, "plan")}
        strike = {name: rest.pop(name) for name in _OF_THE_STRIKE if name in rest}
        return {
            "strikes": [strike | {"attack": rest.pop("strike", None), "targets": [rest.pop("target", None)]}]
        } | rest

    @property
    def verdict(self) -> tuple[str, int | None] | None:
        return (self.strikes[0].outcome, self.strikes[0].attack.score) if len(self.strikes) == 1 else None
