import logging
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from campaign.hosting.environment import DISCORD_HOSTS
from campaign.journal.corrections import correct
from campaign.journal.notes import write_note
from campaign.journal.redo import redo
from campaign.journal.reveals import reveal
from campaign.journal.undo import undo
from campaign.seats.services import renew
from campaign.sheets.services import create_sheet
from rolls.house_rules.services import change_settings
from rolls.models import Webhook
from rolls.outbox import sender, webhooks
from rolls.outbox.forms import WebhookForm
from rolls.outbox.services import set_webhook
from rolls.play.table import Table
from rolls.post.services import narrate, remind
from tests.campaign.forms import filled_in
from tests.rolls.campaign_file.whole import delete_campaign
from tests.rolls.commands.box import run
from tests.rolls.outbox.stand_ins import STALL, TOKEN, Discord, deliver
from tests.rolls.play.script import key_of
from tests.seated import Phone
from tests.tables import by_gm

ID = "123456789012345678"


@pytest.fixture
def page(d10, gm_client):
    """With values, it saves the settings."""

    def page(**typed):
        url = reverse("settings", args=[d10.key])
        shown = gm_client.get(url)
        return (gm_client.post(url, filled_in(shown.text) | typed, follow=True) if typed else shown).text

    return page


@pytest.fixture
def channel(discord, d10):
    set_webhook(d10, discord.address, "entries")
    return discord


def notes(campaign, *texts):
    return [write_note(by_gm(campaign), text) for text in texts]


@pytest.mark.both_databases
def test_the_channel_follows_the_journal_as_the_tv_reads_it(d10, discord, page):
    gm, (old,) = by_gm(d10), notes(d10, "Before")
    assert "The test has arrived" in page(webhook=discord.address + "?thread_id=7", test_webhook="")
    discord.channel.clear()
    first, second = notes(d10, "One", "Two")
    secret = write_note(by_gm(d10, secret=True), "Hush")
    run(d10, "tell bob Whisper")
    change_settings(gm, {"pace": "post"})
    narrate(gm, "Rain %%Hush%%")
    change_settings(gm, {"pace": "table"})
    correct(gm, old.key, "Long before")
    deliver()
    assert discord.texts == ["One", "Two", "**GM**\nRain"]

    correct(gm, first.key, "Once")
    undo(gm, second.key)
    deliver()
    assert discord.texts == ["Once\n(corrected)", "**GM**\nRain"]
    redo(gm, second.key)
    reveal(gm, secret.key)
    deliver()
    assert discord.texts[2] == "Two"
    assert "Hush" in discord.texts[3]
    assert all("thread_id=7" in path for _, path, _ in discord.requests)

    sent = len(discord.requests)
    run(d10, "!bob dex", "undo")
    deliver()
    page(webhook_sends="nothing")
    notes(d10, "After")
    deliver()
    assert len(discord.requests) == sent


def test_words_stay_words_in_messages_that_fit(d10, channel):
    seat = Phone(d10, "Bob").seat
    long, _ = notes(d10, "🎲 *word* " * 600, f"@everyone <@{ID}> https://club.example{seat.invite_path}")
    deliver()
    assert "".join(channel.texts).count("word") == 600
    assert all(body["allowed_mentions"] == {"parse": [], "users": []} for _, _, body in channel.requests)
    assert not [each for each in ("@everyone", f"<@{ID}>", seat.secret) if each in channel.texts[-1].replace("\\", "")]
    del channel.channel["2"]  # A moderator did it.
    correct(by_gm(d10), long.key, "Short")
    deliver()
    assert (channel.texts[0], len(channel.texts), Webhook.objects.get().failures) == ("Short\n(corrected)", 2, 0)


