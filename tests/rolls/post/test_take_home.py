from base64 import b64decode
from unittest.mock import patch

import pytest
from django.urls import reverse

from campaign import limits
from campaign.codex import services as codex
from campaign.journal.undo import undo
from campaign.pictures.store import content_of
from rolls.clues.services import give
from rolls.post.services import narrate
from tests.pictures import picture_in
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of
from tests.rolls.post.reading import found, texts
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone, amend
from tests.tables import by_gm, named


@pytest.mark.both_databases
def test_it_holds_what_the_player_may_read_and_needs_no_server(forum, gm_client):
    gm, bob, key, picture = by_gm(forum), Phone(forum, "Bob"), key_of(forum, "Bob"), picture_in(forum)
    scene = prepare_scene(forum, "Cellar", "Sbire", players_text="Damp %%hush%%", gm_text="hush")
    run(forum, "scene cellar", "bob dex = 8 8 8 8", "!note hush", "tell jeanne hush")
    give(gm, prepare_clue(forum, scene, "A letter", picture_id=picture.pk).key, [key])
    prepare_clue(forum, scene, "hush")
    codex.add_page(gm, "hush")
    page = codex.add_page(gm, "Weavers", text="They serve [[hush|someone]].")
    codex.give(gm, page.key, [key])
    narrate(gm, 'Ask the [[Weavers]]: href="/x" <img src="/y">')
    undo(gm, narrate(gm, "hush").key)
    amend(named(forum, "Bob"), gm_notes="hush")
    amend(bob.seat, notes="My own diary")
    bob.post("seat_jot", f"page-{page.key}", text="My own doubt")
    bob.post("seat_party_page", text="Our loot")

    file = bob.get("seat_take_home")
    assert file["Content-Disposition"].startswith("attachment")
    for words in ("Dexterity", "They serve someone.", "Damp", "A letter", "My own diary", "My own doubt", "Our loot"):
        assert words in file.text
    for secret in ("hush", "Vesper", bob.seat.key, bob.seat.secret):
        assert secret not in file.text
    assert texts(file)[-1] == 'Ask the Weavers: href="/x" <img src="/y">'
    assert found(file, "[data-kind=roll] .die")
    assert not found(file, "script, link, form")
    assert all(link.attrs["href"][0] == "#" and found(file, link.attrs["href"]) for link in found(file, "[href]"))
    assert [b64decode(each.attrs["src"].partition(",")[2]) for each in found(file, "[src]")] == [content_of(picture)]
    assert "My own" not in gm_client.get(reverse("seat_take_home", args=[bob.seat.preview_key])).text
    with patch.object(limits, "PICTURES_TAKEN_HOME_MB", 0):
        assert "the file is full" in bob.get("seat_take_home").text


def test_a_long_story_keeps_its_older_words_and_says_that_it_is_abridged(d10):
    run(d10, "note First", "bob dex", "note Second", "bob dex", "bob dex")
    with patch.object(limits, "ENTRIES_TAKEN_HOME", 2):
        file = Phone(d10, "Bob").get("seat_take_home")
    assert [each.attrs["data-kind"] for each in found(file, "[data-post]")] == ["note", "note", "roll", "roll"]
    assert "abridged" in file.text
