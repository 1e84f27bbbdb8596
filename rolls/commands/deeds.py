"""Lines that start with characters and roll no action: wounds, gauges, conditions, and what a fighter does instead."""

import re
from dataclasses import replace

from django.utils.translation import gettext

from campaign import limits
from campaign.names import fold
from campaign.refusal import gettext_noop
from rolls.commands import attacks, checks, groups, lookup, scenes
from rolls.commands.command import Command, planned
from rolls.commands.line import Line
from rolls.play import switches
from rolls.play.combat.copies import require_may_hide
from rolls.play.table import Listed, Table
from rolls.rules.adjustments import ChangeVitality, GiveCondition, LiftCondition, MoveGauge
from rolls.rules.plans import Plan
from rolls.rules.turns import Leave, TakeTurn, later_fighters

_COVER = re.compile(r"co(?:u)?ver|abri")
_ROUNDS = re.compile(r"([0-9]+)r")


def deed(line: Line, table: Table, people: list[Listed]) -> Command:
    keys, named = tuple(one.key for one in people), [one.who for one in people]

    def command(verb: str, plan: Plan, takes: str, **about: object) -> Command:
        return planned(line, table, verb, plan, takes, people=named, **about)

    if line.skip(">") or _skip_unless_a_trait(line, table, "attack", "attacks", "attaque", "attaquent"):
        return attacks.attack(line, table, attacks.ready_to_act(table, keys))
    if line.at("+", "-"):
        heals = line.take().text == "+"
        return command("heal" if heals else "wound", ChangeVitality(keys, line.notation(), heals), "!=#")
    if line.skip("is", "est") or _skip_unless_a_trait(line, table, "are", "sont"):
        return command("condition", _condition(line, table, keys), "#")
    if line.skip("not", "sans") or _skip_unless_a_trait(line, table, "pas"):
        return command("lift", LiftCondition(keys, _condition_name(line)), "#")
    if turn := _turn(line, table, keys):
        named = [one.who for one in people if one.key in turn.keys]
        return command(turn.deed, turn, "!#", weapon=table.catalog.gear.get(turn.weapon))
    if line.skip("leave", "quitte"):
        return command("leave", Leave(keys), "")
    if (hides := line.skip("hide", "cache")) or line.skip("show", "montre"):
        characters = [sheet.character for sheet in table.sheets(keys)]
        for character in characters if hides else ():
            require_may_hide(character)
        if all(character.hidden == hides for character in characters):
            line.remarks.append(gettext("That is already so: nothing will change."))
        verb = "hide" if hides else "show"
        return Command(verb, lambda by: switches.flip_all(by, keys, "hidden", hides), {"people": named})
    if _skip_unless_a_trait(line, table, *scenes.SEARCH):
        return scenes.searching(line, table, list(keys))
    if move := _gauge(line, table, keys):
        return command("gauge", move, "!#", gauge=table.catalog.traits[move.gauge])
    return checks.roll(line, table, people)


def _skip_unless_a_trait(line: Line, table: Table, *words: str) -> bool:
    """For words that the first release did not reserve: a line that rolled a trait must still roll it."""
    return line.at(*words) and not lookup.starts_a_trait(line.peek().text, table) and line.skip(*words)


def _turn(line: Line, table: Table, keys: tuple[str, ...]) -> TakeTurn | None:
    if line.skip("pass", "passe") or _skip_unless_a_trait(line, table, "passent"):
        return TakeTurn(attacks.ready_to_act(table, keys), "pass")
    if line.skip("brief", "bref", "breve"):
        return TakeTurn(attacks.ready_to_act(table, keys), "brief")
    if line.skip("draw", "degaine"):
        return TakeTurn(attacks.ready_to_act(table, keys), "draw", lookup.weapon(line, table.sheet(keys[0])).key)
    if _skip_unless_a_trait(line, table, "wait", "attend", "attendent"):
        named = [""] if line.finished else [one.key for one in groups.characters(line, table)]
        awaited = next((one.key for one in later_fighters(table.now) if one.key in named), named[0])
        return TakeTurn(attacks.ready_to_act(table, keys), "wait", after=awaited)
    return None


def _gauge(line: Line, table: Table, keys: tuple[str, ...]) -> MoveGauge | None:
    """One gauge and one signed number, with nothing after them. Anything else is a roll."""
    start = line.place
    if line.at(*checks.MAGIC) or checks.at_bare(line):
        return None
    gauge, *more = lookup.traits(line, table)
    if gauge.is_gauge and not more and line.at_signed_number():
        points = line.number()
        if line.finished:
            return MoveGauge(keys, gauge.key, points)
    line.place = start
    return None


def _condition(line: Line, table: Table, keys: tuple[str, ...]) -> GiveCondition:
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
    plan = GiveCondition(keys, name, modifier, rounds)
    # With no modifier, a comma parts these words from the condition's name.
    while line.skip(",") or not line.finished:
        if line.skip("against", "contre"):
            plan = replace(plan, against=True)
        elif line.skip("fight", "combat"):
            plan = replace(plan, until="fight")
        else:
            break
    if plan.modifier and not plan.against and _COVER.search(fold(name)):
        line.remarks.append(gettext("This weighs on their own rolls. For cover, add “against”."))
    return plan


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
