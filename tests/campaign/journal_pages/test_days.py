"""What a journal that is read over days needs: search, folds, times and who made an edit."""

from datetime import UTC, datetime

import pytest
from selectolax.lexbor import LexborHTMLParser

from campaign import journal
from campaign.journal.notes import Note, write_note
from campaign.journal.undo import undo
from campaign.journal_pages import search
from campaign.models import Entry, Knowledge
from campaign.sheets.services import edit_sheet
from rolls.cast.services import flip
from tests.campaign.forms import filled_in
from tests.campaign.journal_pages.test_journal import climb, fill, keys_in, url
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of
from tests.seated import MASKED_CSRF_TOKEN, Phone
from tests.tables import by_gm, named


@pytest.mark.both_databases
def test_search_finds_what_an_entry_shows_in_either_language(gm_client, d10):
    def found(words):
        return keys_in(gm_client.get(url("journal", d10), {"q": words}))

    failed, spell = run(d10, "bob dex+ath = 2 2 2 2 2 2"), run(d10, "maelle magic = 9 9 9")
    note, secret = write_note(by_gm(d10), "The red\ndoor is shut"), write_note(by_gm(d10, secret=True), "Door, red")
    assert found("magie") == found("MAGIC") == found("maelle succès") == [spell.key]
    assert found("échec") == found("failure") == found('bob "dextérité 4"') == [failed.key]
    assert found("red door") == found('"red door') == [secret.key, note.key]
    assert found('"red door"') == found("« red door »") == found("“red door” shut") == [note.key]
    assert found("secret") == [secret.key]
    undo(by_gm(d10), failed.key)
    assert failed.key in found("annulé bob")
    phone = Phone(d10, "Bob")
    assert [keys_in(phone.get("seat_journal", q=words)) for words in ("magie", "door", "secret")] == [
        [spell.key],
        [note.key],
        [],
    ]


def test_a_first_search_reads_a_long_journal_page_by_page_and_misses_nothing(gm_client, empty_d10, monkeypatch):
    monkeypatch.setattr(search, "BATCH", 10)
    keys = fill(empty_d10, 35)

    def pages():
        address, read = url("journal", empty_d10) + '?q="note+1"', []
        while address:
            answer = gm_client.get(address, headers={"HX-Request": "true"})
            read.append(keys_in(answer))
            address = answer.context["older"]
        return read

    first, second = pages(), pages()
    assert (len(first), len(second)) == (4, 1)
    assert [key for page in first for key in page] == second[0] == [keys[1], *keys[10:20]][::-1]


def test_a_search_does_not_store_words_that_were_corrected_while_it_read(gm_client, empty_d10, monkeypatch):
    note, shown = write_note(by_gm(empty_d10), "Old words"), search.lines_of

    def overtaken(facts):
        note.keep(Note(text="New words"), Note(text="New words"))
        note.revised_by = note
        note.save()
        return shown(facts)

    with monkeypatch.context() as patch:
        patch.setattr(search, "lines_of", overtaken)
        gm_client.get(url("journal", empty_d10), {"q": "words"})
    assert keys_in(gm_client.get(url("journal", empty_d10), {"q": '"new words"'})) == [note.key]


@pytest.mark.both_databases
def test_scenes_and_clues_are_found_by_those_who_know_them(gm_client, d10):
    def titles(answer):
        return [name.text() for name in LexborHTMLParser(answer.text).css(".lore .name")]

    bob, table = Phone(d10, "Bob"), Phone(d10)
    with journal.unrecorded():
        played = d10.scenes.create(title="<Docks>", players_text="Thick zinc fog", status="played")
        for title, knower in (("Ticket", named(d10, "Bob")), ("Cups", None)):
            Knowledge.objects.create(campaign=d10, clue=d10.clues.create(title=title, text="Zinc"), knower=knower)
        before = [MASKED_CSRF_TOKEN.sub("", bob.get("seat_journal", q=q).text) for q in ("zinc", "ambush")]
        played.gm_text = "An ambush"
        played.save()
        d10.scenes.create(title="Zinc works", players_text="An ambush")
        letter = d10.clues.create(title="Letter", text="zinc")
        Knowledge.objects.create(campaign=d10, clue=letter, knower=named(d10, "Maëlle"))
    assert [MASKED_CSRF_TOKEN.sub("", bob.get("seat_journal", q=q).text) for q in ("zinc", "ambush")] == before
    assert titles(bob.get("seat_journal", q="ZINC")) == ["<Docks>", "Cups", "Ticket"]
    assert titles(table.get("seat_journal", q="zinc")) == ["<Docks>", "Cups"]
    answer = gm_client.get(url("journal", d10), {"q": "zinc"})
    assert titles(answer) == ["<Docks>", "Cups", "Letter", "Ticket", "Zinc works"]
    assert letter.get_absolute_url() in answer.text
    assert titles(gm_client.get(url("journal", d10), {"q": 'docks "an ambush"'})) == ["<Docks>"]


def test_a_long_run_of_bookkeeping_takes_one_line_and_leaves_play_in_sight(gm_client, d10):
    climbed = climb(d10)
    edit_sheet(by_gm(d10), key_of(d10, "Bob"), {"name": "Robert"})
    edit = d10.entries.get(kind="sheet")
    edits = Entry.objects.bulk_create(Entry(campaign=d10, kind="sheet", facts=edit.facts) for _ in range(80))
    screen = LexborHTMLParser(gm_client.get(d10.get_absolute_url()).text)
    newest, run_, roll = screen.css("[data-region=journal] > *")
    assert [each.attributes["data-entry"] for each in (newest, roll)] == [edits[-1].key, climbed.key]
    assert (run_.css_first("summary").text().strip(), len(run_.css("[data-entry]"))) == ("80 changes to sheets", 30)
    rest = gm_client.get(run_.css_first("a").attributes["href"])
    assert (keys_in(rest)[0], "<summary>" in rest.text) == (edits[-32].key, False)
    assert "29 changes to sheets" in gm_client.get(url("journal", d10)).text


def test_an_entry_whose_key_does_not_tell_its_time_carries_it(gm_client, empty_d10):
    note = write_note(by_gm(empty_d10), "Rain")
    assert int(note.key[-8:], 16) == int(note.created.timestamp())
    empty_d10.entries.create(kind="note", facts=note.facts, created=datetime(2025, 3, 14, 20, 30, tzinfo=UTC))
    times = LexborHTMLParser(gm_client.get(url("journal", empty_d10)).text).css("[data-entry] time")
    assert [time.attributes.get("datetime") for time in times] == ["2025-03-14T20:30:00Z", None]


def test_an_edit_says_when_the_player_made_it(gm_client, d10):
    bob, phone = key_of(d10, "Bob"), Phone(d10, "Bob")
    flip(by_gm(d10), [bob], "open_to_player", True)
    phone.post("seat_sheet", **filled_in(phone.get("seat_sheet").text) | {"name": "Robert"})
    phone.post("seat_gauge", gauge="willpower", points=-1)
    edit_sheet(by_gm(d10), bob, {"name": "Bob"})
    run(d10, "bob willpower -1")
    entries = LexborHTMLParser(gm_client.get(url("journal", d10)).text).css("[data-entry]")[:4]
    assert [(each.attributes["data-kind"], "by its player" in each.text()) for each in entries] == [
        ("gauge", False),
        ("sheet", False),
        ("gauge", True),
        ("sheet", True),
    ]
