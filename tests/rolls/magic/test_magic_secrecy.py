"""An NPC's magic and a secret task change no byte of what a seat receives."""

import re

import pytest
from django.db import transaction

from rolls.magic.services import save_spell
from rolls.models import Request
from rolls.play.acts import perform
from rolls.requests.player_dice import hand_to_players
from rolls.rules.checks import Roll
from rolls.rules.dice.faces import TypedCup
from rolls.rules.magic.casting import Backlash, Spell
from rolls.rules.plans import Side
from rolls.tasks import services as tasks
from tests.rolls.magic.test_magic_on_phones import LANCE, Cabal
from tests.rolls.play.script import roll
from tests.seated import Phone, amend

DREAD = Spell("Dread", (("forces", 3),), "vulgar", 1)
CLIMB = Side("Ann", ("dexterity",))


@pytest.fixture
def cabal(empty_d10, gm_client):
    cabal = Cabal(empty_d10, gm_client)
    cabal.tv = Phone(empty_d10)
    return cabal


def received(cabal, play, *, secret):
    """What the seats hold at each step that `play` yields, but for random keys and times. Then it is rolled back."""
    steps = []
    with transaction.atomic():
        for _ in play(secret):
            text = "".join(seat.get("seat_stream").text for seat in (cabal.ann, cabal.tv))
            text += cabal.ann.get("seat_chances", mode="magic").text
            keys = [*cabal.campaign.entries.values_list("key"), *Request.objects.values_list("key")]
            for (key,) in keys:
                text = text.replace(key, "KEY")
            steps.append(re.sub(r"\d{4}-\d\d-\d\dT[\d:.+-]+|\d\d?:\d\d", "TIME", text))
        transaction.set_rollback(True)
    return steps


def test_an_npcs_spheres_costs_and_backlash_reach_no_player(cabal):
    def play(secret):
        spell, foe = DREAD if secret else Spell(), Side("Foe", magic=True, difficulty=6)
        if secret:
            save_spell(cabal.gm, "Foe", LANCE | {"name": "Dread"})
        roll(cabal.campaign, "7 7 2", foe, spell=spell)
        if secret:
            perform(cabal.gm, Backlash("Foe"), TypedCup("7 7 2 2 2"))
            assert cabal.now_with("Foe").gauges["paradox"].points == 3
        hand_to_players(cabal.gm, Roll((foe, CLIMB), opposed=True, spell=spell))
        yield

    plain = received(cabal, play, secret=False)
    assert "Roll against your opponent" in plain[0]
    assert received(cabal, play, secret=True) == plain


def test_a_secret_task_and_the_rolls_into_it_reach_no_player(cabal):
    def play(secret):
        task = cabal.task("Doom", secret=True) if secret else ""
        cabal.ask()
        roll(cabal.campaign, "7 7", CLIMB, task=task)
        roll(cabal.campaign, "7 7 7 2", CLIMB, Side("Ben", ("dexterity",)), task=task)
        hand_to_players(cabal.gm, Roll((CLIMB,), task=task))
        yield
        cabal.ann.post("seat_roll", Request.objects.get(status="handed").key, part="side-0", typed="7 2")
        assert [each.progress for each in cabal.now.tasks.values()] == [6] * secret
        yield

    plain = received(cabal, play, secret=False)
    assert "The GM asks you to roll" in plain[0]
    assert received(cabal, play, secret=True) == plain


def test_no_answer_tells_a_secret_task_or_an_unseen_target_from_none(cabal):
    spell, secret, ended = cabal.save(), cabal.task("Doom", secret=True), cabal.task("Past", secret=True)
    tasks.edit(cabal.gm, ended, {"progress": 10})
    (refusal,) = {cabal.ann.post("seat_ask", mode="magic", into=key).text for key in (secret, ended, "none")}
    assert "no longer under way" in refusal
    assert len({cabal.ann.get("seat_chances", mode="magic", into=key).text for key in (secret, ended, "none")}) == 1

    amend(cabal["Foe"], hidden=True)
    amend(cabal["Ben"], in_scene=False)
    (refusal,) = {cabal.ann.post("seat_ask", saved=spell, aim=key).text for key in ("Foe", "Ben", "none")}
    assert "no longer in view" in refusal
