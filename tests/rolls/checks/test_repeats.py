import pytest

from campaign import limits
from campaign.journal.readers import GM
from rolls.checks import repeats
from rolls.play.table import Table
from rolls.rules.plans import Side
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of, refused, roll_again
from tests.seated import Phone
from tests.tables import by_gm, named, render_entry

pytestmark = pytest.mark.both_databases


def at_hand(campaign, name):
    table = Table(campaign)
    found = repeats.at_hand(table, table.sheet(key_of(campaign, name)))
    return [("+".join(side.traits), side.difficulty, pinned) for side, pinned in found.items()]


def test_pinned_rolls_come_before_the_three_most_recent(d10):
    wits = Side(key_of(d10, "Bob"), ("wits",), difficulty=6)
    run(d10, "bob cha", "bob sta", "bob dex @8", "all per", "idriss app", "bob wits", "bob dex @8 wp")
    assert at_hand(d10, "Bob") == [("dexterity", 8, False), ("wits", None, False), ("perception", None, False)]
    for _ in range(2):
        repeats.pin(by_gm(d10), wits, on=True)
    assert [each[0] for each in at_hand(d10, "Bob")] == ["wits", "dexterity", "perception", "stamina"]
    repeats.pin(by_gm(d10), wits, on=False)
    assert not any(pinned for *_, pinned in at_hand(d10, "Bob"))


def test_pins_are_limited(d10):
    bob = key_of(d10, "Bob")
    for bonus in range(limits.PINS):
        repeats.pin(by_gm(d10), Side(bob, ("wits",), bonus=bonus), on=True)
    with refused(d10, "12 pinned"):
        repeats.pin(by_gm(d10), Side(bob, ("strength",)), on=True)


def test_rolling_again_keeps_the_secret_but_spends_no_more_willpower(d10):
    again = roll_again(d10, run(d10, "!bob dex+ath @7 wp # the wall").key)
    side = again.for_gm.sides[0]
    assert (side.size, side.difficulty, side.bought, again.facts["reason"]) == (6, 7, 0, "the wall")
    assert again.is_secret
    assert named(d10, "Bob").ratings.get(trait__key="willpower").current == 4
    assert roll_again(d10, run(d10, "2d6-1").key).facts["throw"]["notation"] == "2D6-1"
    wound = run(d10, "bob -1")
    with refused(d10, "cannot be rolled again"):
        roll_again(d10, wound.key)


def test_a_whispered_roll_is_marked_and_not_offered_again(d10):
    Phone(d10, "Bob").post("seat_ask", trait_0="dexterity", private="on")
    assert "in private" in render_entry(run(d10, "bob dex"), d10, GM)
    assert at_hand(d10, "Bob") == []
