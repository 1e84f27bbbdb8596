"""A scene's title for the players stands wherever they would have read the GM's."""

import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign.codex.drawing import draw
from campaign.codex.links import resolve
from campaign.codex.services import add_page
from campaign.codex.viewers import Viewer
from campaign.journal.revisions import Revision
from rolls.evening import recap
from rolls.house_rules.services import change_settings
from rolls.post.services import narrate
from rolls.scenes import stage
from rolls.scenes.services import edit_scene
from tests.campaign.search.truth import assert_the_index_is_true
from tests.rolls.commands.box import run
from tests.rolls.outbox.stand_ins import newest_on_discord
from tests.rolls.vault.vaults import bring, exported
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone
from tests.tables import by_gm

TITLE = "04 Markus unmasked"


def read(text, viewer, **how):
    return LexborHTMLParser(draw(text, viewer, **how)).text().strip()


@pytest.fixture
def cellar(d10):
    return prepare_scene(d10, TITLE, "Mère Cottivet", players_title="The cellar", players_text="See [[Diary]].")


def test_no_seat_ever_receives_the_gms_title(d10):
    diary = add_page(by_gm(d10), "Diary", text=f"Go to [[{TITLE}]], [{TITLE}](<{TITLE}.md>). ![[{TITLE}]]")
    scene = prepare_scene(d10, TITLE, "Mère Cottivet", players_text="See [[Diary]].")
    edit_scene(by_gm(d10), scene.key, Revision({"players_title": "The cellar"}))
    assert_the_index_is_true()
    prepare_clue(d10, scene, "Two cups", "perception investigation")
    bob, tv = Phone(d10, "Bob"), Phone(d10)
    for line in ("page diary > all", "scene 04", "search", "clue two cups > all"):
        run(d10, line)
    change_settings(by_gm(d10), {"pace": "post"})
    narrate(by_gm(d10), f"You leave [[{TITLE}]].")

    for title in (TITLE, "05 Markus flees"):
        edit_scene(by_gm(d10), scene.key, Revision({"title": title}))
        pages = [bob.get(route) for route in ("seat_journal", "seat_take_home")]
        pages += [bob.client.get(bob.url("seat_look_up", ref)) for ref in (f"scene-{scene.key}", f"page-{diary.key}")]
        pages += [bob.get("seat_search", q=words) for words in ("cellar", "diary")]
        texts = [bob.everything(), tv.everything(), newest_on_discord(d10), recap.draft(d10), *(p.text for p in pages)]
        assert [("cellar" in text, "Markus" in text) for text in texts] == [(True, False)] * len(texts)
        assert scene.key not in bob.get("seat_search", q="markus").text
    assert {each.place for each in d10.characters.get(name="Mère Cottivet").meetings.all()} == {"The cellar"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"[[Scenes/{TITLE}|{TITLE}]]", "The cellar"),
        (f"[[{TITLE.upper()}#Red silk]]", "The cellar › Red silk"),
        (f"[[{TITLE}|down there]]", "down there"),
        (f"| Where |\n|-|\n| [[{TITLE}]] |", "Where\n\n\n\n\nThe cellar"),
        (f"![[{TITLE}]]", ""),
    ],
)
def test_a_link_reads_as_the_players_title_even_before_the_scene_is_played(d10, cellar, text, words):
    assert read(text, Viewer(d10)) == words


def test_a_player_cannot_try_out_the_gms_title_in_a_link(d10, cellar):
    stage.play(by_gm(d10), cellar.key)
    bob = Viewer.at(Phone(d10, "Bob").seat)
    assert ["href" in draw(f"[[{name}]]", bob, by_player=True) for name in (TITLE, "The cellar")] == [False, True]


def test_namesakes_keep_their_links(d10, cellar):
    other = prepare_scene(d10, "The cellar", players_title="Downstairs")
    prepare_clue(d10, other, TITLE)
    found = resolve(Viewer.gm(d10), [TITLE, "The cellar"])
    assert (found[TITLE].key, found["The cellar"].key) == (cellar.key, other.key)
    add_page(by_gm(d10), "The cellar")
    assert read("[[The cellar]]", Viewer(d10)) == "The cellar"


def test_the_gm_is_shown_it_wherever_a_scene_is_played_from(d10, cellar, gm, client):
    client.force_login(gm)
    for route, *more in (("choose_scene",), ("look_up", f"scene-{cellar.key}")):
        assert "The players read “The cellar”" in client.get(reverse(route, args=[d10.key, *more])).text


def test_a_note_carries_it_both_ways_and_never_erases_it(empty_d10):
    path = f"Scenes/{TITLE}.md"
    bring(empty_d10, {path: "---\nplayers-title: The cellar\n---\nDark."})
    vault = exported(empty_d10)
    assert b'players-title: "The cellar"\n' in vault[path]
    assert bring(empty_d10, {path: vault[path]}) == {path: "same"}
    bring(empty_d10, {path: "Darker."})
    assert list(empty_d10.scenes.values_list("players_title", "gm_text")) == [("The cellar", "Darker.")]
