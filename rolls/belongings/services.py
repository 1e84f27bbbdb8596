"""Money and things that are gained, lost or given. They are lines of the sheets, and one with no number counts as 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from campaign import journal, limits
from campaign.journal.recorder import refuse_repeat
from campaign.lists.services import add_to, countable_line, holds_belongings
from campaign.models import Carried, Entry, Gear, Heading, Line
from campaign.models.facts import Facts, Group
from campaign.models.gear import BARE_HANDS
from campaign.models.journal import EVERYONE
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.sheets.sheet import Sheet
from campaign.stored import Count, Flag, Name, Stored, Who, require_name
from rolls.commands.lookup import compact, listed, plurals
from rolls.play.table import Listed, Table

_EVERYTHING = ("all", "everything", "tout")


class Price(Stored):
    name: Name
    amount: Count


class Moved(Facts):
    """It never holds a total, which is its owner's business."""

    KIND, GROUP, TOLD = "belongings", Group.WOUNDS, True

    name: Name
    amount: Count | None = None
    givers: tuple[Who, ...] = ()
    receivers: tuple[Who, ...] = ()
    gm_only: Flag = False
    everything: Flag = False
    price: Price | None = None


@dataclass(frozen=True)
class Move:
    """Each giver loses the amount, and each receiver gains it. With no amount, a giver parts with all of it."""

    name: str
    amount: int | None = None
    givers: Sequence[str] = ()
    receivers: Sequence[str] = ()
    # This goes the other way: a buyer loses it, and a seller gains it.
    price: "Move | None" = None
    # A player gives from this very line, and into the same list, since they may have no say in another.
    line: Line | None = None


class Outcome(NamedTuple):
    facts: Moved
    # These are the lines as they will be. None is saved yet.
    kept: list[Line]
    gone: Sequence[Line | Carried]
    # Weapons and armour arrive put away: readying them is the receiver's act.
    carried: Sequence[Carried] = ()


def belongings_of(sheet: Sheet) -> list[Line]:
    """Those that its player sees come first."""
    lines = (line for heading, lines in sheet.lists(for_gm=True) if holds_belongings(heading) for line in lines)
    return sorted(lines, key=lambda line: line.gm_only)


def lines_named(sheet: Sheet, name: str) -> list[Line]:
    """The singular and the plural are one name, but the spelling that was asked for comes first."""
    found = [
        line
        for line in belongings_of(sheet)
        if compact(name) in (compact(line.name), *plurals(line.name)) or compact(line.name) in plurals(name)
    ]
    return sorted(found, key=lambda line: (line.gm_only, fold(line.name) != fold(name)))


def _owned(sheet: Sheet, name: str) -> Line:
    """A clear part of its name will do."""
    found = lines_named(sheet, name)[:1] or [one for one in belongings_of(sheet) if fold(name) in fold(one.name)]
    _require_one(name, [line.name for line in found])
    if not found or found[0].number == 0:
        raise Refusal(gettext_noop("%(name)s has no “%(thing)s”."), name=sheet.name, thing=name)
    return Line.objects.get(pk=found[0].pk)


def _line_for(sheet: Sheet, name: str, given: Line | None, within: Heading | None = None) -> Line:
    """What was for the GM alone stays so. No player has read the note on an NPC's line, so that stays behind."""
    note = given.note if given and given.character.is_player else ""
    for line in lines_named(sheet, name):
        if within and line.heading_id != within.pk:
            continue
        if not given or (line.gm_only == given.gm_only and note in ("", line.note)):
            return Line.objects.get(pk=line.pk)
    heading = or_refuse(
        within or next(filter(holds_belongings, sheet.headings), None),
        gettext_noop("This campaign has no list of belongings. In the settings, let the players count one."),
    )
    return Line(character=sheet.character, heading=heading, name=name, note=note, gm_only=bool(given and given.gm_only))


def foresee(table: Table, move: Move) -> Outcome:
    """A giver's weapon or armour goes with the line that is only another name for it, unless that is counted."""
    require_name(move.name)
    if move.price:
        return _traded(foresee(table, replace(move, price=None)), foresee(table, move.price))
    givers, receivers = table.sheets(move.givers), table.sheets(move.receivers)
    if givers and receivers and (len(givers) + len(receivers) > 2 or givers == receivers):
        raise Refusal(gettext_noop("A gift goes from one character to one other."))
    if move.amount is not None and not 1 <= move.amount <= limits.LINE_NUMBER:
        raise Refusal(gettext_noop("An amount goes from 1 to %(limit)s."), limit=limits.LINE_NUMBER)
    if move.line or len(givers) != 1 or (move.amount or 1) > 1:
        return _of_lines(move, givers, receivers)
    giver, lines = givers[0], lines_named(givers[0], move.name)[:1]
    gear = [item.gear for item in giver.items if item.gear.key != BARE_HANDS]
    if everything := fold(move.name) in _EVERYTHING and not lines:
        lines = belongings_of(giver)
    elif any(move.amount or line.number not in (None, 1) for line in lines) or not (
        gear := _gear_named(gear, move.name)
    ):
        return _of_lines(move, givers, receivers)
    doubles = [item.gear for sheet in receivers for item in sheet.items if item.gear in gear]
    gear, lines = [each for each in gear if each not in doubles], [line for line in lines if line.number != 0]
    if doubles and not (gear or lines):
        raise Refusal(gettext_noop("%(name)s already has one: %(gear)s."), name=receivers[0].name, gear=doubles[0].name)
    if not (gear or lines):
        raise Refusal(gettext_noop("Nothing is left to give."))
    if not (gear or everything):
        return _of_lines(move, givers, receivers)
    facts = Moved(
        name=move.name if everything else gear[0].name,
        givers=(giver.character.who,),
        receivers=tuple(sheet.character.who for sheet in receivers),
        gm_only=not gear and all(line.gm_only for line in lines),
        everything=everything,
    )
    kept, gone = _emptied(lines, receivers)
    carried = [Carried(character=sheet.character, gear=each) for sheet in receivers for each in gear]
    return Outcome(facts, kept, [*gone, *giver.character.carried.filter(gear__in=gear)], carried)


