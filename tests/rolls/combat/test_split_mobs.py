"""Mobs that are partly hidden, partly gone or on two sides."""

import re

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from rolls.cast.services import flip
from rolls.combat import services as fights
from rolls.house_rules.services import change_settings
from rolls.models import Request
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.rules.combat import mobs
from rolls.rules.combat.turns import TakeTurn
from rolls.rules.plans import Recruit
from tests.rolls.combat.test_mobs import aims
from tests.rolls.commands.box import preview, reading, run
from tests.rolls.play.script import key_of
from tests.seated import Phone, amend
from tests.tables import by_gm


def mob_key(campaign):
    return mobs.band_of(Table(campaign).now, key_of(campaign, "Pirate 2")).key


@pytest.mark.parametrize("meanwhile", ["pirate1 hide", "pirate1 leave"])
def test_a_request_keeps_its_mob_when_the_first_member_goes(d20, gm_client, meanwhile):
    run(d20, "fight all,4x pirate", "pirate3 -1")
    Phone(d20, "Thorveld").post("seat_ask", mode="attack", target=mob_key(d20))
    run(d20, meanwhile)
    assert gm_client.post(reverse("roll_request", args=[d20.key, Request.objects.get().key])).status_code == 204
    assert [who.name for who in d20.entries.get(kind="attack").for_players.strikes[0].targets] == ["Pirate 3"]


def test_a_mobs_turn_opens_on_the_foes_in_view(d20, gm_client):
    run(d20, "fight all,6x pirate")
    fights.join(by_gm(d20), [Recruit(key_of(d20, "Capitaine"), side=0, hidden=True)])
    panel = gm_client.get(reverse("panel", args=[d20.key]), {"who": mob_key(d20), "mode": "attack", "follow": "no"})
    dealt = re.search(r'name="dealt" value="([^"]*)"', panel.text)[1]
    assert {f"{key_of(d20, name)}:3" for name in ("Dalyrus", "Thorveld")} <= set(dealt.split())


def test_a_plural_leaves_its_hidden_out_of_an_opposed_roll(d20):
    run(d20, "fight all,3x pirate", "pirate3 hide")
    sides = run(d20, "thorveld pow+phy vs pirates").for_players.sides
    assert sorted(side.who.name for side in sides) == ["Pirate 1", "Pirate 2", "Thorveld"]
    assert reading(d20, "thorveld pow+phy vs pirate1,pirate3").about["preview"].is_secret


def test_a_plural_means_the_copies_on_the_other_side(d20):
    run(d20, "fight all,2x pirate")
    fights.join(by_gm(d20), [Recruit(key_of(d20, "Pirate"), 2, side=0)])
    run(d20, "pirate4 -3")
    assert aims(d20, "thorveld > pirates") == [("Thorveld", "Pirate 1")]
    assert aims(d20, "pirates > thorveld") == [("Pirate 1", "Thorveld"), ("Pirate 2", "Thorveld")]


@pytest.mark.parametrize("line", ['"', 'thorveld > "', 'thorveld > ""', 'fight ""', 'thorveld wait ""'])
def test_an_empty_name_is_no_mob(d20, gm_client, line):
    run(d20, "fight all,2x pirate")
    assert preview(gm_client, d20, line).status_code == 200


def test_who_parries_a_mob_is_told_of_one_attacker(d20):
    change_settings(by_gm(d20), {"players_roll": True})
    run(d20, "fight all,4x pirate", "pirates > dalyrus,thorveld parry ask")
    card = Phone(d20, "Thorveld").get().text.partition("Roll your parry")[2].partition("</p>")[0]
    assert re.findall(r"· ([^<]+)", card) == ["Pirate 2"]


def test_waiting_for_a_mob_skips_the_member_who_has_parried(d20):
    run(d20, "fight all,2x capitaine", "thorveld > capitaine1 parry = 20 / 20", "dalyrus wait capitaines")
    assert [Table(d20).now.actors[key].name for key in Table(d20).now.acting] == ["Capitaine 2"]


def test_who_waits_for_one_who_has_waited_comes_after_them(scene):
    scene.start(A=4, B=3, C=2, D=1)
    perform(scene.gm, TakeTurn(("A",), "wait", after="C"))
    perform(scene.gm, TakeTurn(("B",), "wait", after="A"))
    turns = []
    for _ in range(4):
        turns.append(scene.turn[1])
        scene.next()
    assert turns == ["C", "A", "B", "D"]


def test_the_wait_button_offers_a_hidden_foe_last(scene, gm_client):
    scene.start(A=4, Ghost=3, C=2, D=1)
    amend(scene["Ghost"], is_player=False)
    flip(scene.gm, ["Ghost"], "hidden", True)
    page = gm_client.get(scene.campaign.get_absolute_url()).text
    assert re.findall(r">after (\w+)<", page) == ["C", "D", "Ghost"]


def read(gm_client, campaign, line):
    return " ".join(strip_tags(preview(gm_client, campaign, line).text).split())


def test_the_hidden_of_a_mob_act_once_the_others_have(d20, gm_client):
    run(d20, "fight all,4x pirate", "pirate3-4 hide", "pirates brief")
    assert [attacker for attacker, _ in aims(d20, "pirates > all")] == ["Pirate 3", "Pirate 4"]
    assert "Pirates ×2 will appear" in read(gm_client, d20, "pirates > all")


def test_a_spell_on_a_plural_says_that_it_falls_on_all(d20, gm_client):
    run(d20, "fight all,4x pirate")
    assert "falls on all 4 of them" in preview(gm_client, d20, "dalyrus magic > pirates 2d6").text


def test_members_with_the_same_odds_share_a_line(d20, gm_client):
    run(d20, "fight all,4x pirate", "pirate4 -3")
    assert re.findall(r'data-target="([^"]+)"', preview(gm_client, d20, "dalyrus magic > pirates 2d6").text) == [
        "Pirates ×3",
        "Pirate 4",
    ]


def test_cover_that_would_hamper_its_bearer_is_pointed_out(d20, gm_client):
    assert "For cover, add" in read(gm_client, d20, "dalyrus est à couvert -2")
    assert "For cover, add" not in read(gm_client, d20, "dalyrus est à couvert -2 contre")
