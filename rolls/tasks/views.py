"""Long tasks on the GM screen: their bars, and what their buttons do."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from campaign.access.gms import author_of, gm_view
from campaign.explain import explain
from campaign.journal.recorder import write_lock
from campaign.live.regions import Part
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.web.page_forms import posted
from campaign.web.responses import action, refusable, valid
from rolls.models import Task
from rolls.panel.forms import PanelForm, opening_of, sides_of
from rolls.play import acts
from rolls.play.asking import cup_of
from rolls.play.table import Table
from rolls.rules.checks import Roll
from rolls.tasks import services as tasks
from rolls.tasks.forms import TaskForm


def task_bars(table: Table) -> list[Part]:
    return [(key, render_to_string("tasks/task.html", _bar(table, task))) for key, task in table.tasks.items()]


def _bar(table: Table, task: Task) -> dict[str, Any]:
    context = {"campaign": table.campaign, "key": task.key, "task": task.figures}
    try:
        return context | {"preview": acts.preview(table, tasks.next_roll(task))}
    except Refusal as refusal:
        return context | {"problem": explain(refusal)}


@gm_view
@action
def open_task(request: HttpRequest, campaign: Campaign) -> None:
    """The task is secret whenever the panel said that a roll into it would be."""
    author, choices = author_of(request, campaign), valid(PanelForm(request.POST)).cleaned_data
    with write_lock(campaign):
        table = Table(campaign)
        roll = Roll(sides_of(choices, table))
        secret = author.secret or roll.is_unseen(table.state(roll.rollers))
        tasks.open_task(replace(author, secret=secret), opening_of(choices))


@gm_view
@action
def continue_task(request: HttpRequest, campaign: Campaign, key: str) -> None:
    author = author_of(request, campaign)
    with write_lock(campaign):
        table = Table.of(author)
        plan = tasks.next_roll(tasks.find(table, key))
        acts.perform(author, plan, cup_of(request), shown=request.POST.get("shown", ""), table=table)


@gm_view
@refusable
def edit(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    task = tasks.find(Table(campaign), key)
    form = TaskForm(posted(request), initial=task.figures._asdict())
    if not form.is_bound:
        return render(request, "tasks/task_editor.html", {"campaign": campaign, "task": task, "form": form})
    tasks.edit(author_of(request, campaign), key, valid(form).changes)
    return None


@gm_view
@action
def put_away(request: HttpRequest, campaign: Campaign, key: str) -> None:
    tasks.edit(author_of(request, campaign), key, {"put_away": True})
