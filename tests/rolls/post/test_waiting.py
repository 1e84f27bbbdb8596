import json
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from campaign.journal.undo import undo
from campaign.refusal import Refusal
from rolls.models import Request
from rolls.play.table import Table
from rolls.post import services
from rolls.post.waiting import awaited
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of
from tests.rolls.post.reading import found, sent, waited_on
from tests.seated import Phone
from tests.tables import by_gm, named

PARTY = {"Bob", "Maëlle", "Jeanne", "Idriss"}


def until_it_acts(campaign, name):
    while key_of(campaign, name) not in Table(campaign).now.acting:
        run(campaign, "next")


@pytest.mark.both_databases
def test_at_the_table_only_a_fight_waits_on_anyone_and_no_page_says_so(d10, gm_client):
    assert waited_on(d10) == set()
    run(d10, "fight bob,sbire")
    until_it_acts(d10, "Bob")
    assert waited_on(d10) == {"Bob"}
    pages = [Phone(d10, "Bob").get(), gm_client.get(d10.get_absolute_url()), gm_client.get(reverse("home"))]
    assert not any(found(page, "[data-waiting], #thread, [src*=thread]") for page in pages)
    assert "no longer plays by post" in Phone(d10, "Bob").post("seat_post", reason="Hello").text
    until_it_acts(d10, "Sbire")
    assert waited_on(d10) == {"gm"}


@pytest.mark.both_databases
def test_the_table_waits_on_each_who_has_not_posted_in_character_since_the_gm_narrated(forum, gm_client):
    phones = {name: Phone(forum, name) for name in PARTY}
    told = services.narrate(by_gm(forum), "The door opens.")
    assert {each.since for each in awaited(Table(forum))} == {told.created}
    phones["Bob"].post("seat_post", reason="Back on Monday", out_of_character="on")
    assert waited_on(forum) == PARTY
    phones["Bob"].post("seat_post", reason="I go in.", trait_0="wits")
    assert waited_on(forum) == PARTY - {"Bob"} | {"gm"}
    sent(gm_client, forum, "roll_request", Request.objects.get().key)
    services.narrate(by_gm(forum), "No hurry", out_of_character=True)
    assert waited_on(forum) == PARTY - {"Bob"}
    for name in PARTY - {"Bob"}:
        phones[name].post("seat_post", reason="I follow.")
    assert waited_on(forum) == {"gm"}
    run(forum, "note A shot rings out.")
    assert waited_on(forum) == PARTY
    undo(by_gm(forum), forum.entries.latest("pk").key)
    pages = [gm_client.get(reverse(name, args=[forum.key])) for name in ("screen", "overview")]
    pages += [
        gm_client.get(reverse("home")),
        phones["Bob"].get(),
        phones["Bob"].client.get(reverse("home"), follow=True),
    ]
    for page in pages:
        assert [each.attrs["data-waiting"] for each in found(page, "[data-waiting]")] == ["gm"]


def test_nothing_secret_changes_what_a_player_is_told(forum, gm_client):
    bob, jeanne = Phone(forum, "Bob"), Phone(forum, "Jeanne")
    jeanne.post("seat_post", reason="I wait.")
    before = jeanne.everything(), jeanne.get("seat_thread").text
    bob.post("seat_post", reason="I pick her pocket", trait_0="dexterity", private="on")
    assert found(gm_client.get(forum.get_absolute_url()), "[data-waiting=gm]")
    sent(gm_client, forum, "narrate", text="Not yet", secret="on")
    sent(gm_client, forum, "narrate", text="%%Only a note to self%%")
    assert "in secret" in sent(gm_client, forum, "remind", key_of(forum, "Bob"), secret="on").text
    sent(gm_client, forum, "answer_request", Request.objects.get().key, granted="on", reason="Done")
    assert (jeanne.everything(), jeanne.get("seat_thread").text) == before
    assert "Done" in bob.get("seat_thread").text


def test_a_hidden_foes_turn_is_not_told_and_its_end_does_not_restart_the_clock(forum):
    run(forum, "fight bob,vesper")
    until_it_acts(forum, "Bob")
    run(forum, "bob pass")
    until_it_acts(forum, "Vesper")
    forum.entries.update(created=timezone.now() - timedelta(days=2))
    before = awaited(Table(forum))
    run(forum, "next")
    assert (awaited(Table(forum)), waited_on(forum)) == (before, {"Bob"})


@pytest.mark.both_databases
def test_the_away_are_neither_awaited_nor_reminded(forum):
    bob = key_of(forum, "Bob")
    services.remind(by_gm(forum), bob)
    assert ["waiting on you" in Phone(forum, name).get("seat_thread").text for name in ("Bob", "Jeanne")] == [
        True,
        False,
    ]
    with pytest.raises(Refusal, match="an hour"):
        services.remind(by_gm(forum), bob)
    services.mark_away(by_gm(forum), bob, away=True)
    assert waited_on(forum) == PARTY - {"Bob"}
    with pytest.raises(Refusal, match="not waiting"):
        services.remind(by_gm(forum), bob)
    run(forum, "fight bob,sbire")
    until_it_acts(forum, "Bob")
    assert waited_on(forum) == {"gm"}


