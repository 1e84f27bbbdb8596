"""Opening, changing and putting away long tasks, and keeping what rolls add to them."""

from dataclasses import replace
from typing import Literal

from campaign import journal
from campaign.models import Change, Entry
from campaign.models.facts import Facts, Group
from campaign.models.journal import EVERYONE
from campaign.models.journalled import Values
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.stored import Count, Name, from_json, to_json
from rolls.models import Task
from rolls.play.table import Table
from rolls.rules.checks import Roll
from rolls.rules.state import State
from rolls.rules.tasks import Opening

# Those who have a hand in a task are looked for among so many of its last rolls.
LOOK_BACK = 30


class TaskEntry(Facts):
    """Players are told only that a task starts. Its bar shows them the rest."""

    KIND, GROUP, TOLD = "task", Group.ROLLS, True

    action: Literal["opened", "edited", "put-away"]
    name: Name
    total: Count
    progress: Count = 0
    most_rolls: Count | None = None


def find(table: Table, key: str, *, in_the_open: bool = False) -> Task:
    if key not in table.tasks or (in_the_open and table.tasks[key].secret):
        raise Refusal(gettext_noop("That task is no longer under way."))
    return table.tasks[key]


def open_task(author: journal.Author, opening: Opening) -> Entry:
    with journal.record(author) as recording:
        figures = opening.task(Table(author.campaign).now, secret=author.secret)
        task = Task.objects.create(campaign=author.campaign, **figures._asdict())
        recording.facts = facts = _entry(task, "opened")
        if not task.secret:
            recording.tell(facts)
    return recording.entry


def edit(author: journal.Author, key: str, changes: Values) -> Entry:
    """Only `changes` is written, so a roll made meanwhile stands."""
    with journal.record(author) as recording:
        task = find(Table(author.campaign), key)
        _write(task, changes)
        recording.facts = _entry(task, "put-away" if task.put_away else "edited")
        recording.discard_if_unchanged()
    return recording.entry


def keep_roll(table: Table, after: State, plan: Roll) -> Roll:
    """Write a roll into its task, which it may open, and return the plan as a roll into that task."""
    task = table.tasks.get(plan.task) or Task(campaign=table.campaign)
    figures, plan = after.tasks[plan.task], replace(plan, task=task.key, opens=None)
    _write(task, figures._asdict() | {"last_roll": to_json(Roll, replace(plan.again, reason=""))})
    return plan


def next_roll(task: Task) -> Roll:
    """Whether it is secret is for the screen to say, but for the secret rolls of a secret task."""
    if not task.last_roll:
        raise Refusal(gettext_noop("Choose a character and a roll, then this task beside the difficulty."))
    plan: Roll = from_json(Roll, task.last_roll)
    return replace(plan, secret=plan.secret and task.secret)


def own_rolls(task: Task, *, in_the_open: bool = False) -> dict[str, Roll]:
    """Return the last roll that each character made alone into the task, the newest first."""
    changes = Change.objects.filter(ref=task.ref, row=task.pk, entry__kind="roll", entry__undone_by=None)
    if in_the_open:
        changes = changes.filter(entry__audience=EVERYONE)
    found: dict[str, Roll] = {}
    for stored in changes.order_by("-pk").values_list("entry__facts__plan", flat=True)[:LOOK_BACK]:
        plan: Roll | None = from_json(Roll, stored) if stored else None
        if plan and len(plan.sides) == 1 and plan.sides[0].who:
            secret = plan.secret and task.secret
            found.setdefault(plan.sides[0].who, replace(plan.again, reason="", secret=secret))
    return found


def own_roll(task: Task, who: str, *, in_the_open: bool = False) -> Roll:
    plan = own_rolls(task, in_the_open=in_the_open).get(who)
    return or_refuse(plan, gettext_noop("This character has no roll to repeat in this task."))


def _write(task: Task, values: Values) -> None:
    for name, value in values.items():
        setattr(task, name, value)
    task.save()


def _entry(task: Task, action: Literal["opened", "edited", "put-away"]) -> TaskEntry:
    return TaskEntry(
        action=action, name=task.name, total=task.total, progress=task.progress, most_rolls=task.most_rolls
    )
