from dataclasses import replace

from django.http import HttpResponse

from campaign.journal.recorder import write_lock
from campaign.web.responses import valid
from rolls.play import acts
from rolls.play.calls import Call, gm_action, gm_dialog
from rolls.play.forms import key_field, sides_of
from rolls.rules.checks import Roll
from rolls.tasks import services
from rolls.tasks.forms import OpeningForm, TaskForm, opening_of


@gm_action
def open_task(call: Call) -> None:
    """The task is secret whenever the panel said that a roll into it would be."""
    choices = call.read(OpeningForm)
    with write_lock(call.campaign):
        roll = Roll(sides_of(choices, call.table))
        secret = call.author.secret or roll.is_unseen(call.table.state(roll.rollers))
        services.open_task(replace(call.author, secret=secret), opening_of(choices))


@gm_action
def continue_task(call: Call, key: str) -> None:
    """With nobody named, the task's last roll is repeated."""
    with write_lock(call.campaign):
        task, who = services.find(call.table, key), call.read(who=key_field())["who"]
        plan = services.own_roll(task, who) if who else services.next_roll(task)
        acts.perform(call.author, plan, call.cup, shown=call.shown, table=call.table)


@gm_dialog
def edit(call: Call, key: str) -> HttpResponse | None:
    task = services.find(call.table, key)
    form = TaskForm(call.posted, initial=task.figures._asdict())
    if not form.is_bound:
        return call.render("tasks/task_editor.html", task=task, form=form)
    services.edit(call.author, key, valid(form).changes)
    return None
