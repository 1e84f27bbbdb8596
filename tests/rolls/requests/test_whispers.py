"""What a player sends for the GM alone, and the dice that answer it, reach no other player."""

import pytest

from rolls.house_rules.services import change_settings
from rolls.models import Request, Task
from tests.rolls.commands.box import run
from tests.rolls.outbox.stand_ins import newest_on_discord
from tests.rolls.play.script import key_of
from tests.rolls.post.reading import sent, texts
from tests.seated import Phone
from tests.tables import by_gm


def whisper(campaign, route="seat_ask", **asked):
    answer = Phone(campaign, "Bob").post(route, reason="I steal it", private="on", **asked or {"trait_0": "dexterity"})
    assert answer.status_code == 204
    return Request.objects.latest("pk").key


def newest(campaign):
    return campaign.entries.latest("pk")


@pytest.mark.parametrize("route", ["seat_ask", "seat_post"])
@pytest.mark.parametrize("way", ["card", "panel", "line", "own dice", "handed by a line"])
def test_its_dice_reach_only_its_player(d10, gm_client, route, way):
    change_settings(by_gm(d10), {"pace": "post" if route == "seat_post" else "table", "players_roll": True})
    bob, jeanne, tv = Phone(d10, "Bob"), Phone(d10, "Jeanne"), Phone(d10)

    def elsewhere():
        return jeanne.everything(), jeanne.get("seat_thread").text, tv.everything(), newest_on_discord(d10)

    before, key = elsewhere(), whisper(d10, route)
    if way == "card":
        sent(gm_client, d10, "roll_request", key)
    elif way == "panel":
        sent(gm_client, d10, "roll", request=key, who=key_of(d10, "Bob"), trait_0="wits", reason="I steal it")
    elif way == "line":
        run(d10, "bob dex")
    else:
        sent(gm_client, d10, "hand_back", key) if way == "own dice" else run(d10, "bob dex ask")
        assert elsewhere() == before
        page = bob.get().text
        part = page.split('name="part" value="')[1].split('"')[0]
        bob.post("seat_roll", Request.objects.get(status="handed").key, part=part)
    rolled = newest(d10)
    assert (rolled.kind, rolled.audience) == ("roll", key_of(d10, "Bob"))
    assert rolled.key in bob.get().text
    sent(gm_client, d10, "roll_again", rolled.key)
    assert elsewhere() == before


def test_the_rolls_of_others_neither_answer_it_nor_are_hidden_by_it(d10, gm_client):
    key = whisper(d10)
    run(d10, "bob,jeanne dex")
    assert (newest(d10).audience, Request.objects.get(key=key).is_open) == ("all", True)
    run(d10, "fight bob,sbire")
    whisper(d10, mode="parry")
    run(d10, "sbire > bob parry")
    assert (newest(d10).kind, newest(d10).audience) == ("attack", "all")


def test_a_blow_that_is_granted_stays_as_private(d10, gm_client):
    run(d10, "fight bob,sbire")
    sent(gm_client, d10, "answer_request", whisper(d10, mode="attack", target=key_of(d10, "Sbire")), granted="on")
    assert (newest(d10).kind, newest(d10).audience) == ("vitality", key_of(d10, "Bob"))


def test_the_odds_of_a_task_do_not_tell_of_it(d10, gm_client):
    run(d10, "task lock *30")
    sent(gm_client, d10, "roll_request", whisper(d10, trait_0="dexterity", into=Task.objects.get().key))
    assert (newest(d10).audience, bool(Task.objects.get().last_roll)) == (key_of(d10, "Bob"), True)
    tv = Phone(d10)
    assert not texts(tv.get(), "[data-task] .soft")
    run(d10, "jeanne dex into lock")
    assert texts(tv.get(), "[data-task] .soft")
