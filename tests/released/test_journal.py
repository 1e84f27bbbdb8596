"""Old entries read as they did in the release, to the GM and to the seats."""

import pytest

from tests.released.archive import SEEN
from tests.released.games import assert_same_state, command, opened_from
from tests.released.pages import Visitor, buttons, text_of


@opened_from("database d10", "database d20", "file d10", "file d20", "backup d20")
def test_every_entry_reads_as_it_did(game):
    for name, language in [("gm", "en"), ("gm", "fr"), (game.hero, "en"), (game.hero, "fr")]:
        assert game.reader(name, language).reading() == game.seen["journal"][name][language]
    assert_same_state(game.gm.state(), game.seen["state"])


@opened_from("database d10")
def test_what_was_told_to_one_seat_stays_with_it(game):
    for name in (game.mage, "Shared screen"):
        assert game.reader(name, "fr").reading() == game.seen["journal"][name]["fr"]
    for name, table in game.seen["tables"].items():
        assert game.reader(name).table() == table


@opened_from("database d10", "file d20")
def test_searches_and_filters_find_what_they_found(game):
    for name, found in game.seen["found"].items():
        reader = game.reader(name)
        for words, entries in found["q"].items():
            assert reader.reading(q=words) == entries, words
        for field in ("kind", "character"):
            choices = reader.choices(field)
            for label, entries in found[field].items():
                assert reader.reading(**{field: choices[label]}) == entries, label


@opened_from("database d20")
def test_a_chapter_is_read_and_copied(game):
    link = next(each for each in game.gm.open("journal/").css("a[href*='chapter=']") if each.text() == "Secrets")
    chapter = link.attributes["href"].partition("chapter=")[2]
    whole = game.seen["journal"]["gm"]["en"]
    first, following = (whole.index([name, None, None]) for name in ("Secrets", "Sheets"))
    assert game.gm.reading(chapter=chapter) == whole[following + 1 : first + 1]
    for secrets in ("", "on"):
        text = game.gm.open("journal/copy/", chapter=chapter, secrets=secrets).css_first("textarea").text()
        assert "for all" in text
        assert ("traitor" in text) == bool(secrets)


@opened_from("database d10")
def test_an_old_secret_is_revealed(game):
    entry = next(game.gm.entries(q="never told"))
    dialog = game.gm.open(buttons(entry, "Reveal")[0].attributes["hx-get"])
    game.gm.press(buttons(dialog, game.hero)[0])
    assert "never told" in game.reader(game.hero).latest()
    assert not game.reader(game.mage).reading(q="never told")


@pytest.mark.both_databases
def test_todays_export_of_old_and_new_entries_imports(game, tmp_path):
    game.gm.type(f"{game.mage} magic")
    command("export_campaign", f"Frozen {game.system}", tmp_path / "again.json")
    again = game.imported(tmp_path / "again.json")
    for name in ("gm", game.hero):
        new, *old = again.reader(name).reading()
        assert new[0] == text_of(game.reader(name).newest())
        assert old == game.seen["journal"][name]["en"]
    assert_same_state(again.gm.state(), game.seen["state"])


@pytest.mark.both_databases
def test_a_campaign_with_forbidden_states_opens(released_database):
    gm = Visitor(SEEN["forbidden"]["screen"], SEEN["login"])
    assert [row["Name"] for row in gm.sheets()] == ["Alice", "Bob", "Bob", "Carl"]
    assert len(gm.reading()) == 16
    for page in ("", "sheets/", "traits/", "gear/", "settings/", "invite/"):
        assert "Forbidden states" in gm.fetch(page).text
    for name, key in SEEN["forbidden"]["keys"]:
        for page in (f"sheets/{key}/", f"sheets/{key}/edit/", f"panel/?who={key}"):
            assert name in gm.fetch(page).text
