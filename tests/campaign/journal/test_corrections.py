import re

import pytest
from django.db import transaction
from django.urls import reverse

from campaign.journal import record
from campaign.journal.as_text import lines_of
from campaign.journal.corrections import Correction, correct, fingerprint
from campaign.journal.notes import Note, open_chapter, write_note
from campaign.journal.reveals import reveal
from campaign.journal.undo import Blocked, undo
from campaign.models import Entry
from campaign.models.facts import read_facts
from rolls.checks.repeats import plan_to_repeat
from rolls.play.table import Table
from tests.campaign.journal.test_samples import SAMPLES
from tests.campaign.journal_pages.test_journal import climb, copy, keys_in
from tests.rolls.campaign_file.whole import export_campaign, import_campaign
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of
from tests.seated import Phone
from tests.tables import by_gm


def told(entry):
    facts = Entry.objects.get(pk=entry.pk).for_players
    return facts.words, bool(facts.corrected)


@pytest.mark.parametrize("start", ["note", "tell bob", "bob dex+ath #"])
def test_marked_words_are_cut_from_whatever_the_gm_types(d10, start):
    run(d10, f"{start} Your secret: Léon talked %%a weasel%% at noon")
    entry = d10.entries.latest("pk")
    assert told(entry) == ("Your secret: Léon talked at noon", False)
    assert "weasel" in entry.for_gm.words
    correct(by_gm(d10), entry.key, "Léon sang [spoiler]a weasel[/spoiler]")
    assert told(entry) == ("Léon sang", True)
    write_note(by_gm(d10), "%%a weasel%%")
    assert d10.entries.latest("pk").is_secret
    assert "weasel" not in Phone(d10, "Bob").everything()


def test_a_reason_is_added_corrected_and_put_back_for_every_reader(d10, gm_client):
    gm, phone, entry = by_gm(d10), Phone(d10, "Bob"), climb(d10)
    before = phone.everything()
    first = correct(gm, entry.key, "the gutter")
    assert keys_in(phone.get("seat_journal", q='"the gutter"')) == [entry.key]
    second = correct(gm, entry.key, "the <drainpipe>")
    received = phone.everything() + phone.get("seat_journal_stream", since=entry.key).text
    assert ("the &lt;drainpipe&gt;" in received, ">corrected<" in received, "gutter" in received) == (True, True, False)
    assert [keys_in(phone.get("seat_journal", q=word)) for word in ("gutter", "drainpipe")] == [[], [entry.key]]
    assert copy(gm_client, d10, format="text").text.endswith("“the <drainpipe>”\n(corrected)")
    assert plan_to_repeat(Table(d10), entry.key).reason == "the <drainpipe>"
    with pytest.raises(Blocked):
        undo(gm, first.key)
    undo(gm, first.key, frozenset({second.key}))
    assert phone.everything() == before
    assert Entry.objects.get(pk=entry.pk).facts == entry.facts


@pytest.mark.both_databases
def test_a_secret_is_corrected_unseen_and_its_standing_reveals_follow(d10):
    gm, bob, maelle = by_gm(d10), Phone(d10, "Bob"), Phone(d10, "Maëlle")
    secret = write_note(by_gm(gm.campaign, secret=True), "Vesper did it")
    before = bob.everything()
    hushed = correct(gm, secret.key, "Someone did it")
    withdrawn, whisper = (reveal(gm, secret.key, key_of(d10, "Maëlle")) for _ in range(2))
    undo(gm, withdrawn.key)
    assert told(whisper) == ("Someone did it", False)
    with pytest.raises(Blocked):  # She was never told the first words.
        undo(gm, hushed.key)
    maelle.news()
    again = correct(gm, whisper.key, "A tall man did it")
    assert "A tall man" in maelle.news()
    assert told(secret) == told(whisper) == ("A tall man did it", True)
    assert told(withdrawn) == ("Someone did it", False)
    undo(gm, again.key)
    assert told(whisper) == ("Someone did it", False)
    assert bob.everything() == before


def test_a_reveal_of_the_release_follows_and_so_does_an_imported_one(empty_d10, gm):
    secret = write_note(by_gm(empty_d10, secret=True), "Nroth")
    shown = reveal(by_gm(empty_d10), secret.key)
    with transaction.atomic():
        del shown.facts["secret"]
        shown.save()
        correct(by_gm(empty_d10), secret.key, "South")
        assert told(shown) == ("South", True)
        transaction.set_rollback(True)
    correct(by_gm(empty_d10), secret.key, "North")
    twin = import_campaign(gm, export_campaign(empty_d10).content)
    assert told(twin.entries.get(key=shown.key)) == ("North", True)
    correct(by_gm(twin), secret.key, "East")
    assert [told(each.entries.get(key=shown.key))[0] for each in (empty_d10, twin)] == ["North", "East"]


def test_words_that_the_players_did_not_have_never_reach_them(d10):
    gm, roll = by_gm(d10), climb(d10).for_gm
    with record(gm) as recording:
        recording.facts = roll.reworded("for the GM")
        recording.tell(roll)
    phone, entry = Phone(d10, "Bob"), recording.entry
    before = phone.everything()
    for correction in [correct(gm, entry.key, words) for words in ("", "still for the GM")][::-1]:
        assert phone.everything() == before
        undo(gm, correction.key)
    assert phone.everything() == before


def test_the_second_of_two_gms_is_shown_the_first_ones_words(empty_d10, gm_client):
    note = write_note(by_gm(empty_d10), "Rian")
    address = reverse("correct", args=[empty_d10.key, note.key])
    seen = re.search(r'name="seen" value="(\w+)', gm_client.get(address).text)[1]
    assert [gm_client.post(address, {"text": "<Rain>", "seen": seen}).status_code for _ in range(2)] == [204, 204]
    late = gm_client.post(address, {"text": "Snow", "seen": seen})
    assert (late.status_code, "&lt;Rain&gt;" in late.text, told(note)[0]) == (422, True, "<Rain>")
    gm_client.post(address, {"text": "Snow", "seen": [seen, re.search(r'name="seen" value="(\w+)', late.text)[1]]})
    assert [entry.for_gm.before for entry in empty_d10.entries.filter(kind="correction").order_by("pk")] == [
        "Rian",
        "<Rain>",
    ]


def test_a_bad_correction_is_refused(empty_d10, gm_client):
    note, chapter = write_note(by_gm(empty_d10), "Rain"), open_chapter(by_gm(empty_d10), "Lyon")
    for entry, text, cause in [(note, " ", "needs some"), (note, "x" * 10_001, "at most"), (chapter, "x", "no text")]:
        address = reverse("correct", args=[empty_d10.key, entry.key])
        answer = gm_client.post(address, {"text": text, "seen": fingerprint("Rain")})
        assert (answer.status_code, cause in answer.text) == (422, True)
    assert [entry.for_gm for entry in empty_d10.entries.exclude(pk=chapter.pk)] == [Note(text="Rain")]


def test_a_correction_shows_the_passage_that_changed():
    start = "It rains on the roofs of Lyon. " * 20
    assert Correction(corrects="key", before=start + "Nroth", after=start + "North").passages == (
        "… the roofs of Lyon. Nroth",
        "… the roofs of Lyon. North",
    )


def test_every_kind_that_can_be_corrected_shows_its_new_words():
    samples = [read_facts(sample["kind"], sample["format"], sample["facts"]) for sample in SAMPLES]
    texts = [str(lines_of(facts.reworded("zinc"))) for facts in samples if facts.words is not None]
    assert len(texts) >= 9
    assert [text for text in texts if "zinc" not in text] == []
