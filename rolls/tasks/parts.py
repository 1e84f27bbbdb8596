"""The bars of long tasks."""

from typing import Any

from campaign.live.regions import Regions
from rolls.models import Task
from rolls.play import acts
from rolls.play.drawing import draw, noting_refusal
from rolls.play.table import Table
from rolls.tasks.services import next_roll


def for_gm(table: Table) -> Regions:
    return {"tasks": [draw(key, "tasks/task.html", _bar(table, task)) for key, task in table.tasks.items()]}


def _bar(table: Table, task: Task) -> dict[str, Any]:
    context = {"campaign": table.campaign, "key": task.key, "task": task.figures}
    with noting_refusal(context):
        context["preview"] = acts.preview(table, next_roll(task))
    return context


def for_table(table: Table) -> Regions:
    seen = table.now.without_hidden().tasks.items()
    return {"tasks": [draw(key, "tasks/task.html#for-players", {"key": key, "task": task}) for key, task in seen]}
