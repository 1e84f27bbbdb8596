from dataclasses import replace

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.web.editor import ChangesForm
from campaign.web.fields import form_field
from rolls.models import Task
from rolls.play.forms import Choices, RollForm, flag_field, key_field
from rolls.play.table import Table
from rolls.rules.checks import Roll
from rolls.rules.tasks import Opening


class TaskForm(ChangesForm):
    # A bare `secret` would be the state of the screen.
    prefix = "task"

    name = form_field(Task, "name")
    progress = form_field(Task, "progress")
    total = form_field(Task, "total")
    most_rolls = form_field(Task, "most_rolls")
    secret = form_field(Task, "secret")
    botched = form_field(Task, "botched")


USUAL_TOTAL = 10


class OpeningForm(RollForm):
    # The task that it adds to, or the one that it opens.
    into = key_field()
    add_up = flag_field()
    task_name = forms.CharField(label=_("Name"), required=False, max_length=limits.NAME)
    total = forms.IntegerField(label=_("Total to reach"), required=False)
    most_rolls = forms.IntegerField(label=_("Rolls allowed"), required=False)


def opening_of(choices: Choices, name: str = "") -> Opening:
    name = choices["task_name"] or name or choices["reason"][: limits.NAME].strip() or gettext("Long task")
    return Opening(name, total_of(choices), choices["most_rolls"])


def total_of(choices: Choices) -> int:
    """Ticking "Add up" turns the successes needed into the total."""
    needed: int = choices["needed"] if (choices["needed"] or 0) > 1 else USUAL_TOTAL
    return needed if choices["total"] is None else int(choices["total"])


def in_task(plan: Roll, choices: Choices, table: Table) -> Roll:
    if choices["into"]:
        return plan.into(choices["into"])
    if not choices["add_up"]:
        return plan
    # The players read a task's name, and are not told those of an NPC's spells.
    is_known = plan.spell.name and all(sheet.character.is_player for sheet in table.found(plan.rollers))
    return replace(plan.into(""), opens=opening_of(choices, plan.spell.name if is_known else ""))
