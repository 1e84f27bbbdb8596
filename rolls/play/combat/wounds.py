"""The entries of wounds, cures and conditions."""

from typing import Self

from campaign.models.facts import Group
from campaign.stored import Count, Figure, Flag, Name, Who
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.rules.adjustments import ChangeVitality, GiveCondition, LiftCondition
from rolls.rules.events import Thrown


class VitalityEntry(Played):
    KIND, GROUP, PLANS = "vitality", Group.WOUNDS, (ChangeVitality,)

    heals: Flag = False
    throw: Thrown | None = None

    @classmethod
    def of(cls, plan: ChangeVitality, story: Story) -> Self | None:
        entry = cls(heals=plan.heals, throw=next(iter(story.all(Thrown)), None), reason=plan.reason, **story.aftermath)
        return entry if entry.blows else None


class ConditionEntry(Played):
    KIND, GROUP, PLANS = "condition", Group.WOUNDS, (GiveCondition, LiftCondition)

    given: Flag
    name: Name
    bearers: tuple[Who, ...]
    modifier: Figure = 0
    rounds: Count | None = None

    @classmethod
    def of(cls, plan: GiveCondition | LiftCondition, story: Story) -> Self | None:
        conditions = plan.conditions(story.before)
        if not (bearers := story.people(conditions)):
            return None
        name, modifier, rounds, _ = conditions[bearers[0].key]
        given = plan.kind == GiveCondition.kind
        return cls(given=given, name=name, bearers=bearers, modifier=modifier, rounds=rounds, reason=plan.reason)
