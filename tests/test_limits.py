"""The figures of docs/rules.md, and the limits that no feature's own tests reach."""

import re
from pathlib import Path

import pytest

from campaign import limits
from campaign.catalog.services import save_gear, save_trait
from campaign.refusal import Refusal
from campaign.sheets.services import create_sheet
from rolls.play.acts import perform
from rolls.rules.adjustments import GiveCondition
from tests.rolls.commands.box import run
from tests.tables import by_gm

pytestmark = pytest.mark.both_databases

PHRASES = """{DICE} dice, {DIE_SIDES} sides, {NOTATION_TERMS} terms, constants to {NOTATION_CONSTANT}
the last {UNDO_REACH:,} entries, with at most {UNDONE_ALONG} later
{ADDED_DICE} added by tens|{SUCCESSES_NEEDED} successes|{PARTICIPANTS} participants|−{MODIFIER} to +{MODIFIER}
vitality 1 to {VITALITY}|Arete 0 to {ENTELECHIE}|armour 0 to {RATING}|{CONDITIONS} conditions
{FIGHTERS} fighters, {SIDES} sides|{CHARACTERS:,} characters, {TRAITS} traits, {GEAR} weapons
names {NAME} characters, notes {NOTES:,}, a command or a reason {COMMAND}
a total of {TASK_TOTAL}, {TASK_ROLLS} rolls; {OPEN_TASKS} open|{SPELLS} saved spells
{SCENES}, of {CLUES} clues|{PICTURES:,}, each {PICTURE_MB} MB and {PICTURE_MEGAPIXELS} megapixels
{PENDING_REQUESTS} pending requests, {OPEN_STREAMS} open pages|{INVITATIONS} waiting|{INVITATION_DAYS} days
{SEAT_ENTRIES_A_MINUTE} journal entries|{FORM_MB} MB from a player|{GM_FORM_MB} MB from a GM"""


def test_the_manual_gives_the_limits_that_the_code_holds():
    manual = (Path(__file__).parent.parent / "docs" / "rules.md").read_text(encoding="utf-8")
    assert [phrase for phrase in re.split(r"[|\n]", PHRASES.format(**vars(limits))) if phrase not in manual] == []


def test_each_limit_is_reached_and_then_refused_by_its_figure(empty_d10):
    gm = by_gm(empty_d10)
    bob = create_sheet(gm, {"name": "Bob"})
    for limit, attempt in [
        (80, lambda size: create_sheet(gm, {"name": "x" * size})),
        (999, lambda size: create_sheet(gm, {"name": f"Ogre {size}", "max_vitality": size})),
        (10, lambda size: create_sheet(gm, {"name": f"Mage {size}", "entelechie": size})),
        (10_000, lambda size: create_sheet(gm, {"name": f"Bard {size}", "gm_notes": "x" * size})),
        (99, lambda size: save_gear(gm, None, {"name": f"Plate {size}", "kind": "armour", "protection": size})),
        (99, lambda size: save_trait(gm, None, {"name": f"Luck {size}", "kind": "gauge", "maximum": size})),
        (99, lambda size: save_trait(gm, None, {"name": f"Flight {size}", "kind": "skill", "maximum": size})),
        (20, lambda size: perform(gm, GiveCondition((bob.key,), "Ill 0", -size))),
        (10, lambda size: [perform(gm, GiveCondition((bob.key,), f"Ill {number}")) for number in range(size)]),
        (500, lambda size: run(empty_d10, "note ".ljust(size, "x"))),
    ]:
        attempt(limit)
        with pytest.raises(Refusal, match=str(limit)):
            attempt(limit + 1)
