from typing import Self

from campaign.models.facts import Group
from campaign.stored import Count, Who
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.rules.adjustments import Rest
from rolls.rules.events import GaugeMoved, Lifted


class RestEntry(Played):
    KIND, GROUP, PLANS = "rest", Group.WOUNDS, (Rest,)

    days: Count
    people: tuple[Who, ...]
    refills: tuple[GaugeMoved, ...] = ()
    lifted: tuple[Lifted, ...] = ()

    @classmethod
    def of(cls, plan: Rest, story: Story) -> Self | None:
        if not (people := story.people(key for key in plan.keys if story.before.health(key) != "dead")):
            return None
        lifted = tuple(each for each in story.all(Lifted) if each.who in people)
        refills = tuple(story.gauge_moves)
        return cls(days=plan.days, people=people, refills=refills, lifted=lifted, reason=plan.reason, **story.aftermath)
