"""From a line to a command."""

import re
from dataclasses import replace
from functools import partial

from campaign.journal import notes, undo
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.cast import lines as deeds
from rolls.checks import free_lines as free_rolls
from rolls.checks import lines as checks
from rolls.combat import lines as attacks
from rolls.combat import prepared as prepared_fights
from rolls.combat import services as fights
from rolls.combat import summary as fight_summary
from rolls.commands import groups, lookup
from rolls.commands.command import About, Command, planned
from rolls.commands.line import Line, UnknownWord
from rolls.commands.suggestions import with_suggestion
from rolls.forecast.questions import Question
from rolls.play.table import Table
from rolls.requests import messages
from rolls.rules.combat import mobs
from rolls.rules.combat.turns import EndBeat
from rolls.rules.plans import Recruit
from rolls.scenes import lines as scenes
from rolls.tasks import lines as tasks

_COPIES = re.compile(r"([0-9]+)[x×]")


def read(line: Line, table: Table, gm: str) -> Command:
    """Changes nothing. `gm` is the author's name, for `undo`."""
    command = parse(line, table, gm)
    return replace(command, about=command.about | command.foresee())


def parse(line: Line, table: Table, gm: str) -> Command:
    """What the line means, whether or not the rules allow it now."""
    line.secret |= table.secret
    try:
        command = _command(line, table, gm)
        if not line.finished:
            raise line.unexpected()
    except UnknownWord as refusal:
        raise with_suggestion(line, refusal) from None
    if line.typed and "=" not in command.takes:
        raise Refusal(gettext_noop("You roll no dice for this. Remove the = and what follows."))
    if line.reason and "#" not in command.takes:
        raise Refusal(gettext_noop("This takes no reason. Remove the # and what follows."))
    return replace(command, run=lambda by: command.run(replace(by, secret=line.secret)))


def _command(line: Line, table: Table, gm: str) -> Command:
    # Dice bots start with /r, whose slash may have served to reach the box. An r may also be a name's first letter.
    if line.at("r", "roll") and (free_rolls.at_dice(line, 1) or not lookup.starts_a_name(line.peek().text, table)):
        line.take()
    line.keep_whole(one.name for one in table.cast)
    if line.finished or (line.at("help", "aide") and not lookup.starts_a_name(line.peek().text, table)):
        raise Refusal(gettext_noop("Type a command, or ? for the syntax."))
    if line.skip("note"):
        text = notes.note_of(line.rest()).text
        return Command("note", lambda by: notes.write_note(by, text), {"text": text})
    if line.skip("chapter", "seance"):
        name = notes.chapter_of(line.rest()).name
        return Command("chapter", lambda by: notes.open_chapter(by, name), {"text": name})
    if lookup.skip_unless_a_name(line, table, "tell", "dire"):
        to = messages.addressee(table, lookup.character(line, table).key)
        if line.at(",") or not (words := line.rest()):
            raise Refusal(gettext_noop("Name one player character, then write the message."))
        return Command("tell", lambda by: messages.write_to(by, to.key, words), {"text": words, "to": to})
    if line.skip("undo", "annuler"):
        entry = undo.newest_standing(table.campaign, gm)
        about = {"entry": entry, "blockers": len(undo.blockers_of(entry))}
        return Command("undo", lambda by: undo.undo(by, entry.key), about)
    if lookup.skip_unless_a_name(line, table, *deeds.REST):
        return deeds.rest(line, table, groups.party(table, with_the_down=True))
    if line.peek().kind == "dice" or free_rolls.spell_out(line, table):
        return free_rolls.sum_or_pool(line, table)
    if checks.at_bare(line):
        return checks.roll(line, table, [])
    command = _of_the_fight(line, table) or scenes.command(line, table) or tasks.command(line, table)
    return command or deeds.deed(line, table, groups.characters(line, table))


def _of_the_fight(line: Line, table: Table) -> Command | None:
    if line.skip("next", "suivant"):
        return planned(line, table, "next", EndBeat(), "", beat=table.now.running_order().beat_name)
    if line.skip("end", "fin"):
        about = {"fight": table.running_fight().key, "preview": fight_summary.preview(table)}
        return Command("end", fight_summary.end, about)
    if line.skip(">"):
        table.running_fight()
        acting = attacks.ready_to_act(table, tuple(table.now.acting))
        if len(mobs.bands(table.now, acting)) != 1:
            raise Refusal(gettext_noop("Name the attacker before the >."))
        return attacks.attack(line, table, acting)
    if line.skip("join", "renfort", "renforts"):
        table.running_fight()
        coming = _recruits(line, table)
        return Command(
            "join", lambda by: fights.join(by, coming), foresee=lambda: _listing(line, table, coming, starting=False)
        )
    if line.skip("fight", "combat"):
        name, recruits = ("", fights.everyone_in_scene(table)) if line.finished else _roster(line, table)
        listing = partial(_listing, line, table, recruits, starting=True)
        return Command("fight", lambda by: fights.start(by, recruits, name), {"text": name}, foresee=listing)
    if lookup.skip_unless_a_name(line, table, "forecast", "pronostic"):
        return _forecast(line, table)
    return None


def _forecast(line: Line, table: Table) -> Command:
    """With no name, of the running fight if there is one. The page fetches the figures apart."""
    if line.finished and table.fight:
        name, question = table.fight.name, Question(joining=True)
    else:
        name, recruits = ("", fights.everyone_in_scene(table)) if line.finished else _roster(line, table)
        question = Question(tuple(recruits))
    about = {"text": name, "question": question}
    return Command("forecast", lambda by: None, about, foresee=lambda: _named(table, question.coming(table)))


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
        if copies:
            named = [lookup.character(line, table, original=True)]
        else:
            named = groups.mob(line, table, absent_too=True) or groups.group(line, table, may_subtract=False)
        recruits += [Recruit(one.key, copies, hidden=one.hidden) for one in named]
    return recruits


def _listing(line: Line, table: Table, recruits: list[Recruit], *, starting: bool) -> About:
    return _named(table, fights.newcomers(table, recruits, starting=starting, secret=line.secret))


def _named(table: Table, coming: list[Recruit]) -> About:
    listed = [(table.sheet(recruit.key).character, recruit.copies) for recruit in coming]
    return {"recruits": [(one.name, copies, not (copies or one.alive)) for one, copies in listed]}
