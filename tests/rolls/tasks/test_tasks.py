"""Rolls that add up."""

import re
from unittest.mock import patch

import pytest
from django.urls import reverse
from django.utils.html import escape

from campaign import limits
from campaign.journal.undo import Blocked
from campaign.web.tags import percent
from rolls.house_rules.services import change_settings
from rolls.magic.services import save_spell
from rolls.models import HouseRules, Request, Task
from rolls.play import acts
from rolls.play.table import Table
from rolls.requests.player_dice import settle
from rolls.rules import pool
from rolls.rules.checks import Roll
from rolls.rules.dice.faces import TypedCup
from rolls.rules.plans import Side
from rolls.rules.tasks import Opening
from rolls.tasks import services as tasks
from tests.rolls.commands.box import reading, run
from tests.rolls.play.script import Scene, refused, roll, roll_again
from tests.seated import Phone, amend
from tests.tables import by_gm, named

ANN, BEN = Side("Ann", magic=True), Side("Ben", ("dexterity",))


@pytest.fixture
def scene(empty_d10):
    scene = Scene(empty_d10)
    scene.add(Ann=2, Ben=2)
    return scene


def opened(scene, total, most_rolls=None):
    tasks.open_task(scene.gm, Opening("Ritual", total, most_rolls))
    return Task.objects.latest("pk").key


def tally():
    task = Task.objects.latest("pk").figures
    return task.progress, task.rolls, task.state


@pytest.mark.both_databases
def test_anyone_adds_to_it_until_it_is_done_and_undo_unwinds_it(scene):
    first = roll(scene.campaign, "7 7", ANN, opens=Opening("Ritual", 4))
    key = Task.objects.get().key
    roll(scene.campaign, "1 2", BEN, task=key)
    assert tally() == (2, 2, "open")
    last = acts.perform(scene.gm, tasks.next_roll(Task.objects.get()), TypedCup("8 9"))
    assert (tally(), last.for_players.sides[0].who.name, last.for_players.task.state) == ((4, 3, "done"), "Ben", "done")
    with refused(scene.campaign, "already done"):
        roll(scene.campaign, "7 7", ANN, task=key)
    with pytest.raises(Blocked):
        scene.undo(first)
    scene.undo(last)
    assert tally() == (2, 2, "open")


def test_rolling_its_first_entry_again_goes_into_the_same_task(scene):
    roll_again(scene.campaign, roll(scene.campaign, "7 7", ANN, opens=Opening("Ritual", 200)).key)
    assert (Task.objects.count(), tally()[1]) == (1, 2)


def test_it_fails_when_the_rolls_run_out_or_on_a_botch(scene):
    key = opened(scene, 9, 3)
    roll(scene.campaign, "7 7 / 7 2", ANN, BEN, task=key)
    with refused(scene.campaign, "only 1 left"):
        roll(scene.campaign, "7 7 / 7 2", ANN, BEN, task=key)
    roll(scene.campaign, "7 7", ANN, task=key)
    assert tally() == (5, 3, "failed")
    with refused(scene.campaign, "already failed"):
        roll(scene.campaign, "7 7", ANN, task=key)

    change_settings(scene.gm, {"botch": "no-success"})
    roll(scene.campaign, "1 2", ANN, task=opened(scene, 9))
    assert tally() == (0, 1, "failed")


def test_a_d20_success_adds_its_margin_and_at_least_one(empty_d20):
    scene = Scene(empty_d20)
    scene.add(Ann=2)
    key, progress = opened(scene, 20), []
    for face in ("1", "5", "6"):
        roll(empty_d20, face, Side("Ann", ("finesse",)), task=key)
        progress.append(tally()[0])
    assert progress == [4, 5, 5]


def test_its_odds_are_for_what_is_left(scene):
    key = opened(scene, 6, 4)
    roll(scene.campaign, "7 7", ANN, task=key)
    chances = acts.preview(Table(scene.campaign), Roll((ANN,), task=key)).ready.effort.chances
    assert list(map(float, chances)) == pytest.approx(
        [float(pool.chance_within(2, 6, 4, rolls)) for rolls in (1, 2, 3)]
    )
    assert len(acts.preview(Table(scene.campaign), Roll((ANN,), task=opened(scene, 6))).ready.effort.chances) == 10


def test_continue_counts_once_and_is_refused_from_a_stale_bar(scene, gm_client):
    roll(scene.campaign, "7 7", ANN, opens=Opening("Ritual", 200))
    task = Task.objects.get()
    shown = acts.preview(Table(scene.campaign), tasks.next_roll(task)).fingerprint
    address = reverse("continue_task", args=[scene.campaign.key, task.key])
    answers = [gm_client.post(address, {"shown": shown, "token": token}).status_code for token in "aab"]
    assert (answers, tally()[1]) == ([204, 204, 422], 2)


