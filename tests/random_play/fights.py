"""A bout of fighting: whatever the GM does, the turn holds.

Many fights are played on the rules alone, where they are cheap, and some in a run, with undos.
"""

import re
from dataclasses import replace
from random import Random

from campaign.journal.undo import blockers_of
from campaign.refusal import Refusal
from rolls.combat import services as fights
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.rules.adjustments import ChangeVitality
from rolls.rules.combat.turns import EndBeat, Join, Leave
from rolls.rules.engine import resolve
from rolls.rules.initiative import Order
from rolls.rules.plans import Recruit
from tests.random_play.run import Run, undo_with_what_is_offered
from tests.rolls.play.script import attack_plan
from tests.rolls.rules.seeded_fight import SeededCup

NAMES = "ABCDE"
EXPECTED = re.compile("attack itself|already dead|no action left|no wound to heal")


def able(now):
    return {one.key for one in now.order.present if not one.out and now.actors[one.key].alive}


class FightOnTheRules:
    def __init__(self, seed):
        self.chance, self.cup, self.now = Random(seed), SeededCup(seed), None
        self.moves = [self.attack, self.attack, self.wound_or_heal, self.come_or_go, self.next]
        self.speeds = {name: self.chance.randint(1, 3) for name in NAMES}
        self.seen = set()
        # By standing act: the round, who used its action, and who let its turn go by.
        self.log = {}

    def begin(self, state, speed):
        self.now = replace(state, order=Order())
        for name, value in self.speeds.items():
            self.now = self.now.changed(name, ratings=self.now.actors[name].ratings | {speed: value})
        self.act(Join(tuple(NAMES[:-1]), (0, 0, 1, 1)))

    def act(self, plan):
        """Gives what names the act in the log, or None if nothing was done."""
        try:
            self.now, _ = resolve(self.now, plan, self.cup)
        except Refusal as refusal:
            if not EXPECTED.search(str(refusal)):
                raise
            return None
        return object()

    def play(self, steps):
        for _ in range(steps):
            self.chance.choice(self.moves)()
            spent = self.done(self.now.order.round)
            assert len(spent) == len(set(spent)), "someone acted twice"
            assert not set(self.now.acting) & set(spent), "someone may act twice"
            assert self.now.acting or not able(self.now), "nobody acts, though someone can"
            assert all(0 <= actor.vitality.points <= 12 for actor in self.now.actors.values())
        return self.seen

    def done(self, round_number, *, or_passed=False):
        deeds = (deed for deed in self.log.values() if deed[0] == round_number)
        return [key for _, spent, passed in deeds for key in (*spent, *(passed if or_passed else ()))]

    def attempt(self, plan, spent=(), passed=()):
        before = self.now
        if act := self.act(plan):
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

    def attack(self):
        if acting := self.now.acting:
            attacker, victim = self.chance.choice(acting), self.chance.choice(NAMES)
            parry, knock_out = self.chance.choices((True, False), k=2)
            spent = [attacker, victim] if parry and self.now.fighter(victim) else [attacker]
            self.attempt(attack_plan(attacker, victim, parry=parry, knock_out=knock_out, bonus=6), spent)

    def wound_or_heal(self):
        name, points, heals = map(self.chance.choice, (NAMES, ("5", "11", "30"), (True, False)))
        self.attempt(ChangeVitality((name,), points, heals))

    def come_or_go(self):
        name = self.chance.choice(NAMES)
        self.attempt(Leave((name,)) if self.now.fighter(name) else Join((name,), (0,)))

    def next(self):
        self.attempt(EndBeat(), passed=self.now.acting)


class FightInARun(FightOnTheRules):
    def __init__(self, gm, scene, seed):
        super().__init__(seed)
        self.moves.append(self.undo)
        for name, speed in self.speeds.items():
            scene.set_speed(name, speed)
        fights.start(scene.gm, [Recruit(name) for name in NAMES[:-1]])
        self.run = Run(gm, scene.campaign, self.chance)
        self.run.expects = lambda refusal: EXPECTED.search(str(refusal))
        self.now = Table(scene.campaign).state(NAMES)

    def act(self, plan):
        step = self.run.calls(perform, plan, self.cup)
        self.now = Table(self.run.campaign).state(NAMES)
        return step.entries[0] if step and step.entries else None

    def undo(self):
        if self.log:
            entry = self.chance.choice(list(self.log)[-4:])
            blockers = blockers_of(entry)
            assert self.run.calls(undo_with_what_is_offered, entry.key)
            for each in (entry, *blockers):
                del self.log[each]
            self.now = Table(self.run.campaign).state(NAMES)
            self.seen.add("undone together" if blockers else "undone alone")
