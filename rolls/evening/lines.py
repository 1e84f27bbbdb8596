"""The line that rests the party, or those who are named."""

from rolls.commands import groups
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand, follows, opens, planned
from rolls.play.table import Table
from rolls.rules.adjustments import Rest

PLACE_IN_HELP = 80


@opens("rest", "repos")
@follows("rest", "repos")
def _rest(line: TypedLine, table: Table, keys: tuple[str, ...] = ()) -> TypedCommand:
    keys = keys or tuple(one.key for one in groups.party(table, with_the_down=True))
    plan = Rest(keys, 1 if line.finished else line.number())
    line.skip("day", "days", "jour", "jours")
    return planned(line, table, "rest", plan, "#")
