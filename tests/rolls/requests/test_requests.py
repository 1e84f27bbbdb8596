"""Rolls that wait: a player's for the GM's word, and the GM's for players' dice."""

import re

import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign import limits
from rolls.combat import services as fights
from rolls.house_rules.services import change_settings
from rolls.models import Request
from rolls.rules.plans import Recruit
from tests.campaign.forms import filled_in
from tests.rolls.commands.box import run
from tests.rolls.play.script import FACES, STEADY, Scene
from tests.seated import Phone, amend

DUEL = {"mode": "attack", "who": "Ann", "target": "Ben", "defence": "parry"}


class Table(Scene):
    def __init__(self, campaign, gm_client):
        super().__init__(campaign)
        self.add(Ann=4, Ben=4)
        change_settings(self.gm, {"players_roll": True})
        self.client, self.ann, self.ben = gm_client, Phone(campaign, "Ann"), Phone(campaign, "Ben")
        self.faces, self.action = FACES[campaign.system], {"trait_0": STEADY[campaign.system][0]}

    def as_gm(self, route, *keys, **data):
        return self.client.post(reverse(route, args=[self.campaign.key, *keys]), data)

    def ask(self, **data):
        assert self.ann.post("seat_ask", **self.action | data).status_code == 204
        return Request.objects.latest("pk").key

    def hand(self, **data):
        assert self.as_gm("roll", hand_over="on", **data).status_code == 204
        return Request.objects.get(status="handed").key

    def facts(self, kind):
        assert not any(request.is_open for request in Request.objects.all())
        return self.campaign.entries.get(kind=kind).for_gm


@pytest.fixture(params=["empty_d10", "empty_d20"])
def table(request, db, gm_client):
    return Table(request.getfixturevalue(request.param), gm_client)


def faces_of(side):
    return " ".join(str(die.face) for die in side.dice)


def test_the_gm_rolls_a_request_in_one_click_and_once(table):
    key = table.ask(reason="I leap", token="ask")
    assert table.ask(reason="I leap", token="ask") == key
    assert "I leap" in table.client.get(table.campaign.get_absolute_url()).text
    assert "I leap" not in table.ben.everything()
    assert [table.as_gm("roll_request", key, token=token).status_code for token in "aab"] == [204, 204, 422]
    assert table.facts("roll").reason == "I leap"
    assert "I leap" in table.ben.everything()


def test_the_gm_adjusts_a_request_first(table):
    key = table.ask(reason="I leap", bonus=9)
    drawn = table.client.get(reverse("panel", args=[table.campaign.key]), {"adjust": key}).text
    panel = filled_in(re.sub(r"<input(?![^>]*type=)", '<input type="text"', drawn))
    assert panel["bonus"] in ("", "0")
    assert "changed since it was shown" in table.as_gm("roll", **panel | {"bonus": 1}).text
    assert table.as_gm("roll", **panel | {"bonus": 1, "shown": ""}).status_code == 204
    (side,) = table.facts("roll").sides
    assert (side.who.name, side.size) == ("Ann", STEADY[table.campaign.system][1] + 1)


@pytest.mark.parametrize(("granted", "secret"), [(True, False), (False, False), (True, True), (False, True)])
def test_the_table_hears_only_an_open_yes(table, granted, secret):
    table.as_gm("answer_request", table.ask(), granted=granted, secret=secret, reason="It is wet")
    assert table.facts("answer").granted is granted
    assert ["It is wet" in phone.get().text for phone in (table.ann, table.ben)] == [True, granted and not secret]


def test_five_requests_wait_and_only_their_asker_withdraws_them(table):
    keys = [table.ask(reason=number) for number in range(limits.PENDING_REQUESTS)]
    table.ben.post("seat_withdraw", keys[0])
    assert "5 requests waiting" in table.ann.post("seat_ask", **table.action).text
    table.ann.post("seat_withdraw", keys[0])
    assert table.ask() not in keys
    assert table.as_gm("roll_request", keys[0]).status_code == 422


def test_a_player_rolls_only_what_is_handed_back_and_once(table):
    key = table.ask()
    assert table.ann.post("seat_roll", key, part="side-0").status_code == 422
    assert [table.as_gm("hand_back", key, token="back").status_code for _ in range(2)] == [204, 204]
    key = Request.objects.get(status="handed").key
    assert table.ben.post("seat_roll", key, part="side-0").status_code == 422
    assert "no face 77" in table.ann.post("seat_roll", key, part="side-0", typed="77").text
    for faces in ("miss", "good"):
        assert table.ann.post("seat_roll", key, part="side-0", typed=table.faces[faces], token="t").status_code == 204
    assert table.facts("roll").verdict[0] == "failure"


