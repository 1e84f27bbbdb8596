"""The line that asks how a fight would go."""

from rolls.combat.lines import listing, roster
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand, opens
from rolls.forecast.questions import Question
from rolls.play.table import Table

PLACE_IN_HELP = 50


@opens("forecast", "pronostic")
def _forecast(line: TypedLine, table: Table) -> TypedCommand:
    """With no name, it is about the running fight if there is one. The page fetches the figures apart."""
    if line.finished and table.fight:
        name, question = table.fight.name, Question(joining=True)
    else:
        name, recruits = roster(line, table)
        question = Question(tuple(recruits))
    about = {"text": name, "question": question, "below": "forecast/lines.html#figures"}
    return TypedCommand("forecast", lambda by: None, about, foresee=lambda: listing(table, question.coming(table)))
