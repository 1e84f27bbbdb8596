"""A request has one life cycle, and every end of it reaches the player."""

import re

import pytest
from django.urls import reverse

from rolls.cast.services import flip
from rolls.combat import services as fights
from rolls.evening.closing import Closing, close
from rolls.models import Request
from rolls.play.acts import perform
from rolls.rules.adjustments import GiveCondition
from rolls.rules.plans import Recruit
from tests.rolls.requests.test_requests import Table
from tests.seated import amend

BLOW = {"mode": "attack", "who": "Ann", "target": "Orc", "in_turn": "on"}


@pytest.fixture(params=["empty_d10", "empty_d20"])
def table(request, db, gm_client):
    table = Table(request.getfixturevalue(request.param), gm_client)
    table.add(Orc=1)
    amend(table["Orc"], is_player=False)
    fights.start(table.gm, [Recruit("Ann"), Recruit("Ben"), Recruit("Orc")])
    return table


def cards(phone):
    """How many are waiting on this phone, and the ends that it shows."""
    page = phone.get().text
    return len(re.findall(r"data-request\b", page)), re.findall(r'data-ended="([\w-]+)"', page)


def landed(table, **plan):
    assert table.as_gm("roll", hand_over="on", **BLOW | plan).status_code == 204
    key, phone = Request.objects.latest("pk").key, table.ben if plan.get("who") == "Ben" else table.ann
    phone.post("seat_roll", key, part="attack", typed=table.faces["poor"])
    assert "It lands!" in phone.get().text
    return key


def test_a_hit_is_not_lost_between_its_die_and_its_damage(table):
    key = landed(table)
    for route, keys, data in (("next", [], {}), ("leave_fight", ["Ann"], {}), ("roll", [], BLOW)):
        assert "The dice of Ann are on the table" in table.as_gm(route, *keys, **data).text
    perform(table.gm, GiveCondition(("Ann",), "Cursed", -20))
    assert "It lands!" in table.ann.get().text
    table.ann.post("seat_roll", key, part="damage", typed="5")
    assert (table.facts("attack").verdict[0], table["Orc"].vitality, cards(table.ann)) == ("success", 7, (0, []))


def test_a_roll_whose_turn_has_passed_lapses_for_good(table):
    key = table.hand(**BLOW)
    reading = table.client.get(reverse("command_preview", args=[table.campaign.key]), {"command": "next"})
    assert "The roll that Ann is waiting for may be dropped" in reading.text
    table.next()
    table.next()
    assert (table.turn, cards(table.ann), cards(table.ben)) == ((2, "Ann Ben"), (0, ["lapsed"]), (0, []))
    assert table.ann.post("seat_roll", key, part="attack").status_code == 422
    table.ann.post("seat_withdraw", key)
    assert cards(table.ann) == (0, [])


def test_two_hits_on_one_foe_do_not_wait_for_each_other(table):
    table.wound("Orc", 11)
    first, _ = landed(table), landed(table, who="Ben")
    assert table.ann.post("seat_roll", first, part="damage", typed="5").status_code == 204
    assert (cards(table.ben), table.turn) == ((0, ["lapsed"]), (1, "Ben"))


def test_handing_out_twice_makes_one_card(table):
    for token, bonus in (("a", 0), ("b", 0), ("c", 1)):
        assert (
            table.as_gm("roll", hand_over="on", who="Ann", bonus=bonus, token=token, **table.action).status_code == 204
        )
        assert cards(table.ann) == (1, [])
    assert Request.objects.get(status="handed").planned.sides[0].bonus == 1


def test_a_request_is_answered_however_the_gm_comes_to_roll_it(table):
    key = table.ask()
    table.as_gm("roll", who="Ben", request=key, **table.action)
    table.as_gm("roll", who="Ann", secret="on", **table.action)
    table.as_gm("roll", who="Ann", trait_0="brawl")
    assert cards(table.ann) == (1, [])
    table.as_gm("roll", who="Ann", bonus=2, **table.action)
    assert (cards(table.ann), table.as_gm("roll_request", key).status_code) == ((0, []), 422)


@pytest.mark.parametrize("end", ["roll_request", "answer_request"])
def test_what_is_resent_after_it_was_settled_is_not_new(table, end):
    table.as_gm(end, table.ask(token="asked"))
    table.ask(token="asked")
    table.as_gm(end, table.hand(who="Ann", token="handed", **table.action))
    assert table.as_gm("roll", hand_over="on", who="Ann", token="handed", **table.action).status_code == 204
    assert cards(table.ann)[0] == 0