@pytest.mark.parametrize("way", ["play_orders", "roll_request"])
def test_orders_for_the_gm_alone_are_played_without_their_words(forum, gm_client, way):
    bob, jeanne = Phone(forum, "Bob"), Phone(forum, "Jeanne")
    run(forum, "fight bob,jeanne,sbire")
    until_it_acts(forum, "Bob")
    blow = {"mode": "attack", "target": key_of(forum, "Sbire")} if way == "roll_request" else {}
    bob.post("seat_post", reason="I pocket the gem", orders="on", private="on", **blow)
    assert sent(gm_client, forum, way, Request.objects.get().key).status_code == 204
    assert key_of(forum, "Bob") not in Table(forum).now.acting
    assert ["pocket" in phone.get("seat_thread").text for phone in (bob, jeanne)] == [True, False]


def test_orders_wait_for_their_turn_and_are_played_in_one_click(forum, gm_client):
    bob = Phone(forum, "Bob")
    assert "in none" in bob.post("seat_post", reason="I duck", orders="on").text
    run(forum, "fight bob,jeanne,sbire")
    until_it_acts(forum, "Sbire")
    bob.post("seat_post", reason="I duck", orders="on")
    bob.post("seat_post", reason="I bar the door", orders="on")
    orders = Request.objects.get(status="asked")
    assert "bar the door" not in Phone(forum, "Jeanne").everything()
    if key_of(forum, "Bob") not in Table(forum).now.acting:
        assert sent(gm_client, forum, "play_orders", orders.key).status_code == 422
    until_it_acts(forum, "Bob")
    assert "Bob" not in waited_on(forum)
    for _ in range(2):
        assert sent(gm_client, forum, "play_orders", orders.key, token="once").status_code == 204
    played = forum.entries.latest("pk")
    assert (played.for_players.reason, key_of(forum, "Bob") in Table(forum).now.acting) == ("I bar the door", False)
    undo(by_gm(forum), played.key)
    assert Request.objects.get(status="asked") == orders

    bob.post("seat_post", mode="attack", target=key_of(forum, "Sbire"), orders="on")
    sent(gm_client, forum, "roll_request", Request.objects.get(status="asked").key)
    assert forum.entries.latest("pk").kind == "attack"
    bob.post("seat_post", reason="I run", orders="on")
    sent(gm_client, forum, "end_fight")
    assert not Table(forum).open_requests


def test_words_on_ones_turn_leave_the_gm_to_end_it_and_the_gm_narrates_after_a_fight(forum, gm_client):
    bob, screen = Phone(forum, "Bob"), forum.get_absolute_url()
    run(forum, "fight bob,sbire")
    until_it_acts(forum, "Bob")
    bob.post("seat_post", reason="I only talk.")
    assert waited_on(forum) == {"gm"}
    services.narrate(by_gm(forum), "He will not listen. What do you do?")
    assert (waited_on(forum), found(gm_client.get(screen), "[id^=spoken]")) == ({"Bob"}, [])
    bob.post("seat_post", reason="I insist.")
    (button,) = found(gm_client.get(screen), "[id^=spoken] button")
    gm_client.post(button.attrs["hx-post"], json.loads(button.attrs["hx-vals"]))
    assert key_of(forum, "Bob") not in Table(forum).now.acting
    sent(gm_client, forum, "end_fight")
    assert waited_on(forum) == {"gm"}
    services.narrate(by_gm(forum), "Silence falls.")
    assert waited_on(forum) == PARTY


def test_a_post_in_character_ends_an_absence(forum):
    services.mark_away(by_gm(forum), key_of(forum, "Bob"), away=True)
    for mark, away in (("private", True), ("out_of_character", True), ("none", False)):
        Phone(forum, "Bob").post("seat_post", reason="Hello", **{mark: "on"})
        assert named(forum, "Bob").away == away


def test_a_whisper_waits_for_the_gms_reply(forum, gm_client):
    bob = Phone(forum, "Bob")
    bob.post("seat_post", reason="Is that OK?", private="on")
    assert found(gm_client.get(forum.get_absolute_url()), "[data-waiting=gm]")
    sent(gm_client, forum, "reply_request", Request.objects.get().key, reason="It is.")
    assert ["It is." in phone.get("seat_thread").text for phone in (bob, Phone(forum, "Jeanne"))] == [True, False]


def test_what_can_be_played_comes_before_orders_that_wait(forum, gm_client):
    run(forum, "fight bob,sbire")
    until_it_acts(forum, "Sbire")
    Phone(forum, "Bob").post("seat_post", reason="I duck", orders="on")
    Phone(forum, "Jeanne").post("seat_post", reason="I look", trait_0="wits")
    cards = found(gm_client.get(forum.get_absolute_url()), "article[data-request]")
    assert [card.attrs["data-request"] for card in cards] == ["Jeanne", "Bob"]
