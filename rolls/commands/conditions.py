"""A condition's name, modifier and duration, whether the GM or a spell gives it."""

import re
from collections.abc import Callable
from dataclasses import replace

from django.utils.translation import gettext

from campaign import limits
from campaign.names import fold
from campaign.refusal import gettext_noop
from rolls.commands.line import TypedLine
from rolls.play.table import Table
from rolls.rules.adjustments import GiveCondition

_COVER = re.compile(r"co(?:u)?ver|abri")
_ALLY = re.compile(r"(?:an? |une? )?all(?:y|ies|iee?s?)")
DAYS = ("day", "days", "jour", "jours")


def given(
    line: TypedLine, table: Table, keys: tuple[str, ...], ends_name: Callable[[], object] = bool, *, days: bool = False
) -> GiveCondition:
    borne = table.campaign.characters.filter(conditions__isnull=False).values_list("conditions__name", flat=True)
    line.keep_whole(borne)
    name = name_of(line, ends_name, takes_modifier=True)
    modifier = line.number() if line.at("+", "-") else 0
    rounds = line.rounds()
    if rounds is None and line.peek().kind == "number":
        rounds = line.number()
        line.skip("r", "round", "rounds")
    plan = GiveCondition(keys, name, modifier, rounds)
    if days and line.peek(-1).kind == "number" and rounds is not None and line.skip(*DAYS):
        plan = replace(plan, rounds=None, days=rounds)
    # With no modifier, a comma parts these words from the condition's name.
    while line.skip(",") or not line.finished:
        if line.skip("against", "contre"):
            plan = replace(plan, against=True)
        elif line.skip("fight", "combat"):
            plan = replace(plan, until="fight")
        elif line.skip("rest", "repos"):
            plan = replace(plan, until="rest")
        else:
            break
    if plan.modifier and not plan.against and _COVER.search(fold(name)):
        line.remarks.append(gettext("This weighs on their own rolls. For cover, add “against”."))
    if _ALLY.fullmatch(fold(name)):
        line.remarks.append(gettext("This is only a condition. To have an NPC join the party, type “‹name› follows”."))
    return plan


def _at_condition_word(line: TypedLine, ahead: int = 0) -> bool:
    return line.peek(ahead).kind in ("word", "quoted") and not line.at_rounds(ahead)


def _before_modifier(line: TypedLine) -> bool:
    """The number after the next word's hyphen is the modifier in `dazed-1 2r`, but not in `covid-19 -1`."""
    number = line.peek(2)
    name_goes_on = line.at("+", "-", ahead=3) or _at_condition_word(line, 3)
    return number.kind == "number" and int(number.text) <= limits.MODIFIER and not name_goes_on


def name_of(line: TypedLine, ends_name: Callable[[], object] = bool, *, takes_modifier: bool = False) -> str:
    words: list[str] = []
    while _at_condition_word(line) and not (words and ends_name()):
        while line.peek().text == line.text[line.peek().start : line.peek().end] and line.at_hyphen(1):
            if takes_modifier and _before_modifier(line):
                break
            line.merge(3)
        words.append(line.take().text)
    if not words:
        raise line.unexpected(gettext_noop("The name of the condition is missing."))
    name = " ".join(words)
    return name[:1].upper() + name[1:]
