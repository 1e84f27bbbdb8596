"""Lines that open a long task, go on with it or put it away."""

from dataclasses import replace

from django.utils.translation import gettext

from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import lookup, options
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand, opens
from rolls.play.table import Table
from rolls.requests.lines import rolled_or_handed_over
from rolls.rules.tasks import Opening
from rolls.tasks import services

PLACE_IN_HELP = 30


@opens("task", "tache")
def _open(line: TypedLine, table: Table) -> TypedCommand:
    count = 0
    while line.peek(count).kind != "end" and not line.at("*", ahead=count) and not line.at_rounds(count):
        count += 1
    if not count:
        raise Refusal(gettext_noop("The name of a task is missing."))
    name = line.span(count).text
    line.place += count
    most_rolls = line.rounds()
    if not line.skip("*"):
        raise line.unexpected(gettext_noop("Give the total to reach, as in *10. Add 5r to allow only 5 rolls."))
    total = line.number()
    opening = Opening(name, total, line.rounds() if most_rolls is None else most_rolls)
    if any(fold(task.name) == fold(name) and task.state == "open" for task in table.now.tasks.values()):
        line.remarks.append(gettext("An open task already has this name. Typed, the name will mean the new one."))
    return TypedCommand(
        "task",
        lambda by: services.open_task(by, opening),
        foresee=lambda: {"task": opening.task(table.now, secret=line.secret)},
    )


@opens("continue", "continuer")
def _continue(line: TypedLine, table: Table) -> TypedCommand:
    """With one open task, its name can be left out."""
    running = [task for task in table.tasks.values() if task.figures.state == "open"]
    unnamed = line.finished or line.at(*options.WILLPOWER, *options.HAND_OVER)
    if unnamed and not running:
        raise Refusal(gettext_noop("No task is under way."))
    task = running[0] if unnamed and len(running) == 1 else lookup.task(line, table)
    if not task.last_roll:
        raise Refusal(
            gettext_noop("“%(name)s” has no roll to repeat. Type a roll, “into” and its name."), name=task.name
        )
    plan = services.next_roll(task)
    if line.skip(*options.WILLPOWER):
        plan = replace(plan, sides=tuple(replace(side, willpower=True) for side in plan.sides))
    # The secret roll of a secret task stays so, as it does with the task's own button.
    line.secret |= plan.secret
    return rolled_or_handed_over(line, table, plan)


@opens("close", "ranger")
def _put_away(line: TypedLine, table: Table) -> TypedCommand:
    task = lookup.task(line, table, over=True)
    return TypedCommand("put-away", lambda by: services.edit(by, task.key, {"put_away": True}), {"task": task.figures})
