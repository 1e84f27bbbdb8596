"""An undone entry comes back as it was, or says why it cannot."""

from dataclasses import replace

import pytest
from django.urls import reverse

from campaign.journal import corrections
from campaign.journal.redo import redo
from campaign.journal.reveals import reveal
from campaign.journal.undo import undo
from campaign.models import Picture
from campaign.sheets.services import create_sheet, edit_sheet
from rolls.models import Request
from rolls.reference.tally import tally
from rolls.scenes import stage
from rolls.scenes.services import delete_scene
from tests.pictures import picture_in
from tests.random_play.run import undo_with_what_is_offered
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of, refused, state_of
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone
from tests.tables import by_gm, named


def test_redo_brings_back_the_same_dice_in_the_order_of_the_undos(d10):
    tv = Phone(d10)
    run(d10, "fight bob,2x sbire", "bob > sbire1", "sbire2 -1d6", "bob is dazed")
    played, page, counted = state_of(d10), tv.get("seat_journal").text, tally(d10, is_gm=False)
    run(d10, "undo", "undo", "undo", "undo")
    assert tally(d10, is_gm=False) == {}
    run(d10, "redo", "rétablir", "redo", "redo")
    assert state_of(d10) == played
    assert tv.get("seat_journal").text.count("data-entry") == page.count("data-entry")
    assert "taken back" not in tv.get("seat_journal").text
    assert tally(d10, is_gm=False) == tally(d10, is_gm=True) == counted
    with refused(d10, "nothing to restore"):
        run(d10, "redo")


def test_what_was_undone_together_comes_back_together(d10):
    first, _second = run(d10, "bob -3"), run(d10, "bob -2")
    wounded = named(d10, "Bob").vitality
    undo_with_what_is_offered(by_gm(d10), first.key)
    assert run(d10, "redo").for_gm.along == 1
    assert named(d10, "Bob").vitality == wounded


def test_the_button_asks_before_it_brings_back_an_earlier_entry(d10, gm_client):
    first, second = run(d10, "bob -3"), run(d10, "bob -2")
    undo_with_what_is_offered(by_gm(d10), first.key)
    address, before = reverse("redo", args=[d10.key, second.key]), state_of(d10)
    question = gm_client.post(address).text
    assert all(words in question for words in ("3 damage", "Restore all 2", address, f'value="{first.key}"'))
    assert state_of(d10) == before
    gm_client.post(address, {"along_with": first.key})
    assert not d10.entries.exclude(undone_by=None)


def test_it_names_the_entry_that_is_in_the_way(d10):
    first, second = run(d10, "bob -3"), run(d10, "bob -2")
    run(d10, "undo", "undo")
    with refused(d10, "Restore that first: Bob . 3 damage"):
        redo(by_gm(d10), second.key)
    run(d10, "bob -1")
    with refused(d10, "Undo that first: Bob . 1 damage"):
        redo(by_gm(d10), first.key)


def test_two_futures_never_both_stand(d10):
    for title in ("Hall", "Cellar", "Attic"):
        prepare_scene(d10, title, *d10.characters.filter(is_player=False, in_scene=True).values_list("name", flat=True))
    # The party has then met everyone, so the two other scenes write no row in common.
    run(d10, "scene hall")
    stage.end(by_gm(d10), d10.scenes.get(title="Hall").key)
    for one, other, cause in (
        ("bob -3", "bob -2", "not as it was"),
        ("scene cellar", "scene attic", "break a rule"),
        ("fight bob,sbire", "fight idriss,sbire", "not as it was"),
    ):
        first, _, second, _ = (run(d10, line) for line in (one, "undo", other, "undo"))
        redo(by_gm(d10), first.key)
        with refused(d10, cause):
            redo(by_gm(d10), second.key)


def test_a_deletion_does_not_take_what_was_added_since(d10):
    scene = prepare_scene(d10, "Cellar")
    delete_scene(by_gm(d10), scene.key)
    deletion = d10.entries.latest("pk")
    undo(by_gm(d10), deletion.key)
    prepare_clue(d10, scene, "A key")
    with refused(d10, "no longer fits"):
        redo(by_gm(d10), deletion.key)


def test_it_is_refused_once_its_picture_is_gone(d10):
    prepare_scene(d10, "Cellar", picture_id=picture_in(d10).pk)
    run(d10, "undo")
    Picture.objects.all().delete()
    with refused(d10, "is gone"):
        run(d10, "redo")


def test_secrets_stay_secret(d10):
    secret = run(d10, "!bob dex")
    told = reveal(by_gm(d10), secret.key)
    run(d10, "undo")
    with refused(d10, "cannot be done in secret"):
        redo(replace(by_gm(d10), secret=True), told.key)
    run(d10, "undo")
    with refused(d10, "Restore that first"):
        redo(by_gm(d10), told.key)
    before = Phone(d10).everything()
    run(d10, "redo")
    assert Phone(d10).everything() == before


def test_a_correction_comes_back(d10):
    note = run(d10, "note It rians")
    corrections.correct(by_gm(d10), note.key, "It rains")
    run(d10, "undo", "redo")
    note.refresh_from_db()
    assert (note.for_players.text, note.for_players.corrected) == ("It rains", 1)


@pytest.mark.parametrize("route", ["roll_request", "answer_request"])
def test_an_undo_brings_back_the_request_and_a_redo_ends_it_again(d10, gm_client, route):
    Phone(d10, "Bob").post("seat_ask", trait_0="wits")
    asked = Request.objects.get()
    gm_client.post(reverse(route, args=[d10.key, asked.key]), {"granted": "on"})
    ended = Request.objects.values("status", "players").get()
    run(d10, "undo")
    assert Request.objects.values_list("status", "players").get() == ("asked", key_of(d10, "Bob"))
    run(d10, "redo")
    assert Request.objects.values("status", "players").get() == ended != {"status": "asked", "players": asked.players}


def test_an_undo_brings_back_the_wish_to_parry_but_never_twice(d20):
    run(d20, "fight thorveld,pirate")
    phone = Phone(d20, "Thorveld")
    for asks_again in (False, True):
        phone.post("seat_ask", mode="parry")
        run(d20, "pirate > thorveld parry overrule = 20 20")
        assert not Request.objects.filter(status="asked")
        if asks_again:
            Request.objects.create(**Request.objects.values("campaign_id", "character_id", "kind", "plan").last())
        run(d20, "undo")
        assert [each.kind for each in Request.objects.filter(status="asked")] == ["parry"]


def test_long_texts_come_back_whole(d10):
    first, second = "It rains on the quay.\n" * 90, "It snows on the quay.\n" * 45 + "It rains on the quay.\n" * 60
    key = create_sheet(by_gm(d10), {"name": "Roche", "gm_notes": first}).key
    edit_sheet(by_gm(d10), key, {"gm_notes": second})
    run(d10, "undo", "undo", "redo")
    assert named(d10, "Roche").gm_notes == first
    run(d10, "redo")
    assert named(d10, "Roche").gm_notes == second
