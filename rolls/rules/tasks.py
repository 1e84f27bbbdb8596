"""Long tasks: rolls that add up to a total."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import cycle, islice
from math import ceil

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Figure, Name, require_name
from rolls.rules.dice import task_odds
from rolls.rules.dice.system import Bar
from rolls.rules.draft import Draft
from rolls.rules.events import Advanced, Rolled
from rolls.rules.plans import Attempt
from rolls.rules.state import State, TaskFigures

# A task that is being opened has this key until it is stored.
NEW = ""
# With no limit on its rolls, a task's odds are given for up to so many.
HORIZON = 10
_ALL_BUT_SURE = Fraction(995, 1000)


@dataclass(frozen=True)
class Opening:
    name: Name
    total: Figure
    most_rolls: Figure | None = None

    def task(self, state: State, *, secret: bool) -> TaskFigures:
        require_name(self.name)
        task_odds.verify(self.total, self.most_rolls)
        if sum(task.state == "open" for task in state.tasks.values()) >= limits.OPEN_TASKS:
            raise Refusal(gettext_noop("At most %(limit)s tasks are open at once."), limit=limits.OPEN_TASKS)
        return TaskFigures(self.name, self.total, self.most_rolls, secret)


@dataclass(frozen=True)
class Effort:
    """Each roll into a task counts as one of its rolls, in order, until it is over."""

    key: str
    task: TaskFigures = field(repr=False)
    attempts: tuple[Attempt, ...]
    # These go into the preview's fingerprint, which leaves out the name: like a reason, it can be typed afterwards.
    figures: tuple[object, ...] = ()

    @cached_property
    def chances(self) -> list[Fraction]:
        """Return the chance to be done after each roll, if these characters make them all and Willpower helps once."""
        missing, count = self.task.total - self.task.progress, self.task.rolls_left or max(HORIZON, len(self.attempts))
        plain = [(each.system, replace(each.check, bought=0)) for each in self.attempts]
        checks = [*((each.system, each.check) for each in self.attempts), *islice(cycle(plain), count)][:count]
        gains = {(system, check): system.gains(check, missing) for system, check in set(checks)}
        return task_odds.after_each([gains[each] for each in checks], missing)

    @property
    def chart(self) -> list[Bar]:
        """Return at most HORIZON bars. They stop where more rolls would read the same."""
        last = next((count for count, each in enumerate(self.chances, 1) if each >= _ALL_BUT_SURE), len(self.chances))
        counts = range(last, 0, -ceil(last / HORIZON))
        return [Bar(str(count), self.chances[count - 1], count == last) for count in reversed(counts)]

    def land(self, draft: Draft, sides: Sequence[Rolled]) -> None:
        task = self.task
        for attempt, side in zip(self.attempts, sides, strict=True):
            if task.state == "open":
                progress = task.progress + attempt.system.gain(side.standing)
                task = task._replace(progress=progress, rolls=task.rolls + 1, botched=side.outcome == "botch")
        draft.state = replace(draft.state, tasks={**draft.state.tasks, self.key: task})
        kept = {name: getattr(task, name) for name in ("name", "total", "rolls", "most_rolls", "state", "secret")}
        draft.events.append(Advanced(before=self.task.progress, after=task.progress, **kept))


def begin_effort(key: str, task: TaskFigures | None, attempts: tuple[Attempt, ...]) -> Effort:
    if task is None:
        raise Refusal(gettext_noop("That task is no longer under way."))
    if task.state == "done":
        raise Refusal(gettext_noop("“%(name)s” is already done."), name=task.name)
    if task.state == "failed":
        raise Refusal(gettext_noop("“%(name)s” has already failed."), name=task.name)
    if task.rolls_left is not None and len(attempts) > task.rolls_left:
        message = gettext_noop("Each character's roll counts, and “%(name)s” has only %(count)s left.")
        raise Refusal(message, name=task.name, count=task.rolls_left)
    if any(each.check.needed != 1 for each in attempts):
        raise Refusal(gettext_noop("A roll into a task needs no number of successes: they add up."))
    return Effort(key, task, attempts, task[1:])
