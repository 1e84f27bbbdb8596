"""The words that any roll may carry, whichever feature reads the line."""

import re
from dataclasses import replace

from campaign.names import fold
from rolls.commands import lookup
from rolls.commands.line import TypedLine
from rolls.play.table import Table
from rolls.rules.plans import Side

MAGIC = ("magic", "magie", "arete", "entelechie")
VERSUS = ("vs", "contre")
WILLPOWER = ("willpower", "volonte", "wp")
HAND_OVER = ("ask", "demande")
INTO = ("into", "vers")
SPECIALITY = ("speciality", "specialty", "specialite", "spec", "spe")
BARE = re.compile(r"(?P<dice>[0-9]+)d(?P<tens>10)?|c(?P<chances>[0-9]+)")
_TARGET = re.compile(r"t([0-9]+)")


def at_bare(line: TypedLine, ahead: int = 0) -> bool:
    return line.peek(ahead).kind in ("word", "dice") and bool(BARE.fullmatch(fold(line.peek(ahead).text)))


def at_difficulty(line: TypedLine, ahead: int = 0) -> bool:
    """A difficulty is written `@7` or, as dice bots do, `>=7`, `t7` or `diff 7`."""
    token = line.peek(ahead)
    return (
        line.at("@", ">=", "≥", ahead=ahead)
        or (line.peek(ahead + 1).kind == "number" and line.at("t", "diff", "difficulty", "difficulte", ahead=ahead))
        or (token.kind == "word" and bool(_TARGET.fullmatch(fold(token.text))))
    )


def at_trait(line: TypedLine, table: Table, *keywords: str) -> bool:
    """Return whether a trait stands here, where it is optional. One that starts like `into` or `spec` wins."""
    if line.at(*INTO, *SPECIALITY) and not lookup.starts_a_trait(line.peek().text, table):
        return False
    return line.peek().kind in ("word", "quoted") and not line.at(*keywords) and not at_difficulty(line)


def read(line: TypedLine, side: Side) -> Side:
    while True:
        if at_difficulty(line) and side.difficulty is None:
            target = _TARGET.fullmatch(fold(line.take().text))
            side = replace(side, difficulty=int(target[1]) if target else line.number())
        elif line.at("*") and side.needed == 1:
            line.take()
            side = replace(side, needed=line.number())
        elif line.at_signed_number():
            side = replace(side, bonus=side.bonus + line.number())
        elif line.skip(*WILLPOWER):
            side = replace(side, willpower=True)
        elif not side.magic and line.skip(*SPECIALITY):
            side = replace(side, speciality=True)
        else:
            return side
