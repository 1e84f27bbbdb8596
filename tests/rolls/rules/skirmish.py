"""Fights built without a database, and two slow ways to know how they end."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import product

from campaign.stored import Names
from rolls.rules import initiative
from rolls.rules.combat.attacks import Attack
from rolls.rules.combat.strikes import Strike
from rolls.rules.combat.turns import EndBeat
from rolls.rules.engine import resolve
from rolls.rules.forecast.lineup import line_up
from rolls.rules.forecast.outcome import forecast
from rolls.rules.health.vitality import Vitality
from rolls.rules.pool import Pool
from rolls.rules.state import Actor, Game, State, TraitFigures, WeaponFigures
from rolls.systems.d20 import D20
from tests.rolls.rules.seeded_fight import SeededCup

TRAITS = {key: TraitFigures(key, Names(fr=key, en=key), "attribute") for key in ("speed", "aim")}


def fighter(name, speed, aim, dice, points, protection=0, *, side=1, conditions=()):
    """Those on side 0 are heroes."""
    weapon = WeaponFigures(dice, Names(fr=dice, en=dice), dice, ("aim",))
    vitality, ratings = Vitality(points, points, protection), {"speed": speed, "aim": aim}
    return Actor(name, name, vitality, ratings, (weapon,), weapon, conditions=conditions, is_player=not side), side


def fight(*fighters, system=D20(), good_hits=False, **switches):  # noqa: B008
    actors = {actor.key: replace(actor, vitality=replace(actor.vitality, **switches)) for actor, _ in fighters}
    order = initiative.Order()
    for actor, side in fighters:
        order = initiative.join(order, actor.key, actor.ratings["speed"], side)
    return State(Game(system, Pool(), TRAITS, ("speed",), ("speed",), good_hits), actors, order).settled()


def figures(state, fights=10_000):
    """The forecast's chances: "win", "fall", and each hero's of falling, by name."""
    lineup, actors = line_up(state, fights)
    found = forecast(lineup)
    return {"win": found.win, "fall": found.fall} | {actors[place].name: one for place, one in found.falls.items()}


def _ending(start, standing):
    heroes = {one.name: key not in standing for key, one in start.actors.items() if one.is_player and one.alive}
    return {"win": {start.fighter(key).side for key in standing} == {0}, "fall": any(heroes.values())} | heroes


def played(start, fights):
    """The same chances, from the real combat function and real dice."""
    cup, counts = SeededCup(), Counter()
    for _ in range(fights):
        state = start
        while len(initiative.sides_left(state.order, state.shapes)) > 1:
            standing = [one for one in state.order.present if state.actors[one.key].alive and not one.out]
            foes = {key: [one.key for one in standing if one.side != state.fighter(key).side] for key in state.acting}
            strikes = tuple(Strike(key, (cup.random.choice(each),)) for key, each in foes.items() if each)
            state, _ = resolve(state, Attack(strikes) if strikes else EndBeat(), cup)
        standing = [one.key for one in state.order.present if state.actors[one.key].alive and not one.out]
        counts.update({name: int(happened) for name, happened in _ending(start, standing).items()})
    return {name: count / fights for name, count in counts.items()}


def exact(start, damages):
    """The same chances, by following every branch of a fresh fight, until what is left of them weighs nothing.

    `damages(attacker, its points, target)` gives the chance of each damage.
    """
    keys, damages = list(start.actors), cache(damages)
    sides = [start.fighter(key).side for key in keys]
    beats = [[keys.index(one.key) for one in beat] for _, beat in start.order.beats]

    @cache
    def after(points, beat):
        def blows(attacker):
            foes = [place for place, left in enumerate(points) if left and sides[place] != sides[attacker]]
            tables = {foe: damages(keys[attacker], points[attacker], keys[foe]) for foe in foes}
            return [(foe, damage, chance / len(foes)) for foe in foes for damage, chance in tables[foe].items()]

        outcomes = defaultdict(float)
        for together in product(*(blows(place) for place in beats[beat] if points[place])):
            left, weight = list(points), 1.0
            for target, damage, chance in together:
                left[target], weight = max(0, left[target] - damage), weight * chance
            outcomes[tuple(left)] += weight
        return outcomes

    going, totals = {tuple(start.actors[key].vitality.points for key in keys): 1.0}, defaultdict(float)
    while sum(going.values()) > 1e-6:
        for beat in range(len(beats)):
            before, going = going, defaultdict(float)
            for points, weight in before.items():
                for left, chance in after(points, beat).items():
                    going[left] += weight * chance
            for left in [left for left in going if len({s for s, p in zip(sides, left, strict=True) if p}) < 2]:
                weight = going.pop(left)
                for name, happened in _ending(start, [key for key, p in zip(keys, left, strict=True) if p]).items():
                    totals[name] += weight * happened
    return dict(totals)
