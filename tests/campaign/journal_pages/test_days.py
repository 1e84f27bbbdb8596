"""What a journal that is read over days needs: search, folds, times and who made an edit."""

from datetime import UTC, datetime

import pytest
from selectolax.lexbor import LexborHTMLParser

from campaign.journal.notes import write_note
from campaign.journal.undo import undo
from campaign.models import Entry
from campaign.sheets.services import edit_sheet
from rolls.cast.services import flip
from tests.campaign.forms import filled_in
from tests.campaign.journal_pages.test_journal import climb, keys_in, url
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of
from tests.seated import Phone
from tests.tables import by_gm


@pytest.mark.both_databases
def test_search_finds_what_an_entry_shows_in_either_language(gm_client, d10):
    def found(words):
        return keys_in(gm_client.get(url("journal", d10), {"q": words}))

    failed, spell = run(d10, "bob dex+ath = 2 2 2 2 2 2"), run(d10, "maelle magic = 9 9 9")
    note, secret = write_note(by_gm(d10), "The red\ndoor is shut"), write_note(by_gm(d10, secret=True), "Door, red")
    assert found("magie") == found("MAGIC") == found("maelle réussite") == [spell.key]
    assert found("échec") == found("failure") == found("bob dextér") == [failed.key]
    assert found("red door") == found('"red door') == [secret.key, note.key]
    assert found('"red door"') == found("« red door »") == found("“red door” shut") == [note.key]
    assert found("secret") == [secret.key]
    undoing = undo(by_gm(d10), failed.key)
    assert found("annulé bob") == [undoing.key]
    phone = Phone(d10, "Bob")
    assert [keys_in(phone.get("seat_journal", q=words)) for words in ("magie", "door", "secret")] == [
        [spell.key],
        [note.key],
        [],
    ]


@pytest.mark.both_databases
def test_a_search_goes_through_the_journal_page_by_page(gm_client, empty_d10):
    keys, read = [write_note(by_gm(empty_d10), f"Note {number}").key for number in range(40)], []
    address = url("journal", empty_d10) + "?q=note"
    write_note(by_gm(empty_d10), "Rain")
    while address:
        answer = gm_client.get(address, headers={"HX-Request": "true"})
        read.append(keys_in(answer))
        address = answer.context["older"]
    assert read == [keys[:24:-1], keys[24:9:-1], keys[9::-1]]
    assert keys[35] in gm_client.get(url("journal", empty_d10), {"q": "note", "at": keys[20]}).context["newer"]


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
    assert "14 changes to sheets" in gm_client.get(url("journal", d10)).text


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
