"""The line that rests the party, or those who are named."""

from django.utils.translation import gettext

from rolls.commands import groups
from rolls.commands.conditions import DAYS
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand, follows, opens, planned
from rolls.play.table import Table
from rolls.rules.adjustments import Rest

PLACE_IN_HELP = 80


@opens("rest", "repos")
@follows("rest", "repos")
def _rest(line: TypedLine, table: Table, keys: tuple[str, ...] = ()) -> TypedCommand:
    keys = keys or tuple(one.key for one in groups.party(table, with_the_down=True) + table.companions)
    plan = Rest(keys, 1 if line.finished else line.number())
    line.skip(*DAYS)
    if table.campaign.date:
        remark = gettext("The date stays “%(date)s”. Change it with “date …”.")
        line.remarks.append(remark % {"date": table.campaign.date})
    return planned(line, table, "rest", plan, "#")
