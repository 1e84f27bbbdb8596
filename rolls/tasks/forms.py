from campaign.web.editor import ChangesForm
from campaign.web.fields import form_field
from rolls.models import Task


class TaskForm(ChangesForm):
    # A bare `secret` would be the state of the screen.
    prefix = "task"

    name = form_field(Task, "name")
    progress = form_field(Task, "progress")
    total = form_field(Task, "total")
    most_rolls = form_field(Task, "most_rolls")
    secret = form_field(Task, "secret")
    botched = form_field(Task, "botched")
