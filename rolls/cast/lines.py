"""Lines that start with characters and roll no action: wounds, gauges, conditions, and what a fighter does instead."""

from django.utils.translation import gettext

from campaign.refusal import Refusal, gettext_noop
from rolls.cast import conditions
from rolls.cast import services as switches
from rolls.checks import lines as checks
from rolls.combat import lines as attacks
from rolls.commands import groups, lookup
from rolls.commands.command import Command, planned
from rolls.commands.line import Line
from rolls.play.copies import require_may_hide
from rolls.play.table import Listed, Table
from rolls.rules.adjustments import ChangeVitality, LiftCondition, MoveGauge
from rolls.rules.combat.turns import Leave, TakeTurn, later_fighters
from rolls.rules.magic.casting import Backlash
from rolls.rules.plans import Plan
from rolls.rules.rest import Rest
from rolls.scenes import lines as scenes

REST = ("rest", "repos")


def deed(line: Line, table: Table, people: list[Listed]) -> Command:
    keys, named = tuple(one.key for one in people), [one.who for one in people]

    def command(verb: str, plan: Plan, takes: str, **about: object) -> Command:
        return planned(line, table, verb, plan, takes, people=named, **about)

    if line.skip(">") or _skip_unless_a_trait(line, table, "attack", "attacks", "attaque", "attaquent"):
        return attacks.attack(line, table, attacks.ready_to_act(table, keys))
    if line.at("+", "-"):
        heals = line.take().text == "+"
        return command("heal" if heals else "wound", ChangeVitality(keys, line.notation(), heals), "=#")
    if line.skip("is", "est") or _skip_unless_a_trait(line, table, "are", "sont"):
        return command("condition", conditions.given(line, table, keys), "#")
    if line.skip("not", "sans") or _skip_unless_a_trait(line, table, "pas"):
        return command("lift", LiftCondition(keys, conditions.name_of(line)), "#")
    if turn := _turn(line, table, keys):
        named = [one.who for one in people if one.key in turn.keys]
        return command(turn.deed, turn, "#", weapon=table.catalog.gear.get(turn.weapon))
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
    if _skip_unless_a_trait(line, table, "backlash", "contrecoup"):
        if keys[1:]:
            raise Refusal(gettext_noop("A backlash is for one caster at a time."))
        return command("backlash", Backlash(keys[0]), "=#")
    if _skip_unless_a_trait(line, table, *REST):
        return rest(line, table, people)
    if move := _gauge(line, table, keys):
        return command("gauge", move, "#", gauge=table.catalog.traits[move.gauge])
    return checks.roll(line, table, people)


def rest(line: Line, table: Table, people: list[Listed]) -> Command:
    plan = Rest(tuple(one.key for one in people), 1 if line.finished else line.number())
    line.skip("day", "days", "jour", "jours")
    return planned(line, table, "rest", plan, "#", people=[one.who for one in people])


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
