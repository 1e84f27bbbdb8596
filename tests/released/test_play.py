"""The game goes on from where each release left it."""

import pytest
from django.urls import reverse

from campaign.models import Character, Knowledge, Line, Seat
from campaign.sheets.services import edit_sheet
from campaign.stored import from_json
from rolls.checks import repeats
from rolls.models import Pin, Task
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.rules.checks import Roll
from rolls.rules.plans import Side
from tests.released.archive import SECOND
from tests.released.games import assert_same_table, faces_of, of_release, opened_from, sides_of, table_of
from tests.tables import by_gm, named

# A 5 on the damage die: Bob's knife takes 1 off and a Sbire's jacket another; Thorveld's dagger meets no armour.
LEFT_AFTER_A_FIVE = {"d10": 10 - 3, "d20": 8 - 5}


@opened_from("database d10", "database d20", "file d10", "backup d20")
def test_the_running_fight_goes_on_and_a_prepared_one_starts(game):
    gm, hero = game.gm, game.phone(game.hero)
    first, second, lurker = (f"{game.foe} {mark}" for mark in "12A")
    if not game.is_imported:
        game.answer("answer_request", "Strike now")

    gm.type(f"{game.hero} > '{first}' = {game.hit} 5")
    assert game.vitality(first) == LEFT_AFTER_A_FIVE[game.system]
    assert not game.newest().for_gm.overruled
    gm.type("undo")
    assert_same_table(gm, game.seen["state"]["table"])

    gm.type(f"{game.hero} > '{first}' = {game.hit} 5", f"'{lurker}' show")
    assert f"{game.foe} 3" in table_of(hero)["order"]
    turns = []
    while len(turns) < 10 and [second, "dazed"] in game.conditions():
        turns.append(table_of(gm)["acting"][0])
        gm.type("next")
    expected = {
        "d10": ["Maëlle", "Sbire 1", "Vesper", "Bob", "Maëlle", "Sbire 1"],
        "d20": ["Thorveld", "Dalyrus", "Capitaine", "Thorveld"],
    }
    assert turns == expected[game.system]
    gm.type("end")
    dealt = game.seen["state"]["table"]["vitality"][first] - LEFT_AFTER_A_FIVE[game.system]
    tally = next(row for row in game.newest().for_gm.summary if row.who.name == game.hero)
    assert (tally.dealt, tally.taken) == (dealt, 3)  # The hero's wound is from before the upgrade.

    gm.type("fight night")
    assert {game.hero, game.mage, first, second, game.boss} <= set(table_of(gm)["order"])
    assert game.boss not in table_of(hero)["order"]


@pytest.mark.both_databases
def test_rolls_that_were_handed_out_are_finished(game):
    game.roll_own_dice(game.hero, "Strike now", "5")
    assert game.vitality(f"{game.foe} 1") == LEFT_AFTER_A_FIVE[game.system]
    assert sides_of(game.newest())[game.hero].score == {"d10": 3, "d20": 13}[game.system]

    game.roll_own_dice(game.mage, "All together", faces := {"d10": "9 8 4", "d20": "9"}[game.system])
    together = sides_of(game.entries(game.hero)[0])
    assert {name: faces_of(side) for name, side in together.items()} == {game.hero: game.hit, game.mage: faces}

    game.answer("roll_request", "Keep your feet")
    assert game.entries(game.mage)[0].for_players.reason == "Keep your feet"
    assert not game.waiting().keys() & {"Strike now", "All together", "Keep your feet"}


@pytest.mark.both_databases
def test_what_the_players_asked_is_answered(game):
    game.answer("roll_request", "Strike now")
    assert faces_of(sides_of(game.newest())[game.hero]) == game.hit

    game.answer("roll_request", "I climb")
    climb = sides_of(game.newest())[game.hero]
    expected = {"d10": ([4, 2], 1), "d20": ([9, 8, 2], 0)}
    assert ([term.value for term in climb.terms], climb.bought) == expected[game.system]

    game.answer("answer_request", "I douse the lamps", reason="Too far")
    told = game.entries(game.mage)[0].for_players
    assert (told.asked, told.granted, told.reason, told.text) == ("magic", False, "I douse the lamps", "Too far")

    if game.system == "d10":
        game.gm.type("next")
    game.answer("roll_request", "I guard")
    assert (game.newest().kind, len(sides := sides_of(game.newest())), game.mage in sides) == ("attack", 2, True)

    game.answer("answer_request", "I swing", granted=True)
    hit, told = (entry.for_players for entry in game.entries(game.mage)[:2])
    assert (told.who.name, told.asked, told.reason) == (game.mage, "attack", "I swing")
    assert f"{game.foe} 2" in str(hit.as_json())
    assert not game.waiting().keys() & {"I climb", "I douse the lamps", "I guard", "I swing"}


@opened_from("database d10")
def test_a_players_attack_is_rolled_and_an_ask_withdrawn(game):
    game.phone(game.hero).do(game.seat_url(game.hero, "seat_withdraw", game.waiting()["I climb"].key))
    assert "I climb" not in game.waiting()
    game.answer("roll_request", "I swing")
    assert (game.newest().kind, list(sides_of(game.newest()))) == ("attack", [game.mage])
    assert named(game.campaign, f"{game.foe} 2").key in str(game.newest().facts)