@pytest.mark.parametrize("damage", ["typed", "tapped", "left to the GM"])
def test_attack_parry_and_damage_are_gathered_from_two_players(table, damage):
    fights.start(table.gm, [Recruit("Ann"), Recruit("Ben", side=1)])
    key = table.hand(**DUEL)
    assert "Roll your parry" in table.ben.news()
    assert table.ann.post("seat_roll", key, part="damage", typed="9").status_code == 422
    for faces in ("good", "miss"):
        table.ann.post("seat_roll", key, part="attack", typed=table.faces[faces])
    table.ben.post("seat_roll", key, part="parry", typed=table.faces["poor"])
    assert "Roll the damage" in table.ann.news()
    assert table["Ben"].vitality == 12
    if damage == "left to the GM":
        table.as_gm("roll_request", key)
    else:
        table.ann.post("seat_roll", key, part="damage", typed="5" if damage == "typed" else "")
    (strike,) = table.facts("attack").strikes
    assert (faces_of(strike.attack), faces_of(strike.parry)) == (table.faces["good"], table.faces["poor"])
    assert strike.throw.typed is (damage == "typed")
    assert table["Ben"].vitality == 12 - (5 if damage == "typed" else strike.throw.total)


@pytest.mark.both_databases
def test_the_gm_rolls_for_a_slow_player_and_keeps_the_quick_ones_dice(table):
    key = table.hand(who="all", among=["Ann", "Ben"], **table.action)
    table.ann.post("seat_roll", key, part="side-0")
    tapped = " ".join(str(die["face"]) for die in Request.objects.get().gathered["side-0"]["dice"])
    table.as_gm("roll_request", key)
    assert table.ben.post("seat_roll", key, part="side-1").status_code == 422
    assert {side.who.name: faces_of(side) for side in table.facts("roll").sides}["Ann"] == tapped


def test_a_refused_parry_does_not_name_a_hidden_attacker(table):
    amend(table["Ann"], is_player=False, hidden=True)
    key = table.hand(**DUEL)
    table.wound("Ann", 12)
    refusal = table.ben.post("seat_roll", key, part="parry")
    assert refusal.status_code == 422
    assert "Ann" not in refusal.text + table.ben.everything()


def test_house_rules_say_who_rolls(table):
    assert "secret" in table.as_gm("roll", hand_over="on", who="Ann", secret="on", **table.action).text
    key = table.hand(who="Ann", **table.action)
    change_settings(table.gm, {"players_roll": False})
    assert table.ann.post("seat_roll", key, part="side-0").status_code == 422
    assert "house rules" in table.as_gm("roll", hand_over="on", who="Ann", **table.action).text


def test_house_rules_can_keep_the_odds_from_every_byte(table):
    odds = re.compile(r"\d\s?%|<progress[^>]*max=.?\"(?!12)|<meter|chance at each")
    fights.start(table.gm, [Recruit("Ann"), Recruit("Ben", side=1)])
    table.hand(who="Ann", **table.action)
    assert odds.search(table.ann.everything())
    change_settings(table.gm, {"players_see_odds": False})
    assert not odds.findall(table.ann.everything())


def test_a_roll_against_someone_names_them_and_shows_no_chance_that_ignores_them(table):
    def card(phone):
        return LexborHTMLParser(phone.get().text).css_first("[data-request]").text()

    run(table.campaign, f"ann {table.action['trait_0']} vs ben ask")
    assert ("Ben" in card(table.ann), "Ann" in card(table.ben), "%" in card(table.ann)) == (True, True, False)
    Request.objects.all().delete()
    fights.start(table.gm, [Recruit("Ann"), Recruit("Ben", side=1)])
    table.hand(**DUEL)
    assert "%" not in card(table.ann) + card(table.ben)


def test_retired_willpower_is_neither_offered_nor_spent(d10):
    bob, climb = Phone(d10, "Bob"), {"trait_0": "dexterity", "willpower": "on"}
    assert 'name="willpower"' in bob.get("seat_chances").text
    amend(d10.traits.get(key="willpower"), retired=True)
    assert 'name="willpower"' not in bob.get("seat_chances").text
    assert "no point of Willpower" in bob.post("seat_ask", **climb).text
