from typing import Self

from campaign.models.facts import Edit, Group
from campaign.stored import Figure, Names
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.rules.adjustments import MoveGauge
from rolls.rules.events import Moved


class GaugeEntry(Played, Edit):
    KIND, GROUP, PLANS = "gauge", Group.WOUNDS, (MoveGauge,)

    gauge: Names
    points: Figure
    moves: tuple[Moved, ...]

    @classmethod
    def of(cls, plan: MoveGauge, story: Story) -> Self | None:
        moves, gauge = tuple(each.move for each in story.gauge_moves), story.after.game.traits[plan.gauge]
        return cls(gauge=gauge.names, points=plan.points, moves=moves, reason=plan.reason) if moves else None
