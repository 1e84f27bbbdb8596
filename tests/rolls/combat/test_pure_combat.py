"""The journalled game is the pure one, and an undo never leaves a fight that could not have been played."""

import pickle
import subprocess
import sys
from unittest.mock import patch

import pytest

from campaign.journal.undo import Blocked, undo
from campaign.sheets.services import set_archived
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.rules import engine as combat
from rolls.rules.adjustments import GiveCondition
from rolls.rules.combat.attacks import Attack
from rolls.rules.combat.strikes import Strike
from rolls.rules.combat.turns import TakeTurn
from rolls.rules.dice.faces import TypedCup
from rolls.rules.draft import Draft
from rolls.rules.plans import Plan, Ready
from tests.campaign.journal.edits import record
from tests.rolls.commands.box import run
from tests.rolls.play.script import FACES, refused, state_of
from tests.rolls.rules.seeded_fight import SeededCup, next_plan
from tests.tables import by_gm, named


@pytest.mark.parametrize("system", ["d10", "d20"])
def test_a_seeded_fight_without_django_gives_the_same_events_as_the_journalled_one(demos, system):
    campaign = demos[system]
    run(campaign, "fight")
    perform(by_gm(campaign), GiveCondition(tuple(Table(campaign).now.actors), "Dazed", -1, 2))
    start, cup, journalled = Table(campaign).now, SeededCup(), []

    def resolve(*arguments, real=combat.resolve):
        journalled.append(real(*arguments))
        return journalled[-1]

    with patch.object(combat, "resolve", resolve):
        while plan := next_plan(Table(campaign).now, cup.random):
            perform(by_gm(campaign), plan, cup)

    command = [sys.executable, "-m", "tests.rolls.rules.seeded_fight"]
    state, events = pickle.loads(subprocess.check_output(command, input=pickle.dumps(start)))
    assert len(events) > 3
    assert events == [each for _, each in journalled]
    assert state == Table(campaign).now


def test_any_number_of_attackers_and_targets_make_one_entry(scene):
    scene.start(A=3, B=3, C=2, D=1)
    scene.give("D", scene.gear("plate", kind="armour", protection=2))
    before, faces = state_of(scene.campaign), FACES[scene.campaign.system]
    plan = Attack((Strike("A", ("C", "D")), Strike("B", ("C",), parry=True)))
    entry = perform(scene.gm, plan, TypedCup(f"{faces['good']} 5 / {faces['good']} / {faces['miss']} / 3"))
    assert ([scene[name].vitality for name in "CD"], scene.turn) == ([4, 9], (1, "D"))
    assert [len(strike.blows) for strike in entry.for_players.strikes] == [2, 1]
    scene.undo(entry)
    assert state_of(scene.campaign) == before
    with refused(scene.campaign, "cannot be parried"):
        perform(scene.gm, Attack((Strike("A", ("C", "D"), parry=True),)))


def test_two_gauge_moves_in_one_entry_spend_two_points(d10):
    bob = named(d10, "Bob")

    class Twice(Plan):
        def begin(self, draft: Draft):
            for _ in range(2):
                draft.move_gauge(bob.key, draft.state.game.traits["willpower"], -1)
            return Ready()

    table = Table(d10)
    state, events = combat.resolve(table.state([bob.key]), Twice(), TypedCup(""))
    with record(d10) as recording:
        table.save(state, events, recording)
    assert bob.ratings.get(trait__key="willpower").current == 3


@pytest.mark.parametrize("mistake", [lambda scene: scene.wound("C", 12), lambda scene: archive(scene, "C")])
def test_who_was_played_past_comes_back_only_with_what_was_played_since(scene, mistake):
    scene.start(A=4, B=3, C=2, D=1)
    entry = mistake(scene)
    turns = [perform(scene.gm, TakeTurn((name,), "brief")) for name in "AB"]
    assert scene.turn == (1, "D")
    with pytest.raises(Blocked) as blocked:
        scene.undo(entry)
    assert turns[-1] in blocked.value.blockers
    undo(scene.gm, entry.key, frozenset(each.key for each in blocked.value.blockers))
    while scene.turn[1] in "AB":
        scene.next()
    assert scene.turn == (1, "C")


def archive(scene, key):
    set_archived(scene.gm, key, True)
    return scene.campaign.entries.latest("pk")


def test_a_death_is_undone_alone_while_no_turn_has_been_lost(scene):
    scene.start(A=4, B=3, C=2)
    scene.next()
    deaths = [scene.wound(name, 12) for name in "AC"]
    scene.heal("C", 1)
    scene.next()
    scene.undo(deaths[0])
    assert (scene["A"].vitality, scene.turn) == (12, (1, "C"))


def test_a_fall_does_not_outlive_its_wound(scene):
    scene.start(A=2, B=2, C=1)
    wound, fall = scene.wound("B", 12), scene.next()
    assert [who.name for who in fall.for_gm.died] == ["B"]
    with pytest.raises(Blocked) as blocked:
        scene.undo(wound)
    assert blocked.value.blockers == [fall]
