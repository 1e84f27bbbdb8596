from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from django.db import models
from django.utils.translation import gettext

from campaign import journal
from campaign.journal.recorder import refuse_repeat, write_lock
from campaign.models import Campaign
from campaign.models.facts import Facts, Group, kinds_in, mention
from campaign.refusal import Refusal, gettext_noop
from campaign.starters import EXPERIENCE
from campaign.stored import Count, Who
from rolls.clues.search import SearchEntry
from rolls.evening import recap
from rolls.models import Request
from rolls.play import acts
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.rules.adjustments import MoveGauge, Rest
from rolls.rules.events import GaugeMoved, Lifted
from rolls.rules.plans import Plan


class Closed(Facts):
    """This entry stands in for a missing recap, so that the evening cannot be closed twice unawares."""

    KIND, GROUP = "closed", Group.UPKEEP


@dataclass(frozen=True)
class Closing:
    # The experience of each character who played or has a bonus, by key.
    awards: Mapping[str, int]
    days: int
    recap: str
    # What `last_key` gave when the page was opened.
    after: str = ""
    # Those who have a bonus but did not play, and so do not rest.
    absent: Container[str] = ()
    companions: Sequence[str] = ()

    @property
    def plans(self) -> list[Plan]:
        by_points = defaultdict(list)
        for key, points in self.awards.items():
            by_points[points].append(key)
        reason = gettext("End of the evening")
        awards = (
            MoveGauge(tuple(keys), EXPERIENCE, points, reason=reason) for points, keys in by_points.items() if points
        )
        resting = (*(key for key in self.awards if key not in self.absent), *self.companions)
        return [*awards, *([Rest(resting, self.days)] if self.days else [])]


def last_key(campaign: Campaign) -> str:
    """Return the key of the entry that closed the last evening."""
    closings = campaign.entries.filter(kind__in=(recap.Recap.KIND, Closed.KIND), undone_by=None)
    return closings.order_by("pk").values_list("key", flat=True).last() or ""


def who_rolled(campaign: Campaign, characters: Sequence[str]) -> set[str]:
    """Return those of these characters who had a part in a roll, a fight or a search since the last closing."""
    since = campaign.entries.filter(key=last_key(campaign)).values_list("pk", flat=True).first() or 0
    kinds = [
        SearchEntry.KIND,
        *(kind for group in (Group.ROLLS, Group.ATTACKS, Group.FIGHTS) for kind in kinds_in(group)),
    ]
    played = campaign.entries.filter(pk__gt=since, undone_by=None, kind__in=kinds)
    keys = {f"hero{place}": key for place, key in enumerate(characters)}
    counts = {
        name: models.Count("pk", filter=models.Q(facts_index__contains=mention(key))) for name, key in keys.items()
    }
    return {keys[name] for name, count in played.aggregate(**counts).items() if count}


def close(author: journal.Author, closing: Closing) -> None:
    """Close the evening wholly or not at all. Each part is an entry of its own, to be undone apart."""
    with write_lock(author.campaign):
        refuse_repeat(author)
        if last_key(author.campaign) not in {"", closing.after}:
            raise Refusal(
                gettext_noop("This evening was closed while the page was open. Save again to close it twice.")
            )
        if not (closing.plans or closing.recap):
            raise Refusal(gettext_noop("There is no experience, rest or recap to record."))
        with journal.locked(author.campaign):  # The card of a request that has ended is no news next time.
            Request.objects.filter(campaign=author.campaign).exclude(status__in=Request.OPEN).update(players="")
        for plan in closing.plans:
            acts.perform(author, plan)
            author = replace(author, token="")  # The first entry holds it.
        if closing.recap:
            recap.write(author, closing.recap)
        else:
            with journal.record(author) as recording:
                recording.facts = Closed()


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
