"""Lines that roll: actions, magic, opposed rolls and free dice."""

from dataclasses import replace

from django.utils.translation import gettext

from campaign.models import Trait
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.checks import dice_lines
from rolls.commands import groups, lookup, options
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand, command_at, follows, opens
from rolls.magic.lines import Wording
from rolls.play.table import Table
from rolls.requests.lines import rolled_or_handed_over
from rolls.rules.checks import Roll
from rolls.rules.plans import Side

PLACE_IN_HELP = 10


@opens()
def _dice(line: TypedLine, table: Table) -> TypedCommand | None:
    # Dice bots start with /r, whose slash may have served to reach the box. An r may also be a name's first letter.
    if not line.place and line.at("r", "roll"):
        if not dice_lines.at_dice(line, 1) and lookup.starts_a_name(line.peek().text, table):
            return None
        line.take()
        return command_at(line, table)
    if line.peek().kind == "dice" or dice_lines.spell_out(line, table):
        if not dice_lines.at_pool(line):
            return dice_lines.free_roll(line, table)
        dice_lines.skip_house_rules(line, table)
    return _roll(line, table, ()) if options.at_bare(line) else None


@follows(last=True)
def _roll(line: TypedLine, table: Table, rollers: tuple[str, ...]) -> TypedCommand:
    """`rollers` have been read already; there are none before a bare pool."""
    # An invented NPC needs no trait, since it has one figure for them all.
    invented = rollers and all(sheet.character.figure for sheet in table.sheets(rollers))
    untraited = invented and not (options.at_bare(line) or options.at_trait(line, table, *options.VERSUS))
    first, task = Side() if untraited else _subject(line, table), ""
    if not (invented or table.rules.actions.counts_successes) and _is_one_skill(table, first):
        line.remarks.append(gettext("This is the skill alone. A D20 roll adds two attributes: join all three with +."))
    wording = Wording(line, table, rollers[0] if rollers and first.magic else "")
    while True:
        first = options.read(line, first)
        if not task and line.skip(*options.INTO):
            task = lookup.task(line, table).key
        elif first.magic and not wording.targets and line.skip(">"):
            wording.read_effect(*options.HAND_OVER, *options.WILLPOWER)
        elif line.at(*options.VERSUS, *options.HAND_OVER) or not wording.read_part():
            break
    opposed = line.at(*options.VERSUS)
    sides = _each(wording.side(first, counts_successes=not (task or opposed)), rollers)
    while line.skip(*options.VERSUS):
        others = () if options.at_bare(line) else groups.characters(line, table)
        own = options.at_bare(line) or options.at_trait(line, table, *options.VERSUS, *options.HAND_OVER, "wp")
        subject = _subject(line, table) if own else Side(traits=first.traits, magic=first.magic)
        sides += _each(options.read(line, subject), others)
    if opposed and any(side.needed != 1 for side in sides):
        raise Refusal(gettext_noop("An opposed roll needs no number of successes: the best total wins."))
    if opposed:  # One hidden roller would make all of it secret.
        seen = groups.less(line, table, (side.who for side in sides if side.who), lambda one: one.hidden)
        sides = [side for side in sides if side.who in ("", *seen)]
        # A task makes no sense here, and the rules say why.
        if line.skip(*options.INTO):
            task = lookup.task(line, table).key
        if first.magic and not wording.targets and line.skip(">"):
            wording.read_effect(*options.HAND_OVER)
    plan = Roll(tuple(sides), opposed=opposed, targets=wording.targets, spell=wording.spell, task=task)
    return rolled_or_handed_over(line, table, plan)


def _is_one_skill(table: Table, side: Side) -> bool:
    return [table.catalog.traits[key].kind for key in side.traits] == [Trait.Kind.SKILL]


def _each(side: Side, rollers: tuple[str, ...]) -> list[Side]:
    return [replace(side, who=key) for key in rollers] or [side]


def _subject(line: TypedLine, table: Table) -> Side:
    if line.skip(*options.MAGIC):
        return Side(magic=True)
    if options.at_bare(line) and (bare := options.BARE.fullmatch(fold(line.take().text))):
        pools = table.rules.actions.counts_successes
        # Where actions roll a D20, the only pool of D10s is magic's.
        magic = line.skip(*options.MAGIC) or bool(bare["tens"] and not pools)
        if bool(bare["dice"]) != (magic or pools):
            raise Refusal(gettext_noop("A bare pool of D10s is written 5d, and bare chances on a D20 c14."))
        return Side(bare=int(bare["dice"] or bare["chances"]), magic=magic)
    return Side(traits=tuple(trait.key for trait in lookup.traits(line, table)))
