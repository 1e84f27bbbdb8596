"""A fight whose choices and dice come from one seed. As a program, it plays a pickled state with Django shut out."""

import pickle
import sys
from random import Random

if __name__ == "__main__":
    sys.modules["django"] = None

from rolls.rules import initiative
from rolls.rules.combat.attacks import Attack
from rolls.rules.combat.strikes import Strike, parry_obstacle
from rolls.rules.dice.faces import RandomCup
from rolls.rules.engine import resolve


class SeededCup(RandomCup):
    def __init__(self, seed=1):
        self.random = Random(seed)

    def draw(self, sides):
        return self.random.randint(1, sides)


def next_plan(state, random):
    """Nothing once one side is left."""
    if len(initiative.sides_left(state.order, state.shapes)) < 2:
        return None
    key = state.acting[0]
    foes = [one.key for one in state.order.present if one.side != state.fighter(key).side]
    target = state.actors[random.choice([foe for foe in foes if state.health(foe) != "dead"])]
    parry = random.random() < 0.3 and not parry_obstacle(state, target, state.actors[key].weapon)
    return Attack((Strike(key, (target.key,), parry=parry),))


if __name__ == "__main__":
    state, cup, played = pickle.load(sys.stdin.buffer), SeededCup(), []
    while plan := next_plan(state, cup.random):
        state, events = resolve(state, plan, cup)
        played.append(events)
    pickle.dump((state, played), sys.stdout.buffer)
