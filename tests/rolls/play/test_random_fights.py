"""Whatever the GM does, the turn holds, and Undo leads back to the start."""

from contextlib import suppress

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from campaign.journal.undo import blockers_of, undo
from campaign.refusal import Refusal
from rolls.rules import initiative
from tests.rolls.play.script import state_of

SPEEDS = {"A": 3, "B": 3, "C": 2, "D": 1}
names = st.sampled_from([*SPEEDS, "E"])


def able(now):
    return {f.key for f in now.order.present if not f.out and now.actors[f.key].alive}


class RandomFight(RuleBasedStateMachine):
    def __init__(self, scene):
        super().__init__()
        self.scene, self.start = scene, state_of(scene.campaign)
        self.savepoint = transaction.savepoint()
        self.now = scene.now
        # By standing entry: the round, who used its action, and who let its turn go by.
        self.log = {}

    def done(self, round_number, *, or_passed=False):
        deeds = (deed for deed in self.log.values() if deed[0] == round_number)
        return [key for _, spent, passed in deeds for key in (*spent, *(passed if or_passed else ()))]

    def play(self, act, spent=(), passed=()):
        before = self.now
        with suppress(Refusal):
            entry = act()
            if entry.pk:
                self.log[entry] = (before.order.round, spent, passed)
        self.now = self.scene.now
        self.check_nobody_was_skipped(before, self.now)

    def check_nobody_was_skipped(self, before, after):
        old, new = before.order, after.order
        assert new.round - old.round in (0, 1)
        for key in (able(before) & able(after)) - set(self.done(old.round, or_passed=True)):
            if old.beat is not None and (score := old.fighter(key).score) <= old.beat:
                assert new.round == old.round
                assert score <= new.beat

    @rule(
        place=st.integers(0, 2),
        victim=names,
        damage=st.integers(1, 10),
        parry=st.sampled_from(["", "good", "miss"]),
        knock_out=st.booleans(),
    )
    def attack(self, place, victim, damage, parry, knock_out):
        if acting := initiative.acting(self.now.order):
            attacker = acting[place % len(acting)].key
            spent = [attacker, victim] if parry and self.now.order.fighter(victim) else [attacker]
            self.play(lambda: self.scene.attack(attacker, victim, damage, parry=parry, knock_out=knock_out), spent)

    @rule(name=names, points=st.sampled_from([5, 11, 30]), heals=st.booleans())
    def wound_or_heal(self, name, points, heals):
        self.play(lambda: self.scene.wound(name, points, heals=heals))

    @rule(name=names)
    def come_or_go(self, name):
        self.play(lambda: self.scene.leave(name) if self.now.order.fighter(name) else self.scene.join(name))

    @rule()
    def next(self):
        self.play(self.scene.next, passed=[fighter.key for fighter in initiative.acting(self.now.order)])

    @rule(back=st.integers(0, 3))
    def undo(self, back):
        if self.log:
            entry = list(self.log)[-1 - back % len(self.log)]
            blockers = blockers_of(entry)
            undo(self.scene.gm, entry.key, frozenset(blocker.key for blocker in blockers))
            for each in (entry, *blockers):
                del self.log[each]
            self.now = self.scene.now

    @invariant()
    def nobody_acts_twice(self):
        spent = self.done(self.now.order.round)
        assert len(spent) == len(set(spent))
        assert not {fighter.key for fighter in initiative.acting(self.now.order)} & set(spent)

    @invariant()
    def someone_acts_if_anyone_can(self):
        assert initiative.acting(self.now.order) or not able(self.now)

    @invariant()
    def vitality_stays_in_range(self):
        assert not self.scene.campaign.characters.exclude(vitality__range=(0, 12)).exists()

    def teardown(self):
        try:
            for entry in reversed(self.log):
                self.scene.undo(entry)
            assert state_of(self.scene.campaign) == self.start
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_random_fights(scene):
    scene.start(**SPEEDS)
    scene.add(E=2)
    run_state_machine_as_test(lambda: RandomFight(scene), settings=settings(max_examples=6, stateful_step_count=25))
