"""Wherever a player reads what the GM wrote, a link leaves its own words and nothing of what it leads to."""

import json
from pathlib import Path

import pytest
from django.apps import apps
from django.db.models import TextField

from campaign import journal, limits
from campaign.codex.index import keep_index
from campaign.journal import followers
from campaign.journal.corrections import correct
from campaign.journal.notes import write_note
from campaign.models import Page
from campaign.models.declarations import rows_of
from campaign.models.facts import kinds, read_facts
from campaign.models.journalled import Journalled
from rolls.house_rules.services import change_settings
from rolls.models import Request
from rolls.post.entries import Post
from tests.campaign.journal.edits import record
from tests.rolls.campaign_file import evening
from tests.rolls.commands.box import run
from tests.rolls.outbox.stand_ins import newest_on_discord
from tests.rolls.post.reading import sent
from tests.seated import Phone, amend
from tests.tables import by_gm

WRITTEN = "She fears [[Lund|a man in white]] [[Lund did it]] %%Lund%%"
SAMPLES = json.loads((Path(__file__).parents[2] / "campaign/journal/samples.json").read_text(encoding="utf-8"))
PAGES = ("seat", "seat_stream", "seat_journal", "seat_thread", "seat_take_home", "seat_experience", "seat_rules")


def conclude(campaign):
    with record(campaign) as recording:
        Page.objects.create(campaign=campaign, title="Lund did it", kind="conclusion")
        recording.facts = kinds()["note"](text="Prepared")


def leaks(campaign, name):
    phone, tv = Phone(campaign, name), Phone(campaign)
    read = {route: phone.get(route).text for route in PAGES}
    read |= {"search": phone.get("seat_search", q="fears").text, "chances": phone.everything()}
    amend(phone.seat.character, open_to_player=True)
    read |= {"editor": phone.get("seat_sheet").text, "tv": tv.everything(), "discord": newest_on_discord(campaign)}
    assert "a man in white" in read["seat"]
    return {where: text[text.index("Lund") - 200 :][:220] for where, text in read.items() if "Lund" in text}


def test_every_kind_of_entry_that_holds_the_gms_words(d10):
    conclude(d10)
    worded = {name for name, kind in kinds().items() if kind.TOLD and kind.CORRECTABLE} - {Post.KIND}
    for sample in SAMPLES:
        facts = read_facts(sample["kind"], sample["format"], sample.get("told") or sample["facts"])
        if facts.KIND in worded and facts.TOLD and facts.CORRECTABLE:
            with record(d10) as recording:
                recording.facts = facts.reworded(WRITTEN)
                recording.tell(recording.facts)
            assert recording.entry.for_players.words.strip() == "She fears a man in white", facts.KIND
            worded.remove(facts.KIND)
    assert not worded


@pytest.mark.both_databases
def test_every_long_text_of_every_row(d10):
    campaign = evening.play(d10)
    with journal.unrecorded():
        for model in filter(lambda model: issubclass(model, Journalled), apps.get_models()):
            long = [each for each in model._meta.fields if isinstance(each, TextField)]
            texts = {each.name: WRITTEN for each in long if (each.max_length or 0) >= limits.NOTES}
            # Players write in the party's page, and read it as it is typed.
            if texts and model._meta.model_name != "partypage":
                rows_of(model, campaign).update(**texts)
        followers.catch_up(campaign, keep_index)
    conclude(campaign)
    write_note(by_gm(campaign), WRITTEN)
    assert not leaks(campaign, evening._hero(campaign).name)


def test_messages_replies_corrections_and_calls_for_dice(d10, gm_client):
    conclude(d10)
    change_settings(by_gm(d10), {"players_roll": True})
    Phone(d10, "Bob").post("seat_ask", reason="Who?")
    sent(gm_client, d10, "reply_request", Request.objects.get().key, reason=WRITTEN)
    run(d10, f"tell bob {WRITTEN}", f"bob dex ask # {WRITTEN}")
    correct(by_gm(d10), write_note(by_gm(d10), "Rain").key, WRITTEN)
    assert not leaks(d10, "Bob")
    assert Phone(d10, "Bob").get("seat_journal").text.count("a man in white") == 3
