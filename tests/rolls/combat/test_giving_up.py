"""Flight, surrender, and who won."""

import pytest
from django.utils import translation

from campaign.journal.as_text import lines_of
from campaign.journal.redo import redo
from campaign.journal.undo import blockers_of, undo
from campaign.sheets.services import edit_sheet
from rolls.cast.services import flip
from rolls.combat import prepared
from rolls.combat.summary import in_words
from rolls.evening import recap
from rolls.play.table import Table
from rolls.rules.plans import Recruit
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of, refused, state_of
from tests.tables import by_gm, named


def words(facts):
    return [" ".join("".join(each.text for each in line).split()) for line in lines_of(facts)]


def test_those_who_give_up_are_beaten_and_outlive_the_fight(d20):
    run(d20, "fight thorveld,5x pirate", "pirate2 -3", "pirate2 surrenders", "pirate3 fuit", "pirate1,pirate4 -99")
    run(d20, "pirate5 se rend")
    assert Table(d20).fighter_keys == {key_of(d20, name) for name in ("Thorveld", "Pirate 1", "Pirate 4")}
    during = state_of(d20)
    end = run(d20, "end")
    assert "The party wins." in words(end.for_players)
    assert {"Pirate 2 · surrenders", "Pirate 3 · flees"} <= set(words(end.for_players))
    assert recap.draft(d20).splitlines() == [
        "– A fight: Thorveld and 5 Pirates. The party wins. Pirate 3 flees. 2 Pirates surrender.",
        "– 2 Pirates die.",
    ]
    prisoner, runaway = named(d20, "Pirate 2"), named(d20, "Pirate 3")
    assert (prisoner.in_scene, runaway.in_scene, prisoner.archived, runaway.archived) == (True, False, False, False)
    assert prisoner.vitality == prisoner.max_vitality - 3
    assert prisoner.carried.count() == named(d20, "Pirate").carried.count() > 0
    run(d20, "fight thorveld,pirate2", "end")
    assert not named(d20, "Pirate 2").archived
    run(d20, "undo", "undo", "undo")
    assert state_of(d20) == during


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["thorveld flees"], "2 Pirates win."),
        (["pirates surrender", "join pirate1"], "No side has won."),
        (["pirates se rendent"], "The party wins."),
    ],
)
def test_who_won(d20, lines, said):
    assert run(d20, "fight thorveld,2x pirate", *lines, "end").for_gm.victory == said


@pytest.mark.parametrize("later", [["new scene Road"], ["fight thorveld,capitaine", "end"]])
def test_runaways_stay_a_mob_for_a_while_and_only_the_named_and_the_captured_for_good(d20, later):
    def left():
        return {one.name: bool(one.copy_of) for one in Table(d20).cast if one.name.startswith("Pirate ")}

    run(d20, "fight thorveld,4x pirate", "pirate1 surrenders", "pirates flee", "end")
    assert left() == {"Pirate 1": False, "Pirate 2": True, "Pirate 3": True, "Pirate 4": True}
    edit_sheet(by_gm(d20), key_of(d20, "Pirate 2"), {"name": "Pirate Joe"})
    run(d20, *later)
    assert left() == {"Pirate 1": False, "Pirate Joe": False}


def test_a_lingering_copy_is_a_character_as_soon_as_it_is_named(d20):
    run(d20, "new scene Deck", "fight thorveld,2x pirate vs capitaine")
    edit_sheet(by_gm(d20), key_of(d20, "Pirate 1"), {"name": "Bill"})
    assert d20.characters.get(name="Bill").copy_of
    run(d20, "end")
    edit_sheet(by_gm(d20), key_of(d20, "Pirate 2"), {"name": "Joe"})
    run(d20, "new scene Road")
    assert d20.characters.get(name="Joe").meetings.exists()


def test_only_a_fighter_on_its_feet_gives_up(d20):
    run(d20, "fight thorveld,2x pirate", "pirate1 -99")
    for line, cause in (("pirate1 flees", "in no state"), ("capitaine surrenders", "not in the fight")):
        with refused(d20, cause):
            run(d20, line)


@pytest.mark.parametrize(
    ("language", "mob", "said"),
    [
        ("en", "Canut thug", "2 Canut thugs"),
        ("en", "Guard of the tower", "2 Guards of the tower"),
        ("en", "Wolf", "Wolf 1 and Wolf 2"),
        ("fr", "Sbire canut", "2 Sbires canuts"),
        ("fr", "Homme de main", "2 Hommes de main"),
        ("fr", "Cheval", "Cheval 1 et Cheval 2"),
    ],
)
def test_a_mob_is_counted_only_where_its_plural_is_sure(language, mob, said):
    with translation.override(language):
        assert in_words([f"{mob} 1", f"{mob} 2"]) == said


def test_a_fight_that_was_fought_is_no_longer_offered_but_can_be_named(d20, gm_client):
    def offered():
        return "Start this prepared fight" in gm_client.get(d20.get_absolute_url()).text

    for fight in prepared.prepared(d20):
        prepared.discard(by_gm(d20), fight.key)
    prepared.prepare(by_gm(d20), "Boarding", [Recruit(key_of(d20, "Thorveld")), Recruit(key_of(d20, "Pirate"), 2)])
    assert offered()
    run(d20, "fight boarding", "end")
    assert not offered()
    run(d20, "fight boarding", "undo", "undo", "undo")
    assert offered()


def test_editing_a_mobs_sheet_does_not_hold_up_the_undo_of_the_end(d20):
    end = run(d20, "enter pirate", "fight thorveld,2x pirate", "end")
    assert not named(d20, "Pirate").in_scene
    edit_sheet(by_gm(d20), key_of(d20, "Pirate"), {"max_vitality": 30, "gm_notes": "Tougher next time"})
    undo(by_gm(d20), end.key)
    pirate = named(d20, "Pirate")
    assert (pirate.in_scene, pirate.max_vitality, pirate.gm_notes) == (True, 30, "Tougher next time")
    assert key_of(d20, "Pirate 2") in Table(d20).fighter_keys
    redo(by_gm(d20), end.key)
    assert (named(d20, "Pirate").in_scene, named(d20, "Pirate").max_vitality) == (False, 30)


def test_the_comings_and_goings_of_a_mobs_sheet_are_still_undone_in_order(d20):
    flip(by_gm(d20), [key_of(d20, "Pirate")], "in_scene", False)
    before, end, after = (
        run(d20, *lines) for lines in (["enter pirate"], ["fight thorveld,2x pirate", "end"], ["enter pirate"])
    )
    assert blockers_of(end) == [after]
    assert blockers_of(before) == [after, end]


def test_a_later_mob_is_numbered_after_the_one_that_left_survivors(d20):
    def names():
        return sorted(one.name for one in Table(d20).in_view if one.copy_of)

    run(d20, "fight thorveld,4x pirate", "end", "fight thorveld,4x pirate")
    assert names() == ["Pirate 1", "Pirate 2", "Pirate 3", "Pirate 4"]
    run(d20, "pirate1,pirate3 flee", "pirates -99", "end", "fight thorveld,2x pirate")
    assert names() == ["Pirate 5", "Pirate 6"]