@pytest.mark.parametrize(
    ("before", "after", "place", "messages"), [(1, 500, 0, 2), (1, 1500, 0, 2), (500, 1900, 0, 3), (1, 1900, 1, 6)]
)
def test_a_lengthened_entry_stays_in_one_piece(d10, channel, before, after, place, messages):
    entry, _ = notes(d10, "word " * before, "Later")
    deliver()
    words = [f"w{number:03x}" for number in range(after)]
    correct(by_gm(d10), entry.key, " ".join(words))
    channel.script = [(None, {}, {}), (429, {"retry_after": 1}, {})]
    deliver()
    deliver(later=True)
    shown = " ".join(channel.texts).split()
    assert shown == ([*words, "(corrected)", "Later"] if place == 0 else ["Later", *words, "(corrected)"])
    assert len(channel.texts) == messages
    correct(by_gm(d10), entry.key, "Short")
    deliver(later=True)
    deliver(later=True)
    assert (channel.texts[place], len(channel.texts)) == ("Short\n(corrected)", 2)


@pytest.mark.both_databases
def test_only_who_is_awaited_is_pinged_and_once(d10, discord, page):
    page(webhook=discord.address, webhook_sends="awaited")
    bob = Phone(d10, "Bob")
    assert bob.url("seat_notifications") in bob.get().text
    assert bob.post("seat_notifications", discord_id="bob#1").status_code == 422
    bob.post("seat_notifications", discord_id=ID)
    change_settings(by_gm(d10), {"pace": "post"})
    deliver()
    assert not discord.texts
    for line in ("note Dawn", "bob dex", "!note Hush", "note Noon"):
        run(d10, line)
        deliver()
    assert discord.texts == [f"The table is waiting on **Bob**, **Idriss**, **Jeanne**, **Maëlle**. <@{ID}>"]
    remind(by_gm(d10), key_of(d10, "Bob"))
    deliver()
    assert [body["allowed_mentions"]["users"] for _, _, body in discord.requests] == [[ID], [ID]]

    renew(bob.seat)
    change_settings(by_gm(d10), {"pace": "table"})
    run(d10, "fight bob,sbire")
    for _ in range(2):
        deliver()
        run(d10, "next")
    assert discord.texts[2:] == ["The table is waiting on **Bob**."]


def test_a_player_who_stays_silent_is_named_with_those_newly_awaited(d10, discord):
    change_settings(by_gm(d10), {"pace": "post"})
    set_webhook(d10, discord.address, "awaited")
    run(d10, "note Dawn")
    deliver()
    Phone(d10, "Bob").post("seat_post", reason="I wake")
    run(d10, "note Noon")
    deliver()
    assert discord.texts == ["The table is waiting on **Bob**, **Idriss**, **Jeanne**, **Maëlle**."] * 2


def test_a_ping_links_to_the_site_spares_a_gm_who_is_there_and_goes_with_its_cause(d10, discord, settings):
    settings.PARAVENT_URL = "https://club.example"
    change_settings(by_gm(d10), {"pace": "post"})
    set_webhook(d10, discord.address, "awaited")
    told = narrate(by_gm(d10), "Dawn")
    remind(by_gm(d10), key_of(d10, "Bob"))
    deliver()
    assert [text.endswith(" <https://club.example>") for text in discord.texts] == [True, True]
    undo(by_gm(d10), told.key)
    deliver()
    discord.channel.clear()
    told = narrate(by_gm(d10), "Dusk")
    deliver()
    assert len(discord.texts) == 1
    undo(by_gm(d10), told.key)
    deliver()
    assert not discord.texts
    for _ in range(2):
        Phone(d10, "Bob").post("seat_post", reason="I look", trait_0="wits")
        deliver()
    run(d10, "bob wits", "bob wits", "fight sbire,vesper", "next")
    deliver()
    run(d10, "next")
    deliver()
    assert discord.texts == ["The table is waiting on the GM. <https://club.example>"]


def test_a_test_saves_the_webhook_and_no_other_setting(d10, discord, page):
    shown = page(webhook=discord.address, pace="post", test_webhook="")
    assert (filled_in(shown)["pace"], Table(d10).rules.by_post, len(discord.texts)) == ("post", False, 1)
    assert TOKEN not in shown


def test_a_players_spoiler_stays_one(d10, channel):
    change_settings(by_gm(d10), {"pace": "post"})
    Phone(d10, "Bob").post("seat_post", reason="He is [spoiler]dead[/spoiler].")
    deliver()
    assert channel.texts[0] == "**Bob**\nHe is ||dead||."


