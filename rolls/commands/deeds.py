"""Lines that start with characters and roll no action: wounds, gauges, conditions, and what a fighter does instead."""

import re

from campaign import dice, limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import checks, lookup
from rolls.commands.command import Command, manner
from rolls.commands.line import Line
from rolls.play import scene
from rolls.play.checks import gauges
from rolls.play.combat import conditions, fights, turns, wounds
from rolls.play.table import Listed, Table
from rolls.rules.faces import cup_for

_ROUNDS = re.compile(r"([0-9]+)r")


def deed(line: Line, table: Table, people: list[Listed]) -> Command:
    keys, about = [one.key for one in people], {"people": people}
    if line.skip(">"):
        return checks.attack(line, table, _alone(people))
    if line.at("+", "-"):
        return _vitality(line, people)
    if line.skip("is", "est"):
        return _condition(line, table, people)
    if line.skip("not", "sans"):
        name = _condition_name(line)
        return Command(
            "lift", lambda by: conditions.lift(by, keys, name, reason=line.reason), about | {"name": name}, "#"
        )
    if line.skip("pass", "passe"):
        return Command("pass", lambda by: turns.pass_turn(by, _alone(people), **manner(line)), about, "!#")
    if line.skip("brief", "bref", "breve"):
        return Command("brief", lambda by: turns.act_briefly(by, _alone(people), **manner(line)), about, "!#")
    if line.skip("draw", "degaine"):
        weapon = lookup.weapon(line, table.sheet(_alone(people)))
        drawn = about | {"weapon": weapon}
        return Command("draw", lambda by: turns.draw(by, keys[0], weapon.key, **manner(line)), drawn, "!#")
    if line.skip("leave", "quitte"):
        return Command("leave", lambda by: fights.leave(by, keys), about)
    if (hides := line.skip("hide", "cache")) or line.skip("show", "montre"):
        return Command("hide" if hides else "show", lambda by: scene.flip(by, _alone(people), "hidden", hides), about)
    return _gauge(line, table, people) or checks.roll(line, table, people)


def _alone(people: list[Listed]) -> str:
    if len(people) > 1:
        raise Refusal(gettext_noop("Name only one character for this."))
    return people[0].key


def _vitality(line: Line, people: list[Listed]) -> Command:
    heals, keys = line.take().text == "+", [one.key for one in people]
    notation = dice.parse(line.notation())
    return Command(
        "heal" if heals else "wound",
        lambda by: wounds.change_vitality(by, keys, str(notation), cup_for(line.typed), heals=heals, **manner(line)),
        {"people": people, "notation": notation},
        "!=#",
    )


def _gauge(line: Line, table: Table, people: list[Listed]) -> Command | None:
    """One gauge and one signed number, with nothing after them. Anything else is a roll."""
    start, keys = line.place, [one.key for one in people]
    if line.at(*checks.MAGIC) or checks.at_bare(line):
        return None
    gauge, *more = lookup.traits(line, table)
    if gauge.is_gauge and not more and line.at_signed_number():
        points = line.number()
        if line.finished:
            about = {"people": people, "gauge": gauge, "points": points}
            return Command(
                "gauge", lambda by: gauges.move_gauge(by, keys, gauge.key, points, **manner(line)), about, "!#"
            )
    line.place = start
    return None


def _condition(line: Line, table: Table, people: list[Listed]) -> Command:
    keys = [one.key for one in people]
    borne = table.campaign.characters.filter(conditions__isnull=False).values_list("conditions__name", flat=True)
    line.keep_whole(borne)
    name = _condition_name(line, takes_modifier=True)
    modifier = line.number() if line.at("+", "-") else 0
    rounds = None
    if lasting := _ROUNDS.fullmatch(fold(line.peek().text)):
        line.take()
        rounds = int(lasting[1])
    elif line.peek().kind == "number":
        rounds = line.number()
        line.skip("r", "round", "rounds")
    conditions.verify(name, modifier, rounds)
    about = {"people": people, "name": name, "modifier": modifier, "rounds": rounds}
    return Command(
        "condition", lambda by: conditions.give(by, keys, name, modifier, rounds, reason=line.reason), about, "#"
    )


def _at_condition_word(line: Line, ahead: int = 0) -> bool:
    return line.peek(ahead).kind in ("word", "quoted") and not _ROUNDS.fullmatch(fold(line.peek(ahead).text))


def _before_modifier(line: Line) -> bool:
    """Whether the number after the next word's hyphen can be the modifier: in `dazed-1 2r`, not in `covid-19 -1`."""
    number = line.peek(2)
    name_goes_on = line.at("+", "-", ahead=3) or _at_condition_word(line, 3)
    return number.kind == "number" and int(number.text) <= limits.MODIFIER and not name_goes_on


def _condition_name(line: Line, *, takes_modifier: bool = False) -> str:
    words = []
    while _at_condition_word(line):
        while line.peek().text == line.text[line.peek().start : line.peek().end] and line.at_hyphen(1):
            if takes_modifier and _before_modifier(line):
                break
            line.merge(3)
        words.append(line.take().text)
    if not words:
        raise line.unexpected(gettext_noop("The name of the condition is missing."))
    name = " ".join(words)
    return name[:1].upper() + name[1:]
