"""Whatever the GM does, the turn holds, and Undo leads back to the start.

Many fights are played on the rules alone, where they are cheap, and some through the journal, with undos.
"""

import re
from dataclasses import replace
from functools import partial

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from campaign.journal.undo import blockers_of, undo
from campaign.refusal import Refusal
from rolls.combat import services as fights
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.rules.adjustments import ChangeVitality
from rolls.rules.combat.turns import EndBeat, Join, Leave
from rolls.rules.engine import resolve
from rolls.rules.initiative import Order
from rolls.rules.plans import Recruit
from tests.rolls.play.script import SPEED, attack_plan, state_of
from tests.rolls.rules.seeded_fight import SeededCup

NAMES = "ABCDE"
EXPECTED = re.compile("attack itself|already dead|no action left|no wound to heal")
names = st.sampled_from(NAMES)


def able(now):
    return {one.key for one in now.order.present if not one.out and now.actors[one.key].alive}


class RandomFight(RuleBasedStateMachine):
    def __init__(self, now, speed, seen):
        super().__init__()
        self.now, self.speed, self.seen = now, speed, seen
        # By standing act: the round, who used its action, and who let its turn go by.
        self.log = {}

    @initialize(speeds=st.tuples(*[st.integers(1, 3)] * len(NAMES)), seed=st.integers(0, 999))
    def start(self, speeds, seed):
        self.cup = SeededCup(seed)
        self.begin(dict(zip(NAMES, speeds, strict=True)))

    def begin(self, speeds):
        for name, speed in speeds.items():
            self.now = self.now.changed(name, ratings=self.now.actors[name].ratings | {self.speed: speed})
        self.act(Join(tuple(NAMES[:-1]), (0, 0, 1, 1)))

    def act(self, plan):
        self.now, _ = resolve(self.now, plan, self.cup)
        return object()

    def done(self, round_number, *, or_passed=False):
        deeds = (deed for deed in self.log.values() if deed[0] == round_number)
        return [key for _, spent, passed in deeds for key in (*spent, *(passed if or_passed else ()))]

    def play(self, plan, spent=(), passed=()):
        before, act = self.now, None
        try:
            act = self.act(plan)
        except Refusal as refusal:
            if not EXPECTED.search(str(refusal)):
                raise
        if act:
            self.log[act] = (before.order.round, spent, passed)
        self.seen.update(self.now.stance(name) for name in self.now.actors)
        self.check_nobody_was_skipped(before, self.now)

    def check_nobody_was_skipped(self, before, after):
        old, new = before.order, after.order
        assert new.round - old.round in (0, 1)
        for key in (able(before) & able(after)) - set(self.done(old.round, or_passed=True)):
            if old.beat is not None and (score := old.fighter(key).score) <= old.beat:
                assert new.round == old.round
                assert score <= new.beat

    @rule(place=st.integers(0, 2), victim=names, parry=st.booleans(), knock_out=st.booleans())
    def attack(self, place, victim, parry, knock_out):
        if acting := self.now.acting:
            attacker = acting[place % len(acting)]
            spent = [attacker, victim] if parry and self.now.fighter(victim) else [attacker]
            self.play(attack_plan(attacker, victim, parry=parry, knock_out=knock_out, bonus=6), spent)

    @rule(name=names, points=st.sampled_from(["5", "11", "30"]), heals=st.booleans())
    def wound_or_heal(self, name, points, heals):
        self.play(ChangeVitality((name,), points, heals))

    @rule(name=names)
    def come_or_go(self, name):
        self.play(Leave((name,)) if self.now.fighter(name) else Join((name,), (0,)))

    @rule()
    def next(self):
        self.play(EndBeat(), passed=self.now.acting)

    @invariant()
    def nobody_acts_twice(self):
        spent = self.done(self.now.order.round)
        assert len(spent) == len(set(spent))
        assert not set(self.now.acting) & set(spent)

    @invariant()
    def someone_acts_if_anyone_can(self):
        assert self.now.acting or not able(self.now)

    @invariant()
    def vitality_stays_in_range(self):
        assert all(0 <= actor.vitality.points <= 12 for actor in self.now.actors.values())


class JournalledFight(RandomFight):
    def __init__(self, scene, seen):
        super().__init__(None, None, seen)
        self.scene, self.savepoint, self.at_first = scene, transaction.savepoint(), None

    def begin(self, speeds):
        for name, speed in speeds.items():
            self.scene.set_speed(name, speed)
        fights.start(self.scene.gm, [Recruit(name) for name in NAMES[:-1]])
        self.at_first, self.now = state_of(self.scene.campaign), Table(self.scene.campaign).state(NAMES)

    def act(self, plan):
        entry = perform(self.scene.gm, plan, self.cup)
        self.now = Table(self.scene.campaign).state(NAMES)
        return entry if entry.pk else None

    @rule(back=st.integers(0, 3))
    def undo(self, back):
        if self.log:
            entry = list(self.log)[-1 - back % len(self.log)]
            blockers = blockers_of(entry)
            undo(self.scene.gm, entry.key, frozenset(blocker.key for blocker in blockers))
            for each in (entry, *blockers):
                del self.log[each]
            self.now = Table(self.scene.campaign).state(NAMES)
            self.seen.add("undone together" if blockers else "undone alone")

    def teardown(self):
        try:
            for entry in reversed(self.log):
                self.scene.undo(entry)
            assert self.at_first in (None, state_of(self.scene.campaign))
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_random_fights(scene):
    scene.add(**dict.fromkeys(NAMES, 1))
    empty, seen = replace(Table(scene.campaign).state(NAMES), order=Order()), set()
    machine = partial(RandomFight, empty, SPEED[scene.campaign.system], seen)
    run_state_machine_as_test(machine, settings=settings(max_examples=60, stateful_step_count=40))
    assert seen >= {"dying", "dead", "out", "passed", "spent", None}


def test_random_fights_with_undos(scene):
    scene.add(**dict.fromkeys(NAMES, 1))
    seen = set()
    machine = partial(JournalledFight, scene, seen)
    run_state_machine_as_test(machine, settings=settings(max_examples=8, stateful_step_count=25))
    assert seen >= {"undone together", "undone alone", "dead"}