def _traded(goods: Outcome, money: Outcome) -> Outcome:
    rows = [row for each in (goods, money) for row in (*each.kept, *each.gone) if row.pk]
    if len(set(rows)) < len(rows):
        raise Refusal(gettext_noop("“%(name)s” cannot be both the goods and the price."), name=money.facts.name)
    price = Price(name=money.facts.name, amount=money.facts.amount or 1)
    facts = goods.facts.model_copy(update={"price": price, "gm_only": goods.facts.gm_only or money.facts.gm_only})
    return Outcome(facts, goods.kept + money.kept, [*goods.gone, *money.gone], goods.carried)


def _gear_named(gear: list[Gear], name: str) -> list[Gear]:
    """Whole words of its name will do."""
    found = [each for each in gear if fold(name) in map(fold, each.names.values())] or [
        each for each in gear if any(f" {fold(name)} " in f" {fold(one)} " for one in each.names.values())
    ]
    _require_one(name, [each.name for each in found])
    return found


def _require_one(name: str, found: list[str]) -> None:
    if len(found) > 1:
        raise Refusal(gettext_noop("“%(name)s” could be: %(candidates)s."), name=name, candidates=listed(found))


def _emptied(lines: list[Line], receivers: list[Sheet]) -> tuple[list[Line], list[Line]]:
    """Return the lines that are kept and those that go, once all that these hold has changed hands."""
    taken = list(Line.objects.filter(pk__in=[line.pk for line in lines]).select_related("character"))
    # Two of them may end on one line of the receiver's.
    gained: dict[object, Line] = {}
    for given, sheet in product(taken, receivers):
        line = _line_for(sheet, given.name, given)
        _gain(gained.setdefault(line.pk or (given.pk,), line), given.number)
    gone = list(filter(_goes, taken))
    for line in taken:
        line.number = 0
    return [*(line for line in taken if line not in gone), *gained.values()], gone


def _goes(line: Line) -> bool:
    return line.number is None and (line.character.is_player or not line.note)


def _gain(line: Line, amount: int | None) -> None:
    if line.pk:
        add_to(line, amount or 1)
    else:
        line.number = amount


def _of_lines(move: Move, givers: list[Sheet], receivers: list[Sheet]) -> Outcome:
    taken = [move.line or _owned(sheet, move.name) for sheet in givers]
    given = taken[0] if taken else None
    amount = move.amount or (given.number if given and len(taken) == 1 else None)
    gone = list(filter(_goes, taken))
    for line in taken:
        add_to(line, -(amount or line.number or 1))
    name = given.name if given else move.name[:1].upper() + move.name[1:]
    gained = [_line_for(sheet, name, given, move.line.heading if move.line else None) for sheet in receivers]
    for line in gained:
        _gain(line, amount)
    # One giver's name for it may say more than another should read.
    is_one_name = len({fold(line.name) for line in taken}) < 2
    facts = Moved(
        name=(gained or taken)[0].name if is_one_name else move.name,
        amount=amount,
        givers=tuple(sheet.character.who for sheet in givers),
        receivers=tuple(sheet.character.who for sheet in receivers),
        gm_only=any(line.gm_only for line in taken + gained),
    )
    return Outcome(facts, [line for line in taken if line not in gone] + gained, gone)


def perform(author: journal.Author, move: Move) -> Entry:
    """What concerns one hero is told to that player alone, and what concerns several to the table."""
    with journal.record(author) as recording:
        table = Table(author.campaign)
        facts, kept, gone, carried = foresee(table, move)
        for line in kept:
            line.save()
        for row in gone:
            row.delete()
        for row in carried:
            row.save()
        recording.facts = facts
        people = [sheet.character for sheet in table.sheets([*move.givers, *move.receivers])]
        heroes = [one.key for one in people if one.is_player]
        if heroes and not facts.gm_only:
            seen = {*heroes, *(one.key for one in table.in_view)}
            named = {
                "givers": tuple(who for who in facts.givers if who.key in seen),
                "receivers": tuple(who for who in facts.receivers if who.key in seen),
            }
            audience = EVERYONE if heroes[1:] else heroes[0]
            recording.tell(facts.model_copy(update=named), secret=author.secret, audience=audience)
    return recording.entry


def who_may_be_given(line: Line) -> list[Listed]:
    heroes = Table(line.character.campaign).party if holds_belongings(line.heading) else []
    return [one for one in heroes if not one.hidden and one.pk != line.character_id]


def hand_over(author: journal.Author, giver: str, key: str, amount: int, receiver: str) -> None:
    """A player gives another hero some of a line that they could have counted down."""
    with journal.locked(author.campaign):
        refuse_repeat(author)
        line = countable_line(author, giver, key)
        if receiver not in [one.key for one in who_may_be_given(line)]:
            raise Refusal(gettext_noop("This can no longer be given to that character."))
        perform(author, Move(line.name, amount, [giver], [receiver], line=line))
