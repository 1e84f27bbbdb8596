from collections.abc import Iterator

from campaign import limits
from campaign.journal.invariants import Breach, Scope, invariant, too_many
from campaign.refusal import gettext_noop
from rolls.models import Task


@invariant({Task: "total most_rolls progress rolls botched put_away"})
def open_tasks_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    shown = scope.all(Task).filter(put_away=False).defer("last_roll").order_by("-pk")
    if len(under_way := [task for task in shown if task.figures.state == "open"]) > limits.OPEN_TASKS:
        message = gettext_noop("At most %(limit)s tasks are open at once.")
        yield too_many(under_way, message, limits.OPEN_TASKS, strict=True)
