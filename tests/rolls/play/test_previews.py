"""An act is what its preview showed: every cost is named first, and one whose meaning has changed is refused."""

import json
import re

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from rolls.combat import services as fights
from rolls.play.table import Table
from rolls.rules.plans import Recruit
from tests.rolls.commands.box import preview, run
from tests.rolls.play.script import key_of, state_of
from tests.seated import amend
from tests.tables import by_gm, named


class Box:
    def __init__(self, client, campaign):
        self.client, self.campaign = client, campaign

    def reads(self, line):
        answer = preview(self.client, self.campaign, line)
        self.shown = answer.context.get("shown", "")
        return " ".join(strip_tags(answer.text).split())

    def post(self, route, *keys, **data):
        return self.client.post(reverse(route, args=[self.campaign.key, *keys]), data)

    def enter(self, line, **data):
        return self.post("command", command=line, shown=self.shown, **data)


@pytest.fixture
def box(gm_client, d10):
    return Box(gm_client, d10)


def test_the_odds_of_a_fixed_wound_take_no_armour_off(box, d10):
    assert "0 % to kill" in box.reads("maelle magic > sbire 9")
    assert "74 % to kill" in box.reads("maelle magic > sbire 10")
    assert "100 % to kill" in box.reads("sbire -10")
    run(d10, "maelle magic > sbire 10 = 7 7 7")
    assert named(d10, "Sbire").vitality == 0


@pytest.mark.parametrize(
    ("line", "meanwhile"),
    [
        ("> sbire1", "next"),
        ("undo", "jeanne -1"),
        ("next", "next"),
        ("bob dex+ath", "bob is dazed -1"),
        ("idriss > sbire1", "sbire1 -8"),
        ("idriss > sbire1", "sbire1 hide"),
        ("all per", "jeanne -99"),
    ],
)
def test_a_line_whose_meaning_has_changed_is_refused_until_it_is_read_again(box, d10, line, meanwhile):
    run(d10, "fight idriss,bob,2x sbire", "bob -1")
    box.reads(line)
    run(d10, meanwhile)
    before = state_of(d10), d10.entries.count()
    assert "changed since it was shown" in box.enter(line).text
    assert (state_of(d10), d10.entries.count()) == before
    box.reads(line)
    assert [box.enter(line, token="once").status_code for _ in range(2)] == [204, 204]
    assert d10.entries.count() == before[1] + 1


def test_what_does_not_bear_on_a_line_does_not_stop_it(box, d10):
    box.reads("bob dex+ath")
    run(d10, "bob -1", "maelle willpower -1", "note Rain")
    assert box.enter("bob dex+ath").status_code == 204


@pytest.mark.parametrize(
    ("before", "line", "named_first"),
    [
        ([], "bob dex+ath wp", "Bob · Willpower −1 (5 → 4)"),
        ([], "vesper > bob", "Vesper will appear"),
        ([], "vesper magic > bob 1d6", "Vesper will appear"),
        ([], "bob > vesper", "do not see Vesper, so this will be secret"),
        ([], "bob per vs vesper", "do not see Vesper, so this will be secret"),
        (["bob -99"], "bob dex", "Bob is dead"),
        (["bob -99"], "bob,jeanne -1", "Bob is dead"),
        (["bob -99"], "maelle magic > bob 2", "Bob is dead"),
        (["bob -99"], "bob +1", "Bob is dead, and will come back"),
        (["fight idriss,sbire"], "idriss > sbire parry", "It takes the action of Sbire"),
        (["fight maelle,sbire"], "maelle magic", "It takes the action of Maëlle"),
        (["fight idriss,sbire"], "idriss draw bare", "It takes the action of Idriss"),
        (["fight idriss,sbire"], "sbire brief", "out of turn"),
        (["fight idriss,sbire", "idriss -99"], "next", "Idriss is dying, and will fall"),
        (["fight idriss,sbire", "idriss -99"], "idriss > sbire", "Idriss is dying, and will fall"),
        (["fight idriss,sbire", "bob -99"], "join bob", "Bob (0 HP)"),
        ([], "vesper hide", "nothing will change"),
        (["bob willpower -1"], "tous volonte +1", "The gauge of Jeanne can go no further"),
    ],
)
def test_costs_and_consequences_are_named_first(box, d10, before, line, named_first):
    run(d10, *before)
    assert named_first in box.reads(line)
    assert box.enter(line).status_code == 204


def test_a_preview_refuses_what_enter_would(box, d10):
    run(d10, "fight idriss,bob,sbire", "jeanne -99")
    for line, cause in {
        "fight": "already running",
        "bob dex ask": "No player may roll",
        "bob draw knife": "already has that in hand",
        "join bob": "Bob is already in the fight",
        "bob pass": "not the turn of Bob",
        "maelle leave": "not in the fight",
        "bob hide": "cannot be hidden",
        "bob +1": "no wound to heal",
        "jeanne -1": "Jeanne is already dead",
        "bob not dazed": "no condition",
        "bob willpower +1": "cannot go to 6",
        "bob dex = 3 9": "Too few dice",
        "note": "needs some text",
    }.items():
        assert cause in box.reads(line), line
        assert cause in box.enter(line).text, line


