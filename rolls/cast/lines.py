"""Lines that change characters with no roll of theirs: wounds, gauges, conditions and hiding."""

from django.utils.translation import gettext

from campaign.journal.recorder import require_open
from rolls.belongings.lines import after_sign
from rolls.cast import services
from rolls.commands import conditions, groups, lookup, options
from rolls.commands.line import END, TypedLine
from rolls.commands.parser import TypedCommand, follows, opens, planned
from rolls.play.copies import require_may_hide
from rolls.play.table import Table
from rolls.rules.adjustments import ChangeVitality, LiftCondition, MoveGauge

PLACE_IN_HELP = 60


@follows(reserved=("-",))
def _wound(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    if counted := _gauge_after_sign(line, table, keys) or after_sign(line, table, keys):
        return counted
    return planned(line, table, "wound", ChangeVitality(keys, line.notation(), damage_kind=line.damage_kind()), "=#")


@follows(reserved=("+",))
def _heal(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    if counted := _gauge_after_sign(line, table, keys) or after_sign(line, table, keys):
        return counted
    return planned(line, table, "heal", ChangeVitality(keys, line.notation(), heals=True), "=#")


@follows("are", "sont", reserved=("is", "est"))
def _give_condition(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    return planned(line, table, "condition", conditions.given(line, table, keys, days=True), "#")


@follows("pas", reserved=("not", "sans"))
def _lift_condition(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    return planned(line, table, "lift", LiftCondition(keys, conditions.name_of(line)), "#")


@opens("enter", "entre", "entrent")
def _bring_on(line: TypedLine, table: Table) -> TypedCommand:
    return hide_or_show(line, table, groups.characters(line, table))


@follows("enter", "enters", "entre", "entrent", reserved=("hide", "cache", "show", "montre"))
def hide_or_show(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    hides = line.keyword in ("hide", "cache")
    characters = [sheet.character for sheet in table.sheets(keys)]
    for character in characters if hides else ():
        require_may_hide(character)
    absent = not hides and any(not (one.in_scene or one.key in table.fighter_keys) for one in characters)
    if not absent and all(character.hidden == hides for character in characters):
        line.remarks.append(gettext("That is already so: nothing will change."))
    about = {"people": lookup.people(table, keys)}
    if absent:
        require_open(line.secret)
        if all(one.is_player for one in characters):
            return switched(line, table, keys, "in_scene", on=True)
        return TypedCommand("show", lambda by: services.flip(by, keys, "in_scene", True, reveals=True), about)
    return TypedCommand("hide" if hides else "show", lambda by: services.flip(by, keys, "hidden", hides), about)


@follows("follows", "follow", "suit", "suivent", "stays", "stay", "reste", "restent", "betrays", "trahit")
def _follow(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    return switched(line, table, keys, "companion", on=line.keyword.startswith(("follow", "sui")))


def switched(
    line: TypedLine, table: Table, keys: tuple[str, ...], switch: services.Switch, *, on: bool
) -> TypedCommand:
    about = {"facts": (facts := services.Flipped.of(table, keys, switch, on=on))}
    if facts.also != "turns" and all(getattr(sheet.character, switch) == on for sheet in table.sheets(keys)):
        line.remarks.append(gettext("That is already so: nothing will change."))
    return TypedCommand("switch", lambda by: services.flip(by, keys, switch, on), about, template="cast/lines.html")


@follows()
def _gauge(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand | None:
    """Read one gauge and one signed number, with nothing after them. Anything else is a roll."""
    if line.tokens[-1].kind != "number" or line.at(*options.MAGIC) or options.at_bare(line):
        return None
    if not options.at_trait(line, table, *options.VERSUS):
        return None
    gauge, *more = lookup.traits(line, table)
    if gauge.is_gauge and not more and line.at_signed_number():
        points = line.number()
        if line.finished:
            return planned(line, table, "gauge", MoveGauge(keys, gauge.key, points), "#", gauge=gauge)
    return None


def _gauge_after_sign(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand | None:
    """`bob +3 willpower` is `bob willpower +3`, if the gauge's name is whole."""
    if line.peek().kind != "number" or line.peek(2) is not END:
        return None
    word = lookup.trait_word(line.peek(1).text, table)
    if gauge := next((one for one in table.catalog.gauges if word in map(lookup.compact, one.names.values())), None):
        points = int(line.keyword + line.take().text)
        line.take()
        return planned(line, table, "gauge", MoveGauge(keys, gauge.key, points), "#", gauge=gauge)
    return None