def test_the_ends_that_write_nothing_for_the_player_still_reach_them(table):
    table.as_gm("roll_request", table.ask(), secret="on")
    assert (table.campaign.entries.latest("pk").is_secret, cards(table.ann)) == (True, (0, ["settled"]))

    table.as_gm("answer_request", table.hand(who="all", among=["Ann", "Ben"], **table.action))
    assert (cards(table.ann), cards(table.ben)) == ((0, ["settled", "called-off"]), (0, ["called-off"]))

    key = table.ask(mode="attack", target="Orc")
    flip(table.gm, ["Orc"], "hidden", True)
    assert "do not see Orc, so this will be secret" in table.client.get(table.campaign.get_absolute_url()).text
    table.as_gm("roll_request", key)
    assert cards(table.ann) == (0, ["settled"])

    table.ask(mode="parry")
    table.as_gm("end_fight")
    assert cards(table.ann) == (0, ["lapsed"])


def test_a_card_names_the_willpower_and_is_not_rolled_if_it_has_changed(d10, gm_client):
    table = Table(d10, gm_client)
    key = table.ask(willpower="on")
    (card,) = gm_client.get(d10.get_absolute_url()).context["regions"]["requests"]
    assert "Willpower −1 (5 → 4)" in card[1]
    shown = re.search(r'name="shown" value="(\w+)"', card[1])[1]
    perform(table.gm, GiveCondition(("Ann",), "Dazed", -1))
    assert "changed since it was shown" in table.as_gm("roll_request", key, shown=shown).text
    assert cards(table.ann) == (1, [])


def reading(table, line):
    return table.client.get(reverse("command_preview", args=[table.campaign.key]), {"command": line}).text


def test_no_act_is_refused_for_the_way_its_dice_fell(table):
    table.wound("Orc", 11)
    landed(table)
    assert all("Ann is waiting for may be dropped" in reading(table, line) for line in ("ben > orc", "orc -5"))
    table.attack("Ben", "Orc", "9")
    assert (cards(table.ann), table.turn) == ((0, ["lapsed"]), (1, "Ann"))


@pytest.mark.parametrize(("line", "part"), [("ann > orc ask", "attack"), ("ann magic > orc 2d6 ask", "side-0")])
def test_however_it_is_handed_out_a_roll_keeps_its_turn_and_its_weapon(table, line, part):
    table.give("Ann", table.gear("maul", kind="weapon", dice="5D10"), readied=False)
    table.as_gm("command", command=line)
    faces = table.faces["good"] if part == "attack" else "7 7"
    table.ann.post("seat_roll", Request.objects.get().key, part=part, typed=faces)
    for later in ("next", "ann draw maul"):
        assert "are on the table" in reading(table, later)
        assert "are on the table" in table.as_gm("command", command=later).text
    assert "typed" in table.client.get(table.campaign.get_absolute_url()).context["regions"]["requests"][0][1]


def test_handing_back_what_is_already_handed_out_leaves_one_card(table):
    table.hand(who="Ann", **table.action)
    assert table.as_gm("hand_back", table.ask()).status_code == 204
    assert cards(table.ann) == (1, [])


def test_another_spell_does_not_take_the_place_of_a_handed_one(table):
    table.next()
    for line in ("ann magic > orc 2d6 ask", "ann magic > ben 1d6 ask"):
        table.as_gm("command", command=line)
    assert cards(table.ann) == (2, [])
    assert "It answers the request of Ann" in reading(table, "ann magic > orc 1d4")


def test_a_parry_does_not_answer_an_adjusted_action(table):
    table.as_gm("roll", mode="attack", who="Orc", target="Ann", defence="parry", request=table.ask())
    assert (table.campaign.entries.latest("pk").kind, cards(table.ann)) == ("attack", (1, []))


def test_a_roll_made_impossible_by_an_edit_waits_for_the_gm_and_no_secret_ends_it(table):
    key = table.hand(who="all", among=["Ann", "Ben"], **table.action)
    amend(table["Ann"], archived=True)
    before = table.ben.everything()
    table.as_gm("command", command="!1d6")
    assert (table.ben.everything(), cards(table.ben)) == (before, (1, []))
    table.as_gm("answer_request", key)
    assert cards(table.ben) == (0, ["called-off"])


def test_an_attack_says_that_it_ignores_a_wish_to_parry(table):
    assert table.ann.post("seat_ask", mode="parry").status_code == 204
    assert "Ann has asked to parry" in reading(table, "orc attacks ann overrule")
    assert not any("asked to parry" in reading(table, f"orc > {rest} overrule") for rest in ("ann parry", "ben"))


def test_a_players_card_names_its_target_while_that_is_in_view(table):
    assert table.ann.post("seat_ask", mode="attack", target="Orc").status_code == 204
    assert re.search(r"Attack</b>\s*· Orc", table.ann.get().text)
    flip(table.gm, ["Orc"], "hidden", True)
    assert not re.search(r"· Orc", table.ann.get().text.partition("data-request")[2].partition("</button>")[0])


def test_the_card_of_an_ended_request_does_not_outlive_the_evening(table):
    table.ann.post("seat_ask", reason="Later?")
    table.hand(**BLOW)
    table.as_gm("answer_request", Request.objects.latest("pk").key)
    assert cards(table.ann) == (1, ["called-off"])
    close(table.gm, Closing({}, 0, "So it went."))
    assert cards(table.ann) == (1, [])
