"""The entries of wounds, cures and conditions."""

from typing import Self

from django.dispatch import receiver

from campaign.journal.reveals import revealed
from campaign.models import Campaign, Condition
from campaign.models.facts import Edit, Facts, Group
from campaign.names import fold
from campaign.stored import Count, Figure, Flag, Name, Names, Who
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.rules.adjustments import ChangeVitality, GiveCondition, LiftCondition, MoveGauge
from rolls.rules.events import Conferred, Moved, Thrown, Until, is_kept_secret
from rolls.rules.grants import SureHit

RECENT = 5


class VitalityEntry(Played):
    KIND, GROUP, PLANS = "vitality", Group.WOUNDS, (ChangeVitality, SureHit)

    heals: Flag = False
    throw: Thrown | None = None
    # Whose attack the GM granted.
    attacker: Who | None = None

    @classmethod
    def of(cls, plan: ChangeVitality | SureHit, story: Story) -> Self | None:
        entry = cls(
            heals=isinstance(plan, ChangeVitality) and plan.heals,
            throw=next(iter(story.all(Thrown)), None),
            attacker=story.who(plan.strike.attacker) if isinstance(plan, SureHit) else None,
            reason=plan.reason,
            **story.aftermath,
        )
        return entry if entry.blows else None


class ConditionEntry(Played):
    KIND, GROUP, PLANS = "condition", Group.WOUNDS, (GiveCondition, LiftCondition)

    given: Flag
    name: Name
    bearers: tuple[Who, ...]
    modifier: Figure = 0
    rounds: Count | None = None
    against: Flag = False
    until: Until = ""
    days: Count | None = None

    @classmethod
    def of(cls, plan: GiveCondition | LiftCondition, story: Story) -> Self | None:
        conditions, given = plan.conditions(story.before), plan.kind == GiveCondition.kind
        if not (given or plan.secret or is_kept_secret(story.events)):
            conditions = {key: one for key, one in conditions.items() if story.knew(key, one.name)}
        if not (bearers := story.people(conditions)) and not is_kept_secret(story.events):
            return None
        borne = conditions[bearers[0].key] if bearers else next(iter(conditions.values()))
        return cls(given=given, bearers=bearers, reason=plan.reason, **borne.terms, **story.aftermath)


@receiver(revealed)
def _make_public(campaign: Campaign, told: Facts, **_: object) -> None:
    """Once everyone has read that a condition was given, it shows as any other."""
    given: list[Conferred | ConditionEntry] = [one for one in told.find(ConditionEntry) if one.given]
    for each in given + list(told.find(Conferred)):
        borne = Condition.objects.filter(character__campaign=campaign, name=each.name, secret=True)
        for condition in borne.filter(character__key__in=[who.key for who in each.bearers]):
            condition.secret = False
            condition.save(update_fields=["secret"])


def recent_conditions(campaign: Campaign) -> list[ConditionEntry]:
    """Return the last few conditions that were given, each name once."""
    entries = campaign.entries.filter(kind=ConditionEntry.KIND, undone_by=None).order_by("-pk")[: 10 * RECENT]
    found: dict[str, ConditionEntry] = {}
    for condition in (each for entry in entries for each in entry.for_gm.find(ConditionEntry) if each.given):
        found.setdefault(fold(condition.name), condition)
    return list(found.values())[:RECENT]


class GaugeEntry(Played, Edit):
    KIND, GROUP, PLANS = "gauge", Group.WOUNDS, (MoveGauge,)

    gauge: Names
    points: Figure
    moves: tuple[Moved, ...]

    @classmethod
    def of(cls, plan: MoveGauge, story: Story) -> Self | None:
        moves, gauge = tuple(each.move for each in story.gauge_moves), story.after.game.traits[plan.gauge]
        return cls(gauge=gauge.names, points=plan.points, moves=moves, reason=plan.reason) if moves else None
