from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from django.utils.translation import gettext

from campaign import journal
from campaign.journal.recorder import refuse_repeat, write_lock
from campaign.refusal import Refusal, gettext_noop
from rolls.play import acts
from rolls.play.evening import recap
from rolls.rules.adjustments import MoveGauge
from rolls.rules.plans import Plan
from rolls.rules.rest import Rest

EXPERIENCE = "experience"


@dataclass(frozen=True)
class Closing:
    # The experience of each character who played, by key.
    awards: Mapping[str, int]
    days: int
    recap: str
    # The key of the recap that was the newest when the page was opened.
    after: str = ""

    @property
    def plans(self) -> list[Plan]:
        by_points = defaultdict(list)
        for key, points in self.awards.items():
            by_points[points].append(key)
        reason = gettext("End of the evening")
        awards = (
            MoveGauge(tuple(keys), EXPERIENCE, points, reason=reason) for points, keys in by_points.items() if points
        )
        return [*awards, *([Rest(tuple(self.awards), self.days)] if self.days else [])]


def close(author: journal.Author, closing: Closing) -> None:
    """All of it or none. Each part is an entry of its own, to be undone apart."""
    with write_lock(author.campaign):
        refuse_repeat(author)
        if (last := recap.newest(author.campaign)) and last.key != closing.after:
            raise Refusal(
                gettext_noop("This evening was closed while the page was open. Save again to close it twice.")
            )
        if not (closing.plans or closing.recap):
            raise Refusal(gettext_noop("There is no experience, rest or recap to record."))
        for plan in closing.plans:
            acts.perform(author, plan)
            author = replace(author, token="")  # The first entry holds it.
        if closing.recap:
            recap.write(author, closing.recap)