def test_it_stays_until_put_away_and_only_so_many_are_open(scene):
    keys = [opened(scene, 5) for _ in range(limits.OPEN_TASKS)]
    with refused(scene.campaign, "At most 50"):
        opened(scene, 5)
    tasks.edit(scene.gm, keys[0], {"put_away": True})
    assert list(Table(scene.campaign).tasks) == keys[1:]
    with refused(scene.campaign, "no longer under way"):
        roll(scene.campaign, "7 7", ANN, task=keys[0])


def test_a_public_task_gives_away_no_npcs_spell_and_no_hidden_helper(scene, gm_client):
    amend(scene["Ben"], is_player=False)
    saved = save_spell(scene.gm, "Ben", {"name": "Dread", "needed": 9})
    fields = {"who": "Ben", "saved": saved.key, "add_up": "on", "total": 12, "willpower": "on", "typed": "7 7"}
    assert gm_client.post(reverse("roll", args=[scene.campaign.key]), fields).status_code == 204
    assert (Task.objects.get().name, tally()) == ("Long task", (3, 1, "open"))
    amend(scene["Ben"], hidden=True)
    with refused(scene.campaign, "Ben is hidden"):
        roll(scene.campaign, "7 7 / 7 7", ANN, BEN, task=Task.objects.get().key)


def test_continue_follows_the_secret_of_the_screen(d10, gm_client):
    run(d10, "task lock *90", "!bob dex into lock = 2 2 2 2")
    address = reverse("continue_task", args=[d10.key, Task.objects.get().key])
    for secret in ("", "on", ""):
        with patch("secrets.randbelow", lambda _sides: 3):
            gm_client.post(address, {"secret": secret})
        assert d10.entries.latest("pk").is_secret == bool(secret)
    with patch("secrets.randbelow", lambda _sides: 3):
        assert [run(d10, line).is_secret for line in ("!continue", "continue")] == [True, False]


def test_players_see_the_odds_of_what_heroes_roll_in_the_open(d20):
    def odds():
        return re.findall(r"data-task-chance>([^<]*)", Phone(d20).get().text)

    run(d20, "task beacon *40 5r", "thorveld pow+phy into beacon = 5")
    effort = reading(d20, "continue").about["preview"].ready.effort
    assert odds() == [escape(percent(effort.chances[-1]))]
    for line in ("!thorveld pow+phy into beacon = 19", "pirate pow+phy into beacon = 19"):
        run(d20, line)
        assert odds() == []
        run(d20, "undo")
    amend(HouseRules.of(d20), players_see_odds=False)
    assert odds() == []


@pytest.mark.both_databases
def test_after_a_helpers_roll_each_goes_on_with_their_own(d10, gm_client):
    run(d10, "task lock *90", "bob dex into lock = 7 2 2 2", "jeanne per into lock = 7 2 2 2")
    run(d10, "!bob str into lock = 7 2 2")
    key, bob = Task.objects.get().key, Phone(d10, "Bob")
    assert "Go on with “lock”" in bob.get().text
    assert "Go on with" not in Phone(d10, "Idriss").get().text
    assert "no roll to repeat" in Phone(d10, "Idriss").post("seat_continue", key).text

    bob.post("seat_continue", key, reason="Nearly there")
    with patch("secrets.randbelow", lambda _sides: 3):
        settle(by_gm(d10), Request.objects.get().key)
        assert Table(d10).tasks[key].last_roll["sides"][0]["traits"] == ["dexterity"], "His last open roll."
        assert "Jeanne continues" in gm_client.get(d10.get_absolute_url()).text
        gm_client.post(reverse("continue_task", args=[d10.key, key]), {"who": named(d10, "Jeanne").key})
    assert Table(d10).tasks[key].last_roll["sides"][0]["traits"] == ["perception"]
    assert tally() == (3, 5, "open")


@pytest.mark.parametrize("moving_on", ["new scene Dawn", "fight bob,sbire", "chapter Dawn"])
def test_a_task_that_is_over_leaves_the_phones_when_the_story_moves_on(d10, moving_on):
    bob = Phone(d10, "Bob")
    run(d10, "task ritual *2", "maelle magic into ritual = 7 7 2", "!note Aside")
    with refused(d10, "No task is under way"):
        run(d10, "continue")
    assert 'data-task="ritual"' in bob.get().text
    run(d10, "task lock *9")
    bob.news()
    run(d10, moving_on)
    assert '"tasks"' in bob.news()
    assert re.findall('data-task="(.*?)"', bob.get().text) == ["lock"]
    run(d10, "undo")
    assert 'data-task="ritual"' in bob.get().text
