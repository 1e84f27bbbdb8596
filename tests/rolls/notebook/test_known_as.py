"""A sheet is one person, and players keep the name that they last saw until they see that person again."""

import pytest

from campaign.codex.drawing import draw
from campaign.codex.services import add_page
from campaign.codex.viewers import Viewer
from campaign.sheets.services import duplicate_sheet, edit_sheet
from rolls.evening import recap
from tests.campaign.search.truth import assert_the_index_is_true
from tests.pictures import picture_in
from tests.random_play.secrecy import MASKED_CSRF_TOKEN
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.commands.box import run
from tests.rolls.notebook.test_notebook import listed
from tests.scenes import prepare_scene
from tests.seated import Phone, amend
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases


@pytest.fixture
def vesper(d10):
    """The party has met her, and she has left."""
    key = named(d10, "Vesper").key
    amend(named(d10, "Vesper"), picture=picture_in(d10))
    edit_sheet(by_gm(d10), key, {"description": "Smells of zinc and [[Weavers]]", "shows_description": True})
    prepare_scene(d10, "Cellar", "Vesper")
    prepare_scene(d10, "Street")
    run(d10, "scene cellar", "vesper show", "vesper dex+ath", "scene street")
    return named(d10, "Vesper")


def rename(character, name):
    edit_sheet(by_gm(character.campaign), character.key, {"name": name})


def test_what_a_seat_receives_does_not_depend_on_the_new_name(d10, vesper):
    bob, ref = Phone(d10, "Bob"), f"character-{vesper.key}"
    bob.post("seat_jot", ref, text="She owes me")
    bob.post("seat_party_page", text="[[Vesper]], [[Odile]] or [[Roe]]?")
    rename(vesper, "Odile")
    page = add_page(by_gm(d10), "Weavers", text="Ask [[Vesper]], or [[Odile|the singer]].")
    run(d10, "page weavers > all")

    def received():
        assert_the_index_is_true()
        pages = [bob.get(), bob.get("seat_journal"), bob.get("seat_take_home")]
        pages += [bob.client.get(bob.url("seat_look_up", each)) for each in (ref, f"page-{page.key}")]
        pages += [bob.get("seat_search", q=words) for words in ("vesper", "odile", "roe", "smells")]
        return [MASKED_CSRF_TOKEN.sub("", each.text) for each in pages]

    as_odile = received()
    rename(vesper, "Roe")
    assert received() == as_odile
    _, journal, taken_home, card, weavers, *searches = as_odile
    assert "She owes me" in listed(bob.get(), "data-met")["Vesper"]
    assert all("She owes me" in text for text in (taken_home, card))
    assert all("Vesper" in text and "Odile" not in text for text in (journal, card, weavers, recap.draft(d10)))
    assert [vesper.key in text for text in searches] == [True, False, False, False]
    assert not any("zinc" in text or vesper.picture.key in text for text in as_odile)
    assert "data-backlinks" not in weavers
    assert bob.client.get(vesper.picture.url).status_code == 404


def test_a_link_that_awaited_the_new_name_reads_as_it_did(d10, vesper):
    bob = Phone(d10, "Bob")
    page = add_page(by_gm(d10), "Rumour", text="[[Odile]] is [[Odile|the poisoner]].")
    run(d10, "page rumour > all")

    def read():
        return MASKED_CSRF_TOKEN.sub("", bob.client.get(bob.url("seat_look_up", f"page-{page.key}")).text)

    before = read()
    rename(vesper, "Odile")
    assert read() == before
    assert "Odile is the poisoner." in before
    assert "Rumour" not in bob.client.get(bob.url("seat_look_up", f"character-{vesper.key}")).text


def test_a_link_to_a_namesake_does_not_lead_to_her(d10, vesper):
    add_page(by_gm(d10), "The Poisoner")
    rename(vesper, "The Poisoner")
    assert draw("Find [[The Poisoner]]", Viewer.at(Phone(d10, "Bob").seat)).strip() == "<p>Find The Poisoner</p>"


def test_the_name_is_kept_until_she_is_seen_or_gets_it_back(d10, vesper):
    bob = Phone(d10, "Bob")
    add_page(by_gm(d10), "Weavers", text="Ask [[Vesper]].")

    def seen():
        assert_the_index_is_true()
        return *listed(bob.get(), "data-met"), bob.client.get(vesper.picture.url).status_code

    rename(vesper, "Odile")
    run(d10, "join odile")
    assert seen() == ("Odile", 200)
    assert d10.pages.get().text == "Ask [[Odile|Vesper]]."
    run(d10, "undo")
    assert seen() == ("Vesper", 404)
    rename(vesper, "Vesper")
    assert seen() == ("Vesper", 200)


def test_the_name_travels_in_the_file_but_not_to_a_duplicate(d10, gm, vesper):
    rename(vesper, "Odile")
    assert duplicate_sheet(by_gm(d10), vesper.key).known_as == ""
    assert named(round_trip(d10, gm), "Odile").known_as == "Vesper"


def test_the_sheet_tells_the_gm_which_name_the_players_know(vesper, gm_client):
    assert "The players read" not in gm_client.get(vesper.get_absolute_url()).text
    rename(vesper, "Odile")
    assert "The players read “Vesper”" in gm_client.get(vesper.get_absolute_url()).text
