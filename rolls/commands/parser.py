"""From a line to a command."""

import re

from campaign.journal import notes, undo
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import checks, deeds, free_rolls, lookup
from rolls.commands.command import Command
from rolls.commands.line import Line, UnknownWord
from rolls.commands.suggestions import with_suggestion
from rolls.play.combat import fight_summary, fights, prepared_fights, turns
from rolls.play.combat.fights import Recruit
from rolls.play.table import Table
from rolls.rules import initiative
from rolls.rules.faces import cup_for

_COPIES = re.compile(r"([0-9]+)[x×]")


def read(line: Line, table: Table, gm: str) -> Command:
    """Changes nothing. `gm` is the author's name, for `undo`."""
    try:
        command = _command(line, table, gm)
        if not line.finished:
            raise line.unexpected()
    except UnknownWord as refusal:
        raise with_suggestion(line, refusal) from None
    if line.secret and "!" not in command.takes:
        raise Refusal(gettext_noop("This cannot be done in secret. Remove the !."))
    if line.typed and "=" not in command.takes:
        raise Refusal(gettext_noop("You roll no dice for this. Remove the = and what follows."))
    if line.reason and "#" not in command.takes:
        raise Refusal(gettext_noop("This takes no reason. Remove the # and what follows."))
    cup_for(line.typed)
    return command


def _command(line: Line, table: Table, gm: str) -> Command:
    # Dice bots start with /r, whose slash may have served to reach the box. An r may also be a name's first letter.
    if line.at("r", "roll") and (line.peek(1).kind == "dice" or not lookup.starts_a_name(line.peek().text, table)):
        line.take()
    line.keep_whole(one.name for one in table.cast)
    if line.finished:
        raise Refusal(gettext_noop("Type a command, or ? for the syntax."))
    if line.skip("note"):
        text = line.rest()
        return Command("note", lambda by: notes.write_note(by, text, secret=line.secret), {"text": text}, "!")
    if line.skip("chapter", "seance"):
        name = line.rest()
        return Command("chapter", lambda by: notes.open_chapter(by, name), {"text": name})
    if line.skip("undo", "annuler"):
        entry = undo.newest_standing(table.campaign, gm)
        return Command("undo", lambda by: undo.undo(by, entry.key), {"entry": entry})
    if line.peek().kind == "dice":
        return free_rolls.sum_or_pool(line, table)
    if checks.at_bare(line):
        return checks.roll(line, table, [])
    return _of_the_fight(line, table) or deeds.deed(line, table, lookup.characters(line, table))


def _of_the_fight(line: Line, table: Table) -> Command | None:
    if line.skip("next", "suivant"):
        beat = turns.beat_name(table.running_battle())
        return Command("next", lambda by: turns.end_beat(by, beat))
    if line.skip("end", "fin"):
        table.running_battle()
        return Command("end", fight_summary.end)
    if line.skip(">"):
        acting = initiative.acting(table.running_battle().order)
        if len(acting) != 1:
            raise Refusal(gettext_noop("Name the attacker before the >."))
        return checks.attack(line, table, acting[0].key)
    if line.skip("join", "renfort", "renforts"):
        table.running_battle()
        newcomers = _recruits(line, table)
        return Command("join", lambda by: fights.join(by, newcomers), _listing(table, newcomers))
    if line.skip("fight", "combat"):
        name, recruits = ("", fights.everyone_in_scene(table)) if line.finished else _roster(line, table)
        return Command("fight", lambda by: fights.start(by, recruits, name), _listing(table, recruits) | {"text": name})
    return None


def _roster(line: Line, table: Table) -> tuple[str, list[Recruit]]:
    """Characters first; failing that, a prepared fight."""
    start = line.place
    try:
        recruits = _recruits(line, table)
        if line.finished:
            return "", recruits
        raise line.unexpected()
    except Refusal as refusal:
        line.place = start
        try:
            fight = lookup.pick(line, prepared_fights.prepared(table.campaign), "", "")
        except Refusal:
            raise refusal from None
        if not line.finished and not isinstance(refusal, UnknownWord):
            raise
    return fight.name, prepared_fights.recruits_of(table, fight)


def _recruits(line: Line, table: Table) -> list[Recruit]:
    recruits: list[Recruit] = []
    while not recruits or line.skip(","):
        copies = 0
        if written := _COPIES.fullmatch(fold(line.peek().text)):
            line.take()
            copies = int(written[1])
        elif line.peek().kind == "number" and line.at("x", "×", ahead=1):
            copies = line.number()
            line.take()
        named = (
            [lookup.character(line, table, original=True)] if copies else lookup.group(line, table, may_subtract=False)
        )
        recruits += [Recruit(one.key, copies, hidden=one.hidden) for one in named]
    return recruits


def _listing(table: Table, recruits: list[Recruit]) -> dict[str, object]:
    fights.verify_roster(recruits)
    names = {one.key: one.name for one in table.cast}
    return {"recruits": [(names[recruit.key], recruit.copies) for recruit in recruits]}
