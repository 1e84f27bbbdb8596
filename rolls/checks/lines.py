"""Lines that roll: actions, magic and opposed rolls."""

import re
from dataclasses import replace

from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import groups, lookup
from rolls.commands.command import About, Command, planned
from rolls.commands.line import Line
from rolls.magic.lines import Wording
from rolls.play import acts
from rolls.play.table import Listed, Table
from rolls.requests import player_dice
from rolls.rules.checks import Roll
from rolls.rules.plans import Plan, Side

MAGIC = ("magic", "magie", "arete", "entelechie")
VERSUS = ("vs", "contre")
WILLPOWER = ("willpower", "volonte", "wp")
HAND_OVER = ("ask", "demande")
INTO = ("into", "vers")
SPECIALITY = ("speciality", "specialty", "specialite", "spec", "spe")
PARRY, DODGE = ("parry", "parade"), ("dodge", "esquive")
WITH, KNOCK_OUT, OVERRULE = ("with", "avec"), ("ko", "assomme"), ("overrule", "outre")
_BARE = re.compile(r"(?P<dice>[0-9]+)d(?P<tens>10)?|c(?P<chances>[0-9]+)")
_TARGET = re.compile(r"t([0-9]+)")


def at_bare(line: Line, ahead: int = 0) -> bool:
    return line.peek(ahead).kind in ("word", "dice") and bool(_BARE.fullmatch(fold(line.peek(ahead).text)))


def at_difficulty(line: Line, ahead: int = 0) -> bool:
    """`@7` or, as dice bots write it, `>=7`, `t7` or `diff 7`."""
    token = line.peek(ahead)
    return (
        line.at("@", ">=", "≥", ahead=ahead)
        or (line.peek(ahead + 1).kind == "number" and line.at("t", "diff", "difficulty", "difficulte", ahead=ahead))
        or (token.kind == "word" and bool(_TARGET.fullmatch(fold(token.text))))
    )


def roll(line: Line, table: Table, rollers: list[Listed]) -> Command:
    """`rollers` have been read already; there are none before a bare pool."""
    first, task = _subject(line, table), ""
    wording = Wording(line, table, rollers[0].key if rollers and first.magic else "")
    while True:
        first = options(line, first)
        if not task and line.skip(*INTO):
            task = lookup.task(line, table).key
        elif first.magic and not wording.targets and line.skip(">"):
            wording.read_effect(*HAND_OVER, *WILLPOWER)
        elif line.at(*VERSUS, *HAND_OVER) or not wording.read_part():
            break
    opposed = line.at(*VERSUS)
    sides = _each(wording.side(first, counts_successes=not (task or opposed)), rollers)
    while line.skip(*VERSUS):
        others = [] if at_bare(line) else groups.characters(line, table)
        own = at_bare(line) or at_trait(line, table, *VERSUS, *HAND_OVER, "wp")
        subject = _subject(line, table) if own else Side(traits=first.traits, magic=first.magic)
        sides += _each(options(line, subject), others)
    if opposed and any(side.needed != 1 for side in sides):
        raise Refusal(gettext_noop("An opposed roll needs no number of successes: the best total wins."))
    if opposed:  # One hidden roller would make all of it secret.
        seen = groups.less(line, table, (side.who for side in sides if side.who), lambda one: one.hidden)
        sides = [side for side in sides if side.who in ("", *seen)]
        # These two make no sense here, and the rules say why.
        if line.skip(*INTO):
            task = lookup.task(line, table).key
        if first.magic and line.skip(">"):
            wording.read_effect()
    return command(
        line, table, Roll(tuple(sides), opposed=opposed, targets=wording.targets, spell=wording.spell, task=task)
    )


def command(line: Line, table: Table, plan: Plan) -> Command:
    if not line.skip(*HAND_OVER):
        return planned(line, table, "roll", plan, "=#")
    plan = replace(plan, secret=line.secret, reason=line.reason)

    def foresee() -> About:
        preview = acts.preview(table, plan)
        if obstacle := player_dice.obstacle_to_handing(table, preview):
            raise obstacle
        return {"preview": preview}

    return Command("hand-over", lambda author: player_dice.hand_to_players(author, plan), {}, "#", foresee)


def at_trait(line: Line, table: Table, *keywords: str) -> bool:
    """Where one may be left out. A trait that starts like a word which the first release did not reserve still wins."""
    if line.at(*INTO, *SPECIALITY) and not lookup.starts_a_trait(line.peek().text, table):
        return False
    return line.peek().kind in ("word", "quoted") and not line.at(*keywords) and not at_difficulty(line)


def _each(side: Side, rollers: list[Listed]) -> list[Side]:
    return [replace(side, who=one.key) for one in rollers] or [side]


def _subject(line: Line, table: Table) -> Side:
    if line.skip(*MAGIC):
        return Side(magic=True)
    if at_bare(line) and (bare := _BARE.fullmatch(fold(line.take().text))):
        pools = table.rules.actions.counts_successes
        # Where actions roll a D20, the only pool of D10s is magic's.
        magic = line.skip(*MAGIC) or bool(bare["tens"] and not pools)
        if bool(bare["dice"]) != (magic or pools):
            raise Refusal(gettext_noop("A bare pool of D10s is written 5d, and bare chances on a D20 c14."))
        return Side(bare=int(bare["dice"] or bare["chances"]), magic=magic)
    return Side(traits=tuple(trait.key for trait in lookup.traits(line, table)))


def options(line: Line, side: Side) -> Side:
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