def test_a_large_table_is_all_named(d10, discord):
    for number in range(8):
        create_sheet(by_gm(d10), {"name": f"Guest {number}", "is_player": True})
    change_settings(by_gm(d10), {"pace": "post"})
    set_webhook(d10, discord.address, "awaited")
    notes(d10, "Dawn")
    deliver()
    assert [text.count("**") // 2 for text in discord.texts] == [8, 4]


def test_nothing_is_lost_or_out_of_order_when_discord_fails(d10, channel, page, settings, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", 0.3)
    notes(d10, "One", "Two", "Three")
    with Discord() as elsewhere:
        settings.PARAVENT_WEBHOOK_HOSTS.append(elsewhere.host)
        channel.script = [(500, {}, {}), STALL, (307, {}, {"Location": elsewhere.address})]
        for _ in range(3):
            assert "not reaching" not in page()
            deliver(later=True)
    assert elsewhere.requests == []
    assert "Messages are not reaching Discord" in page()

    monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", 10)
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "30.5"}
    for answer, seconds in (((429, {"retry_after": 64.5}, {}), 64.5), ((None, {}, spent), 30.5)):
        channel.script, sent, start = [answer], len(channel.requests), timezone.now()
        deliver(later=True)
        deliver()
        assert len(channel.requests) == sent + 1
        assert start <= Webhook.objects.get().due - timedelta(seconds=seconds) <= timezone.now()
    channel.script = [(400, {}, {})]
    deliver(later=True)
    assert channel.texts == ["One", "Discord refused this message. Read it in Paravent.", "Three"]
    assert "not reaching" not in page()
    assert TOKEN not in caplog.text


def test_a_deleted_webhook_is_left_alone_and_the_next_one_gets_what_waited(d10, channel, page):
    channel.script = [(404, {"code": 10015}, {})]
    for text in ("One", "Two"):
        notes(d10, text)
        deliver(later=True)
    assert "no longer knows this webhook" in page()
    assert "The test did not arrive" in page(test_webhook="")
    assert len(channel.requests) == 1
    page(webhook=channel.address + "2")
    deliver()
    assert channel.texts == ["One", "Two"]


@pytest.mark.both_databases
def test_two_workers_that_see_the_same_work_send_it_once(d10, channel):
    notes(d10, "One")
    for delivery in [*sender.deliveries(), *sender.deliveries()]:
        delivery()
    assert len(channel.requests) == 1
    notes(d10, "Two")
    Webhook.objects.update(held_until=timezone.now() + timedelta(minutes=1))
    assert list(sender.deliveries()) == []


def test_the_address_is_shown_nowhere_and_goes_with_its_campaign(d10, discord, page, tmp_path):
    shown = page(webhook=discord.address) + page(name="Renamed") + Phone(d10, "Bob").everything()
    notes(d10, "One")
    deliver()
    call_command("export_campaign", d10.key, tmp_path / "file.json")
    assert discord.texts == ["One"]
    assert TOKEN not in shown + (tmp_path / "file.json").read_text()
    delete_campaign(d10)
    assert not Webhook.objects.exists()


def test_a_webhook_names_only_the_allowed_hosts(d10, settings):
    """The form alone is asked, and nothing is saved or sent."""
    settings.PARAVENT_WEBHOOK_HOSTS = [*DISCORD_HOSTS, "127.0.0.1:9000"]
    path = f"/api/webhooks/1/{TOKEN}"
    for address in (
        f"https://discord.com{path}",
        f"https://discordapp.com{path}?thread_id=2",
        "http://127.0.0.1:9000/a",
    ):
        assert WebhookForm(d10, {"webhook": address}).is_valid()
    hosts = ("discord.com.other.example", "discord.com@other.example", "discord.com:8443", "127.0.0.1:9001", "[")
    paths = ("/channels/1/2", f"{path}/../../x", f"{path} x")
    refused = [f"https://{host}{path}" for host in hosts] + [f"https://discord.com{each}" for each in paths]
    for address in (*refused, f"http://discord.com{path}", TOKEN):
        errors = WebhookForm(d10, {"webhook": address}).errors
        assert errors, address
        assert TOKEN not in str(errors)