@opened_from("database d20")
def test_seats_keep_their_notes_and_invitations(game):
    phone = game.gm.seat(game.seen["invitations"][game.hero])
    assert phone.home == game.seen["seats"][game.hero]["home"]
    for name in (game.hero, game.mage):
        notes = f"Notes of {name}:\ntrust <nobody>, même l’été."
        assert Seat.objects.get(character=named(game.campaign, name)).notes == notes
        assert notes in game.phone(name).open().text()
    assert "trust" not in game.gm.fetch(phone.home).text


@opened_from("database d10", "file d20")
def test_pins_and_old_rolls_are_rolled_again(game):
    def rolled(name):
        side = sides_of(game.newest())[name]
        return side.size, side.difficulty, side.needed

    def roll_pin(name):
        side = from_json(Side, Pin.objects.get(character=named(game.campaign, name)).side)
        perform(by_gm(game.campaign), Roll((side,)))
        return rolled(name)

    def roll_again(words):
        perform(by_gm(game.campaign), repeats.plan_to_repeat(Table(game.campaign), game.entry_with(words).key))
        assert words in game.newest().for_gm.reason
        return game.newest()

    pinned, drainpipe = {"d10": ((8, 8, 1), (7, 8, 1)), "d20": ((18, -3, 1), (14, -4, 1))}[game.system]
    assert roll_pin(game.hero) == pinned
    assert roll_pin(game.mage)[1:] == (9, 2)
    roll_again("drainpipe")
    assert rolled(game.hero) == drainpipe
    assert roll_again("falling tiles").for_gm.throw.notation.lower() == "2d6-1d4+1"
    assert roll_again("never told").is_secret
    assert list(sides_of(game.newest())) == [game.mage]


@pytest.mark.both_databases
def test_every_entry_is_undone_down_to_the_first(game):
    before = dict(game.seen["before"])
    for entry in game.entries():
        if entry.undoable and entry.stands:
            game.undo(entry)
        if entry.kind == "chapter" and (state := before.pop(entry.for_gm.name, None)):
            game.assert_state_is(state)
    assert not before


@opened_from("database d20")
def test_an_old_entry_is_undone_along_with_those_that_depend_on_it(game):
    game.undo_with_what_is_offered(game.campaign.entries.filter(kind="fight", facts__did="start").latest("pk"))
    assert table_of(game.gm)["order"] == []
    assert not Character.objects.filter(campaign=game.campaign, name=f"{game.foe} 1", archived=False)


@of_release(SECOND)
@opened_from("database d10", "file d20", "backup d20")
def test_the_adventure_goes_on(game):
    gm, hero, mage = game.gm, game.phone(game.hero), game.phone(game.mage)

    def values(visitor, name):
        return {node.attributes[name] for node in visitor.open().css(f"[{name}]")}

    gm.type("end")
    assert "Docks" in hero.open().css_first("[data-scene]").text()
    assert (values(hero, "data-clue"), values(mage, "data-clue")) == (
        {"Footprints", "Letter", "Rumour"},
        {"Letter", "Rumour"},
    )
    picture = game.campaign.scenes.get(title="Docks").picture
    assert hero.fetch(reverse("picture", args=[picture.key])).headers["Content-Type"].startswith("image/")
    gm.type(f"clue ring > {game.mage}")
    assert Knowledge.objects.get(campaign=game.campaign, clue__title="Ring").knower.name == game.mage

    ritual = Task.objects.get(campaign=game.campaign, name="ritual")
    assert values(hero, "data-task") == {"ritual"}
    gm.type("continue ritual")
    assert Task.objects.get(pk=ritual.pk).rolls == ritual.rolls + 1

    before = game.vitality(game.hero)
    gm.type(f"{game.mage} magic balm > {game.hero} = {'8 8 8 8' if game.system == 'd10' else '8 8 8'} 2")
    assert game.vitality(game.hero) == before + 2

    gold = Line.objects.get(character__campaign=game.campaign, name="Gold")
    hero.do(game.seat_url(game.hero, "seat_count_line", gold.key), amount=1, takes=True)
    assert Line.objects.get(pk=gold.pk).number == 9

    gm.type("scene crypt", "fight guards")
    assert {f"{game.foe} 1", f"{game.foe} 2"} <= set(table_of(gm)["order"])


@of_release(SECOND)
@opened_from("database d10", "database d20")
def test_a_dot_is_approved_and_a_question_answered(game):
    stealth = named(game.campaign, game.hero).ratings.get(trait__key="stealth")
    game.answer("approve_dot", "", price=1)
    assert named(game.campaign, game.hero).ratings.get(pk=stealth.pk).value == stealth.value + 1
    game.answer("reply_request", "Is the door locked?", reason="It is.")
    told = game.entries(game.hero)[0].for_players
    assert (told.reason, told.text) == ("Is the door locked?", "It is.")


@opened_from("database d10", "file d20")
def test_an_old_npc_is_met_without_its_description(game):
    old = game.campaign.characters.filter(is_player=False)
    assert not old.filter(shows_description=True).exists()
    game.gm.type("end")
    edit_sheet(by_gm(game.campaign), named(game.campaign, game.boss).key, {"description": "Sold the key."})
    game.gm.type("new scene The morning after", f"{game.boss} show")
    page = game.phone(game.hero).open()
    assert page.css_first(f'[data-met="{game.boss}"]')
    assert "Sold the key." not in page.text()
