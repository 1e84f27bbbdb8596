from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from campaign.journal import Author
from rolls.commands.line import Line
from rolls.play import acts
from rolls.play.table import Table
from rolls.rules import engine as combat
from rolls.rules.dice.faces import cup_for
from rolls.rules.plans import Plan

About = dict[str, Any]


@dataclass(frozen=True)
class Command:
    """What a line will do. `verb` and `about` are all that its preview shows."""

    verb: str
    run: Callable[[Author], object]
    about: About = field(default_factory=dict)
    # Which of the line's `= dice` and `# reason` it honours. Any other is refused, never ignored.
    takes: str = ""
    # Asks the rules, once the whole line is understood. It refuses as `run` would, and adds to `about`.
    foresee: Callable[[], About] = dict


def planned(line: Line, table: Table, verb: str, plan: Plan, takes: str, **about: object) -> Command:
    plan = replace(plan, secret=line.secret, reason=line.reason)

    def foresee() -> About:
        preview = acts.preview(table, plan)
        if line.typed:
            combat.resolve(table.state(plan.characters), plan, cup_for(line.typed))
        return {"preview": preview}

    return Command(verb, lambda by: acts.perform(by, plan, cup_for(line.typed), table=table), about, takes, foresee)
