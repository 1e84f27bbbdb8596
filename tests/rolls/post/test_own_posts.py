from itertools import pairwise

from django.urls import reverse

from campaign.journal.corrections import fingerprint
from rolls.house_rules.services import change_settings
from rolls.models import Request
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of
from tests.rolls.post.reading import sent, texts
from tests.seated import Phone
from tests.tables import by_gm


def posted(phone, **said):
    assert phone.post("seat_post", **said).status_code == 204
    return phone.seat.campaign.entries.latest("pk").key


def test_a_player_withdraws_their_own_post_until_it_is_answered(forum, gm_client):
    bob, jeanne = Phone(forum, "Bob"), Phone(forum, "Jeanne")
    key = posted(bob, reason="I steal it", trait_0="wits")
    assert jeanne.post("seat_correct", key, withdraw="true").status_code == 404
    for _ in range(2):
        assert bob.post("seat_correct", key, text="", token="once").status_code == 204
    assert (texts(jeanne.get("seat_thread")), Request.objects.get().is_open) == ([], False)
    key = posted(bob, reason="I look", trait_0="wits")
    sent(gm_client, forum, "roll_request", Request.objects.latest("pk").key)
    assert "has been answered" in bob.post("seat_correct", key, text="I look", withdraw="true").text


def test_a_roll_that_was_handed_back_is_an_answer(forum, gm_client):
    change_settings(by_gm(forum), {"players_roll": True})
    key = posted(bob := Phone(forum, "Bob"), reason="I jump", trait_0="wits")
    sent(gm_client, forum, "hand_back", Request.objects.get().key)
    assert "has been answered" in bob.post("seat_correct", key, withdraw="true").text
    assert Request.objects.latest("pk").is_handed


def test_saving_a_post_that_never_had_words_does_not_withdraw_it(forum):
    key = posted(bob := Phone(forum, "Bob"), trait_0="wits")
    assert "needs some text" in bob.post("seat_correct", key, text="", seen=fingerprint("")).text
    assert Request.objects.get().is_open


def test_the_gm_alone_reads_what_a_corrected_post_first_said(forum, gm_client):
    bob = Phone(forum, "Bob")
    key = posted(bob, reason="His coat")
    for before, text in pairwise(("His coat", "His house", "The whole quay")):
        bob.post("seat_correct", key, text=text, seen=fingerprint(before))
    assert texts(gm_client.get(reverse("thread", args=[forum.key])), "details div") == ["His coat"]
    assert "His coat" not in Phone(forum, "Jeanne").get("seat_thread").text


def test_a_post_says_what_it_asks_for(forum):
    run(forum, "fight bob,sbire")
    posted(Phone(forum, "Bob"), mode="attack", target=key_of(forum, "Sbire"))
    posted(Phone(forum, "Maëlle"), mode="magic", **{"sphere.forces": "2"})
    attack, spell = texts(Phone(forum, "Jeanne").get("seat_thread"), "[data-kind=post] .arcane")
    assert "Attack → Sbire" in attack
    assert "Forces 2" in spell
