"""The bars of long tasks."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet

from campaign.live.regions import Regions
from campaign.models import Change
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal
from rolls.models import Task
from rolls.play import acts
from rolls.play.drawing import draw, noting_refusal
from rolls.play.table import Table
from rolls.rules.draft import Draft
from rolls.rules.tasks import Effort
from rolls.tasks.services import next_roll, own_rolls


def for_gm(table: Table) -> Regions:
    return {"tasks": [draw(key, "tasks/task.html", _bar(table, task)) for key, task in table.tasks.items()]}


def _bar(table: Table, task: Task) -> dict[str, Any]:
    context = {"campaign": table.campaign, "key": task.key, "task": task.figures}
    with noting_refusal(context):
        context["preview"] = acts.preview(table, next_roll(task))
    return context | {"others": _other_hands(table, task)}


def _other_hands(table: Table, task: Task) -> list[acts.Preview]:
    """Return the roll with which each of those who rolled before the last one would go on."""
    if task.figures.state != "open" or not task.last_roll:
        return []
    last, found = next_roll(task), []
    for who, plan in own_rolls(task).items():
        if [side.who for side in last.sides] != [who]:
            with suppress(Refusal):  # The sheet or the house rules no longer allow it.
                found.append(acts.preview(table, plan))
    return found


def for_table(table: Table) -> Regions:
    seen = table.now.without_hidden().tasks.items()
    bars = {key: {"key": key, "task": task, "effort": _known_effort(table, table.tasks[key])} for key, task in seen}
    fresh = [key for key, task in seen if task.state == "open" or not _is_left_behind(table, table.tasks[key])]
    return {"tasks": [draw(key, "tasks/task.html#for-players", bars[key]) for key in fresh]}


def _changes_of(task: Task) -> QuerySet[Change]:
    return Change.objects.filter(ref=task.ref, row=task.pk, entry__undone_by=None).order_by("pk")


def _is_left_behind(table: Table, task: Task) -> bool:
    """Players keep a task that is over until the story moves on, to a scene, a chapter, a fight or a recap."""
    ended = _changes_of(task).values_list("entry", flat=True).last() or 0
    moves_on = Q(kind__in=("stage", "chapter", "fight", "recap")) | Q(key=table.fight.started_by if table.fight else "")
    return table.campaign.entries.filter(moves_on, pk__gt=ended, audience=EVERYONE, undone_by=None).exists()


def _known_effort(table: Table, task: Task) -> Effort | None:
    """Players get the odds of going on as the heroes last rolled in the open. An NPC's would give its traits away."""
    if not (table.rules.players_see_odds and task.last_roll) or task.last_roll.get("secret"):
        return None
    audiences = _changes_of(task).filter(entry__kind="roll").values_list("entry__audience", flat=True)
    if audiences.last() not in (None, EVERYONE):  # It answered a whisper.
        return None
    plan = replace(next_roll(task), targets=())
    if not {side.who for side in plan.sides} <= {one.key for one in table.party}:
        return None
    try:
        return plan.begin(Draft(table.state(plan.characters).without_hidden())).effort
    except Refusal:
        return None
