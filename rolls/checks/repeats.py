"""Rolls that come back: recent ones, pinned ones, and "roll again"."""

from dataclasses import replace

from campaign import journal, limits
from campaign.models.facts import mention
from campaign.models.journal import EVERYONE, GM_ONLY
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from campaign.stored import from_json, to_json
from rolls.checks.entries import RollEntry
from rolls.models import Pin
from rolls.play import acts
from rolls.play.played import Played
from rolls.play.table import Table
from rolls.rules.checks import Roll
from rolls.rules.plans import Plan, Side

RECENT = 3
# Recent means among this many rolls of the table, so that the cost does not grow with the journal.
LOOK_BACK = 100


def at_hand(table: Table, sheet: Sheet) -> dict[Side, bool]:
    """Return the character's pinned rolls, then its recent ones, each with whether it is pinned."""
    sides = {from_json(Side, pin.side): True for pin in Pin.objects.filter(character=sheet.character)}
    most = len(sides) + RECENT
    rolls = table.campaign.entries.filter(kind=RollEntry.KIND).order_by("-pk")
    own = rolls.filter(pk__in=rolls.values("pk")[:LOOK_BACK], facts_index__contains=mention(sheet.key))
    # A click rolls in the open, so a whispered roll is not offered.
    for plan in own.filter(audience__in=(EVERYONE, GM_ONLY)).values_list("facts__plan", flat=True)[: 4 * RECENT]:
        # Without its spheres a spell would be another roll.
        for side in from_json(Roll, plan).sides if plan and not plan.get("spell", {}).get("spheres") else ():
            if side.who == sheet.key and side.bare is None and len(sides) < most:
                sides.setdefault(_plain(table, side), False)
    return sides


def pin(author: journal.Author, side: Side, *, on: bool) -> None:
    with journal.locked(author.campaign):
        table = Table(author.campaign)
        character, side = table.sheet(side.who).character, _plain(table, side)
        pins = list(Pin.objects.filter(character=character))
        same = [each.pk for each in pins if from_json(Side, each.side) == side]
        if not on:
            Pin.objects.filter(pk__in=same).delete()
        elif not same:
            acts.preview(table, Roll((side,)))
            if len(pins) >= limits.PINS:
                raise Refusal(gettext_noop("A character has at most %(limit)s pinned rolls."), limit=limits.PINS)
            Pin.objects.create(character=character, side=to_json(Side, side))


def plan_to_repeat(table: Table, key: str) -> Plan:
    """Return an entry's plan, to be played again with today's sheets and rules."""
    entry = table.campaign.entries.filter(key=key).first()
    if not (entry and isinstance(facts := entry.for_gm, Played) and facts.repeat):
        raise Refusal(gettext_noop("This entry cannot be rolled again."))
    return replace(facts.repeat, secret=entry.audience != EVERYONE)


def _plain(table: Table, side: Side) -> Side:
    """Strip a side so that the same roll is the same value, whether it was clicked or typed."""
    usual = table.game.system_for(magic=side.magic).usual_difficulty
    return replace(side, willpower=False, difficulty=None if side.difficulty == usual else side.difficulty)
