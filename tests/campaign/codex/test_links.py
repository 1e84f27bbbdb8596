"""Where links lead, for whom, and after a rename."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from campaign.codex import services
from campaign.codex.drawing import draw
from campaign.codex.links import backlinks, by_title, links_from, resolve
from campaign.codex.viewers import Viewer
from campaign.journal.revisions import Revision
from campaign.journal.undo import undo
from campaign.sheets.services import create_sheet
from campaign.text.links import as_labels
from campaign.text.markdown import as_told, plain
from rolls.clues.services import save_clue
from rolls.scenes.services import edit_scene
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases


def leads(campaign, target):
    found = resolve(Viewer.gm(campaign), [target]).get(target)
    return found and f"{found.sort} {found.title}"


def undo_last(campaign):
    undo(by_gm(campaign), campaign.entries.filter(undoable=True, undone_by=None).latest("pk").key)


def test_a_link_finds_by_title_alias_or_path_whatever_the_case(d10):
    gm = by_gm(d10)
    services.add_page(gm, "Quai Saint-Éloi", aliases="Le quai\nLes docks")
    services.add_page(gm, "Room #3")
    services.add_page(gm, "Inn", origin="North/Inn.md", text="north")
    southern = services.add_page(gm, "Inn", origin="South/Inn.md")
    prepare_clue(d10, prepare_scene(d10, "Cellar"), "Red silk")
    for target, expected in {
        "quai saint-eloi": "page Quai Saint-Éloi",
        "Lieux/LES DOCKS#Marée": "page Quai Saint-Éloi",
        "../Le quai.md": "page Quai Saint-Éloi",
        "Room #3": "page Room #3",
        "Room": None,
        "maelle": "character Maëlle",
        "Cellar#Stairs": "scene Cellar",
        "Cellar#red silk": "clue Red silk",
        "Red silk": "clue Red silk",
        "#Heading": None,
    }.items():
        assert leads(d10, target) == expected, target
    assert resolve(Viewer.gm(d10), ["South/Inn"])["South/Inn"].key == southern.key


def test_links_follow_a_rename_keep_their_words_and_come_back_with_undo(d10):
    gm, scene = by_gm(d10), prepare_scene(d10, "Cellar")
    clue, guild = prepare_clue(d10, scene, "Red silk"), services.add_page(gm, "Weavers")
    text = "[[weavers]], [them](Weavers.md), `[[Weavers]]`, [[Cellar#Red silk]]\n\n| a |\n|-|\n| [[Weavers#Debts]] |"
    page = services.add_page(gm, "Notes", text=text)
    before = links_from(d10, "page", [page.key])[page.key]
    words = LexborHTMLParser(draw(text, Viewer.gm(d10))).text()
    services.save_page(gm, Revision({"title": "Nephandi"}), guild.key)
    edit_scene(gm, scene.key, Revision({"title": "Crypt"}))
    save_clue(gm, Revision({"title": "Blue silk"}), clue.key)
    page.refresh_from_db()
    assert [each.key for each in links_from(d10, "page", [page.key])[page.key]] == [each.key for each in before]
    drawn = LexborHTMLParser(draw(page.text, Viewer.gm(d10)))
    assert (drawn.text(), len(drawn.css("a[data-tab]")), drawn.css(".missing")) == (words, 4, [])
    for _ in range(3):
        undo_last(d10)
    page.refresh_from_db()
    assert (page.text, links_from(d10, "page", [page.key])[page.key]) == (text, before)


def test_a_link_to_nothing_is_an_offer_until_something_has_that_name(d10):
    gm, viewer = by_gm(d10), Viewer.gm(d10)
    services.add_page(gm, "Notes", text="[[Odile]]")
    assert "pages/new/?title=Odile" in draw("[[Odile]]", viewer)
    odile = create_sheet(gm, {"name": "Odile", "is_player": False})
    assert f'data-tab="character-{odile.key}"' in draw("[[Odile]]", viewer)
    assert [each.title for each in by_title(d10, backlinks(viewer, "character", odile.key))] == ["Notes"]
    undo_last(d10)
    assert leads(d10, "Odile") is None


def test_a_player_follows_only_what_they_know(d10):
    gm, bob = by_gm(d10), Viewer.at(Phone(d10, "Bob").seat)
    guild = services.add_page(gm, "Weavers")
    sources = {"Open": "[[Weavers]]", "Cut": "%%[[Weavers]]%%", "Ungiven": "[[Weavers]]"}
    pages = {title: services.add_page(gm, title, text=text) for title, text in sources.items()}
    assert draw("[[Weavers|They]] %%lie%%", bob) == "<p>They</p>\n"
    for page in (guild, pages["Open"], pages["Cut"]):
        services.give(gm, page.key, [named(d10, "Bob").key])
    assert guild.key in draw("[[Weavers|They]]", bob)
    assert [each.title for each in by_title(d10, backlinks(bob, "page", guild.key))] == ["Open"]
    for_gm = by_title(d10, backlinks(Viewer.gm(d10), "page", guild.key))
    assert [each.title for each in for_gm] == ["Cut", "Open", "Ungiven"]


def test_an_embedded_note_does_not_name_what_a_player_was_not_given(d10):
    gm, bob = by_gm(d10), Viewer.at(Phone(d10, "Bob").seat)
    traitor, text = services.add_page(gm, "The traitor Vesper"), "Founded in 1831. ![[The traitor Vesper]]"
    for told in (draw(text, bob), plain(text), as_told(text), as_labels(text, with_targets=False)):
        assert "1831" in told
        assert "traitor" not in told
    assert ">The traitor Vesper</a>" in draw(text, Viewer.gm(d10))
    assert ">Nowhere</a>" in draw("![[Nowhere]]", Viewer.gm(d10))
    services.give(gm, traitor.key, [named(d10, "Bob").key])
    assert ">The traitor Vesper</a>" in draw(text, bob)


def test_a_typo_in_a_long_page_stores_a_few_bytes_and_is_undone(d10):
    gm, text = by_gm(d10), "".join(f"Line {number} of a long tale.\n" for number in range(1500))
    page = services.add_page(gm, "Tale", text=text)
    services.save_page(gm, Revision({"text": text.replace("Line 2 ", "Lime 2 ").replace("1498", "")}), page.key)
    stored = [change for entry in d10.entries.all() for change in entry.changes.values_list("before", "after")]
    assert len(str(stored)) < 600
    undo_last(d10)
    page.refresh_from_db()
    assert page.text == text


def test_a_link_may_name_a_heading_that_has_brackets(d10):
    services.add_page(by_gm(d10), "City")
    drawn = draw("[[City#Docks [Tier III]|below]], [[City#Docks [old]]] and [[[City]]]", Viewer.gm(d10))
    assert [link.text() for link in LexborHTMLParser(drawn).css("a")] == ["below", "City › Docks [old]", "City"]
    assert as_labels("[[Lund#Plan [B]|a man]]", with_targets=False) == "a man"
