"""Who attacks in each beat of a forecast, and with what chance of each damage. The real rules work out both."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby, repeat
from random import Random
from typing import NamedTuple, TypeVar, cast

from rolls.rules import initiative
from rolls.rules.attempts import attempt
from rolls.rules.combat.strikes import Strike
from rolls.rules.draft import Draft
from rolls.rules.health.vitality import Chances, Harm, Vitality
from rolls.rules.magic.effects import extras_of
from rolls.rules.plans import Attempt, Side
from rolls.rules.state import Actor, Game, State

Index = TypeVar("Index")
Value = TypeVar("Value")
# A table holds each damage, and the running sum of their chances. The last sum, which is 1, is left out.
Table = tuple[list[int], list[float]]
# An attack is its roll, what it does, and how to work out its chance of landing with each extra.
_Attack = tuple[Attempt, Harm, Callable[[], Chances]]


class OnDemand(dict[Index, Value]):
    """A crowd has thousands of pairs, wounds and moments, and few of them ever come up."""

    def __init__(self, make: Callable[[Index], Value]) -> None:
        self._make = make

    def __missing__(self, index: Index) -> Value:
        self[index] = value = self._make(index)
        return value


class Turn(NamedTuple):
    place: int
    side: int
    # They are indexed by the attacker's vitality, then by the target's place. At 0, only the dying have any.
    tables: list[OnDemand[int, Table] | None]


Round = list[list[Turn]]
# Where initiative is yet to be rolled, one throw of it serves for so many fights.
FIGHTS_A_THROW = 5


class Timetable:
    """The beats of each round, from the present one. A fall moves nobody else's beat, so they serve every fight."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._coming = self._rounds()
        self._attacks: dict[object, _Attack] = {}
        self._tables: dict[object, Table] = {}
        self._wound_levels = OnDemand(_wound_levels)
        # Fighters who differ only by their wounds and conditions share a number.
        alike: dict[object, int] = {}
        self._sorts = {key: alike.setdefault(_sort(actor), len(alike)) for key, actor in state.actors.items()}
        # The rank of each beat is under the identity of its round.
        self._ranks: dict[int, list[float]] = {}
        # The rounds must be read in order, from 0.
        self.rounds: OnDemand[int, Round] = OnDemand(lambda _: next(self._coming))

    def under_dice(self, unrolled: tuple[tuple[int, ...], ...], random: Random) -> Iterator[OnDemand[int, Round]]:
        """Yield the rounds of one fight after another, in which each group of places adds a D10 to its rank.

        Each die shows every face once in ten throws, which keeps the margin of error what it is with no such dice.
        """
        while unrolled:
            for faces in zip(*(random.sample(range(1, 11), 10) for _ in unrolled), strict=True):
                dice = {place: face for places, face in zip(unrolled, faces, strict=True) for place in places}
                yield from repeat(self._reordered(dice), FIGHTS_A_THROW)
        yield from repeat(self.rounds)

    def _reordered(self, dice: dict[int, int]) -> OnDemand[int, Round]:
        order, known = self._state.running_order(), dict[int, Round]()

        def reordered(number: int) -> Round:
            if id(usual := self.rounds[number]) not in known:
                beats: dict[float, list[Turn]] = {}
                for rank, beat in zip(self._ranks[id(usual)], usual, strict=True):
                    for turn in beat:
                        beats.setdefault(rank + dice.get(turn.place, 0), []).append(turn)
                # A newcomer whose beat has passed waits for the next round.
                top = order.beat if order.begun and not number else None
                known[id(usual)] = [beats[rank] for rank in sorted(beats, reverse=True) if top is None or rank <= top]
            return known[id(usual)]

        return OnDemand(reordered)

    def _rounds(self) -> Iterator[Round]:
        for number, states in groupby(self._beats(), lambda state: state.running_order().round):
            moments = list(states)
            beats = [[self._turn(state, key) for key in state.acting] for state in moments]
            self._ranks[id(beats)] = [state.running_order().beat or 0 for state in moments]
            yield beats
            while number > 1 and not any(map(_will_change, moments[0].actors.values())):
                yield beats

    def _beats(self) -> Iterator[State]:
        """Yield each beat as it would be if everyone let their turn go by, yet spent their Quintessence."""
        state = self._state
        while state.acting:
            yield state
            for key in state.acting:
                if (volley := state.actors[key].volley) and volley.difficulties[1:]:
                    state = state.changed(key, volley=volley._replace(difficulties=volley.difficulties[1:]))
            state = replace(state, order=initiative.end_beat(state.running_order())).settled()

    def _turn(self, state: State, key: str) -> Turn:
        actor, fighter = state.actors[key], state.fighter(key)
        assert fighter
        tables: list[OnDemand[int, Table] | None] = []
        for weakest, count in self._wound_levels[actor.vitality]:
            tables += [self._against_each(state, replace(actor, vitality=weakest))] * count
        if actor.alive:
            tables[0] = None
        return Turn(int(key), fighter.side, tables)

    def _against_each(self, state: State, attacker: Actor) -> OnDemand[int, Table]:
        return OnDemand(lambda place: self._table(state, attacker, state.actors[str(place)]))

    def _table(self, state: State, attacker: Actor, target: Actor) -> Table:
        difficulty = attacker.volley and attacker.volley.difficulties[0]
        wounds = attacker.vitality.wound_level
        case = (self._sorts[attacker.key], difficulty, wounds, _modifiers(attacker), _modifiers(target))
        if case not in self._attacks:
            self._attacks[case] = _attack(state.game, attacker, target)
        roll, harm, chances_to_land = self._attacks[case]
        blow = (roll.sum.magic, roll.check, harm, target.vitality.protection_from(harm))
        if blow not in self._tables:
            # Floats pass through the same sums, several times faster than a pool's long fractions.
            extras = cast("Chances", {extra: float(chance) for extra, chance in chances_to_land().items()})
            chances = sorted(target.vitality.damages(harm, extras).items())
            sums = list(accumulate(float(chance) for _, chance in chances))
            self._tables[blow] = [damage for damage, _ in chances], sums[:-1]
        return self._tables[blow]


def _attack(game: Game, attacker: Actor, target: Actor) -> _Attack:
    """This is the one place that knows what a fighter attacks with."""
    duel = Draft(State(game, {attacker.key: attacker, target.key: target}))
    if volley := attacker.volley:
        side = Side(attacker.key, magic=True, difficulty=volley.difficulties[0], needed=volley.needed)
        spell = attempt(duel, side)
        return spell, volley.harm, lambda: extras_of(spell, volley.harm)
    strike = Strike(attacker.key, (target.key,)).begin(duel, "", force=False)
    return strike.attack, strike.harm, lambda: strike.extras


def _sort(actor: Actor) -> object:
    spell = actor.volley and (actor.entelechie, actor.volley.harm, actor.volley.needed)
    return spell or (actor.weapon, actor.figure_for(actor.weapon.traits), *actor.ratings.values())


def _will_change(actor: Actor) -> bool:
    return any(one.rounds for one in actor.conditions) or bool(actor.volley and actor.volley.difficulties[1:])


def _wound_levels(vitality: Vitality) -> list[tuple[Vitality, int]]:
    """Return where each level of wounds starts and how many points it spans, from 0 up to the present points."""
    each = (replace(vitality, points=points) for points in range(vitality.points + 1))
    levels = (list(level) for _, level in groupby(each, lambda one: one.wound_level))
    return [(level[0], len(level)) for level in levels]


def _modifiers(actor: Actor) -> tuple[tuple[int, bool], ...]:
    return tuple((one.modifier, one.against) for one in actor.conditions)
