"""The game goes on from where the release left it."""

import re

import pytest

from tests.released.games import assert_same_state, opened_from
from tests.released.pages import buttons, fields_of, parse, text_of

# A 5 on the damage die: Bob's knife takes 1 off and a Sbire's jacket another; Thorveld's dagger meets no armour.
LEFT_AFTER_A_FIVE = {"d10": 10 - 3, "d20": 8 - 5}


def press(visitor, reason, label, /, **typed):
    visitor.press(buttons(visitor.request(reason), label)[0], **typed)


def pending(game):
    """The text of the GM's cards, less those that only tell how a request ended."""
    return " ".join(card.text() for card in game.gm.open().css("[data-request]") if card.css("[hx-post]"))


@opened_from("database d10", "database d20", "file d10", "backup d20")
def test_the_running_fight_goes_on_and_a_prepared_one_starts(game):
    gm = game.gm
    first, second, lurker = (f"{game.foe} {mark}" for mark in "12A")
    if not game.is_imported:
        press(gm, "Strike now", "Call it off")

    gm.type(f"{game.hero} > '{first}' = {game.hit} 5")
    assert game.vitality(first) == LEFT_AFTER_A_FIVE[game.system]
    assert "overrules" not in gm.latest()
    gm.type("undo")
    assert gm.table() == game.seen["state"]["table"]

    gm.type(f"{game.hero} > '{first}' = {game.hit} 5", f"'{lurker}' show")
    assert f"{game.foe} 3" in game.reader(game.hero).table()["order"]
    turns = []
    while len(turns) < 10 and [second, "dazed"] in (table := gm.table())["conditions"]:
        turns.append(table["acting"][0])
        gm.type("next")
    assert (
        turns
        == {
            "d10": ["Maëlle", "Sbire 1", "Vesper", "Bob", "Maëlle", "Sbire 1"],
            "d20": ["Thorveld", "Dalyrus", "Capitaine", "Thorveld"],
        }[game.system]
    )
    gm.type("end")
    dealt = game.seen["state"]["table"]["vitality"][first] - LEFT_AFTER_A_FIVE[game.system]
    # The hero's wound is from before the upgrade.
    assert f"{game.hero} · dealt {dealt} · took 3" in gm.latest()

    gm.type("fight night")
    assert {game.hero, game.mage, first, second, game.boss} <= set(gm.table()["order"])
    assert game.boss not in game.reader(game.hero).table()["order"]


@pytest.mark.both_databases
def test_rolls_that_were_handed_out_are_finished(game):
    hero, mage = game.reader(game.hero), game.reader(game.mage)
    press(hero, "Strike now", "Roll", typed="5")
    assert game.vitality(f"{game.foe} 1") == LEFT_AFTER_A_FIVE[game.system]
    assert game.gm.newest().attributes["data-score"] == {"d10": "3", "d20": "13"}[game.system]

    press(mage, "All together", "Roll", typed={"d10": "9 8 4", "d20": "9"}[game.system])
    together = hero.latest()
    assert f"{game.hero} {game.hit} ⇒" in together
    assert {"d10": "9 8 4 ⇒", "d20": "9 ⇒"}[game.system] in together

    press(game.gm, "Keep your feet", "Roll for them")
    assert "Keep your feet" in mage.latest()
    assert not re.search("Strike now|All together|Keep your feet", pending(game))


@pytest.mark.both_databases
def test_what_the_players_asked_is_answered(game):
    gm, mage = game.gm, game.reader(game.mage)
    press(gm, "Strike now", "Roll for them")
    assert f"{game.hit} ⇒" in gm.latest()

    press(gm, "I climb", "Roll")
    assert {"d10": "(Willpower)", "d20": "Power 9 + Physique 8 + Brawl 2"}[game.system] in gm.latest()
    press(gm, "I douse the lamps", "Decline", reason="Too far")
    assert "Magic · declined “I douse the lamps” GM: Too far" in mage.latest()

    if game.system == "d10":
        gm.type("next")
    press(gm, "I guard", "Roll")
    assert f"attacks {game.mage}" in gm.latest()
    assert "Parry ·" in gm.latest()
    press(gm, "I swing", "Grant")
    assert f"{game.mage} · Attack · granted" in mage.latest()
    assert not re.search("I climb|I douse the lamps|I guard|I swing", pending(game))


@opened_from("database d10")
def test_a_players_attack_is_rolled_and_an_ask_withdrawn(game):
    press(game.reader(game.hero), "I climb", "Withdraw")
    assert "I climb" not in pending(game)
    press(game.gm, "I swing", "Roll")
    assert f"{game.mage} attacks {game.foe} 2" in game.gm.latest()


@opened_from("database d20")
def test_seats_keep_their_notes_and_invitations(game):
    phone = game.gm.seat(game.seen["invitations"][game.hero])
    assert phone.home == game.seen["seats"][game.hero]["home"]
    for name in (game.hero, game.mage):
        assert fields_of(game.reader(name).open())["notes"] == [f"Notes of {name}:\ntrust <nobody>, même l’été."]
    assert "trust" not in game.gm.fetch(phone.home).text


@opened_from("database d10", "file d20")
def test_pins_and_old_rolls_are_rolled_again(game):
    gm = game.gm
    sums = {
        "d10": ("Dexterity 4 + Athletics 2 + 2 = 8 dice, diff. 8", "Dexterity 4 + Athletics 2 + 1 = 7 dice"),
        "d20": ("Brawl 2 + 2 − 3 (difficulty) = chances 18", "Physique 8 + 1 − 4 (difficulty) = chances 14"),
    }[game.system]
    keys, panel = gm.choices("character"), fields_of(gm.open().css_first("#roll-form"))
    for name, told in ((game.hero, sums[0]), (game.mage, "diff. 9, 2 successes needed")):
        star = gm.open("panel/", **panel | {"who": keys[name], "mode": "action"}).css_first(
            "#repeats [aria-pressed=true]"
        )
        gm.press(star.parent.css_first("button"))
        assert told in gm.latest()

    for words, told in (("drainpipe", sums[1]), ("falling tiles", "2D6-1D4+1"), ("never told", f"secret {game.mage}")):
        (old,) = gm.entries(q=words)
        gm.press(buttons(old, "Roll again")[0])
        assert told in (new := gm.latest())
        assert words in new


@pytest.mark.both_databases
def test_every_entry_is_undone_down_to_the_first(game):
    before = dict(game.seen["before"])
    for entry in list(game.gm.entries()):
        for button in buttons(entry, "Undo"):
            game.gm.press(button)
        if state := before.pop(text_of(entry), None):
            assert_same_state(game.gm.state(), state)
    assert not before


@opened_from("database d20")
def test_an_old_entry_is_undone_along_with_those_that_depend_on_it(game):
    start = next(entry for entry in game.gm.entries() if text_of(entry).startswith("A fight begins"))
    offer = game.gm.post(buttons(start, "Undo")[0].attributes["hx-post"])
    game.gm.press(parse(offer.text).css_first("[role=alert] [type=submit]"))
    table = game.gm.table()
    assert table["order"] == []
    assert f"{game.foe} 1" not in table["vitality"]