def test_a_group_moves_each_gauge_as_far_as_it_can(d10):
    run(d10, "bob willpower -1", "idriss willpower -3")
    moves = run(d10, "tous volonte +2").for_gm.moves
    assert [(move.who.name, move.after) for move in moves] == [("Bob", 5), ("Idriss", 4)]


def test_a_gauge_that_starts_empty_rolls_its_points(box, d10, gm_client):
    run(d10, "bob paradox +3", "bob willpower -2")
    assert "Paradox 3 = 3 dice" in box.reads("bob paradox")
    assert "Willpower 5 = 5 dice" in box.reads("bob willpower")
    slots = gm_client.get(d10.get_absolute_url()).context["panel"].slots
    assert {button.key: button.value for button in slots[-1].others[-1][1]}["paradox"] == 3


@pytest.mark.parametrize(("amount", "heals", "left"), [("+3", "", 13), ("3", "", 7), ("−3", "", 7), ("+3", "on", 13)])
def test_the_sign_typed_in_the_vitality_dialog_decides(box, d10, amount, heals, left):
    run(d10, "bob -5")
    box.post("vitality", key_of(d10, "Bob"), amount=amount, heals=heals)
    assert named(d10, "Bob").vitality == left


def test_only_newcomers_are_said_to_join_and_an_ally_comes_back_as_one(box, d10):
    sbire = key_of(d10, "Sbire")
    fights.start(by_gm(d10), [Recruit(key_of(d10, "Bob")), Recruit(sbire, side=0)])
    assert [who.name for who in run(d10, "join bob,jeanne").for_gm.fighters] == ["Jeanne"]
    for rejoin in (lambda: run(d10, "join sbire"), lambda: box.post("join_fight", fighters=sbire)):
        run(d10, "sbire leave")
        rows = box.client.get(reverse("roster", args=[d10.key])).context["rows"]
        assert {row["character"].key: row["side"] for row in rows}[sbire] == 0
        rejoin()
        assert Table(d10).now.fighter(sbire).side == 0


@pytest.mark.parametrize(("words", "dodge"), [("dodge", True), ("parry dex+ath", True), ("parry dex+bra", False)])
def test_only_the_traits_of_a_dodge_make_one(box, d10, words, dodge):
    assert ("Dodge" in box.reads(f"idriss > bob {words}")) is dodge
    assert run(d10, f"idriss > bob {words}").for_gm.strikes[0].dodge is dodge


def test_roll_again_refuses_a_retired_skill(box, d10):
    entry = run(d10, "bob dex+drive")
    amend(d10.traits.get(key="drive"), retired=True)
    assert "Drive is retired" in box.post("roll_again", entry.key).text


def test_roll_again_first_shows_a_roll_that_would_do_more(box, d10):
    plain, spell = run(d10, "bob dex"), run(d10, "maelle magic > sbire 1d4")
    assert box.post("roll_again", plain.key).status_code == 204
    run(d10, "bob -99")
    for entry, warning in ((plain, "Bob is dead"), (spell, "damage on average")):
        count, asked = d10.entries.count(), box.post("roll_again", entry.key)
        assert (warning in asked.text, d10.entries.count()) == (True, count)
        shown = re.search(r'name="shown" value="(\w+)"', asked.text)[1]
        assert (box.post("roll_again", entry.key, shown=shown).status_code, d10.entries.count()) == (204, count + 1)


def test_a_stale_tab_ends_no_other_fight_and_spends_no_later_action(box, d10):
    run(d10, "fight idriss,sbire")
    seen = Table(d10).fight.key
    run(d10, "end", "fight idriss,sbire")
    assert "another has begun" in box.post("end_fight", fight=seen).text
    run(d10, "next")
    assert "no longer the turn" in box.post("turn", key_of(d10, "Idriss"), deed="brief", in_turn="on").text


def test_a_recent_roll_is_repeated_whatever_order_its_traits_were_typed_in(box, d10):
    run(d10, "bob ath+dex")
    ((_, _, fields),) = box.client.get(d10.get_absolute_url()).context["panel"].repeats
    assert box.post("roll", **json.loads(fields)).status_code == 204


def test_a_line_that_was_read_as_refused_is_not_run_unseen(box, d10):
    assert "No fight is running" in box.reads("next")
    run(d10, "fight")
    assert "changed since it was shown" in box.enter("next").text


def test_the_hidden_who_are_left_out_of_a_public_roll_are_named(box, d10):
    run(d10, "sbire hide")
    assert "do not see Sbire, and will be told nothing" in box.reads("bob,sbire per")
    assert "will not be told" not in box.reads("!bob,sbire per")


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("bob dex difficulté 8", "diff.&nbsp;8"),
        ("2d6 secret", "start the line with !"),
        ("bob dex secret", "start the line with !"),
        ("aide", "? for the syntax"),
    ],
)
def test_words_that_come_naturally_are_understood_or_explained(box, line, read):
    assert read in box.reads(line)
