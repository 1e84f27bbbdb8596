"""Rolls that come back: recent ones, pinned ones, and "roll again"."""

from dataclasses import replace

from campaign import journal, limits
from campaign.models import Entry
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from rolls.models import Pin
from rolls.play.checks import actions
from rolls.play.checks.attempts import attempt
from rolls.play.table import Table
from rolls.rules.faces import RandomCup
from rolls.rules.plans import Roll, Side, as_json, plan_from_json, side_from_json

RECENT = 3
# Recent means among this many rolls of the table, so that the cost does not grow with the journal.
LOOK_BACK = 100


def at_hand(table: Table, sheet: Sheet) -> dict[Side, bool]:
    """The character's pinned rolls, then its recent ones, each with whether it is pinned."""
    pinned = map(side_from_json, Pin.objects.filter(character=sheet.character).values_list("side", flat=True))
    sides = dict.fromkeys(pinned, True)
    most = len(sides) + RECENT
    rolls = table.campaign.entries.filter(kind="roll").order_by("-pk")
    own = rolls.filter(pk__in=rolls.values("pk")[:LOOK_BACK], facts_index__contains=f"[{sheet.key}]")
    for plan in own.values_list("facts__plan", flat=True)[: 4 * RECENT]:
        for side in map(side_from_json, plan["sides"]):
            if side.who == sheet.key and side.bare is None and len(sides) < most:
                sides.setdefault(_plain(table, side), False)
    return sides


def pin(author: journal.Author, side: Side, *, on: bool) -> None:
    with journal.locked(author.campaign):
        table = Table(author.campaign)
        character, stored = table.sheet(side.who).character, as_json(_plain(table, side))
        pins = list(Pin.objects.filter(character=character))
        same = [each.pk for each in pins if each.side == stored]
        if not on:
            Pin.objects.filter(pk__in=same).delete()
        elif not same:
            attempt(table, _plain(table, side))
            if len(pins) >= limits.PINS:
                raise Refusal(gettext_noop("A character has at most %(limit)s pinned rolls."), limit=limits.PINS)
            Pin.objects.create(character=character, side=stored)


def roll_again(author: journal.Author, key: str) -> Entry:
    """With today's sheets and rules. Willpower is not spent again unasked."""
    entry = author.campaign.entries.filter(key=key, kind__in=("roll", "dice")).first()
    if entry is None:
        raise Refusal(gettext_noop("This entry cannot be rolled again."))
    facts = entry.facts
    if entry.kind == "dice":
        notation = facts["throw"]["notation"]
        return actions.roll_freely(author, notation, RandomCup(), secret=entry.is_secret, reason=facts["reason"])
    plan = plan_from_json(facts["plan"])
    assert isinstance(plan, Roll)
    sides = tuple(replace(side, willpower=False) for side in plan.sides)
    return actions.roll(author, replace(plan, sides=sides, secret=entry.is_secret), RandomCup())


def _plain(table: Table, side: Side) -> Side:
    """So that the same roll is the same value, whether it was clicked or typed."""
    usual = table.rules.system_for(magic=side.magic).usual_difficulty
    return replace(side, willpower=False, difficulty=None if side.difficulty == usual else side.difficulty)
