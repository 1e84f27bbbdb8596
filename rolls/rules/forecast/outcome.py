"""The forecast: a fight played out many times, with everyone attacking a random foe and nobody doing anything else."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, sqrt
from random import Random

from rolls.rules.forecast.lineup import Lineup
from rolls.rules.forecast.tables import OnDemand, Round, Timetable
from rolls.rules.initiative import PARTY

MOST_ROUNDS = 100


@dataclass(frozen=True)
class Forecast:
    fights: int
    win: Fraction
    # These are the chances that any hero still standing falls, and that each does, by its place in the lineup.
    fall: Fraction
    falls: dict[int, Fraction]
    stalemate: Fraction
    # At least eight fights in ten last from the first of these to the second. The present round counts as one.
    rounds: tuple[int, int]
    # Nobody has anyone left to attack, so the figures are certain.
    decided: bool = False

    @property
    def margin(self) -> int:
        """Nineteen times in twenty, a figure is within so many points of percentage of the truth."""
        return 0 if self.decided else ceil(98 / sqrt(self.fights))


def forecast(lineup: Lineup) -> Forecast:
    state = lineup.state
    fighters = state.running_order().fighters
    sides, start = [one.side for one in fighters], [state.actors[one.key].vitality.points for one in fighters]
    standing = [place for place, points in enumerate(start) if points]
    heroes = [place for place in standing if state.actors[str(place)].is_player]
    foes = {side: [place for place in standing if sides[place] != side] for side in sorted(set(sides))}
    if not any(foes.values()):
        never = Fraction(0)
        won = Fraction(any(sides[place] == PARTY for place in standing))
        return Forecast(1, won, never, dict.fromkeys(heroes, never), never, (0, 0), decided=True)

    # The seed never changes: the same fight gets the same figures, and the game's own dice are left alone.
    source = Random(0)  # noqa: S311
    orders, random = Timetable(state).under_dice(lineup.unrolled, source), source.random
    lengths: list[int] = []
    endings: Counter[tuple[int, ...]] = Counter()
    turns_left = lineup.turns
    while len(lengths) < lineup.fights and turns_left > 0:
        left = standing[:]
        targets = {side: each[:] for side, each in foes.items()}
        lengths.append(_play(next(orders), start[:], left, targets, sides, random))
        endings[tuple(left)] += 1
        turns_left -= lengths[-1] * len(sides)

    def share(happens: Callable[[tuple[int, ...]], bool]) -> Fraction:
        return Fraction(sum(count for left, count in endings.items() if happens(left)), len(lengths))

    fallen = Counter[int]()
    for ending, count in endings.items():
        fallen.update({hero: count for hero in heroes if hero not in ending})
    lengths.sort()
    return Forecast(
        fights=len(lengths),
        win=share(lambda left: {sides[place] for place in left} == {PARTY}),
        fall=share(lambda left: not set(left).issuperset(heroes)),
        falls={hero: Fraction(fallen[hero], len(lengths)) for hero in heroes},
        stalemate=share(lambda left: len({sides[place] for place in left}) > 1),
        rounds=(lengths[len(lengths) // 10], lengths[len(lengths) * 9 // 10]),
    )


def _play(
    rounds: OnDemand[int, Round],
    points: list[int],
    standing: list[int],
    foes: dict[int, list[int]],
    sides: list[int],
    random: Callable[[], float],
) -> int:
    """Play one fight, leave the survivors in `standing`, and return the number of rounds."""
    fallen = []
    # It is already over when all that is left of a side is dying.
    over = not standing or not foes[sides[standing[0]]]
    for number in range(MOST_ROUNDS):
        for beat in rounds[number]:
            # A beat is simultaneous: its fighters attack as they were when it began.
            before = points[:] if len(beat) > 1 else points
            for place, side, tables in beat:
                if (against := tables[before[place]]) is not None and (targets := foes[side]):
                    target = targets[int(random() * len(targets))]
                    damages, sums = against[target]
                    if (damage := damages[bisect(sums, random())]) < points[target]:
                        points[target] -= damage
                    elif points[target]:
                        points[target] = 0
                        fallen.append(target)
            while fallen:
                standing.remove(target := fallen.pop())
                for side, targets in foes.items():
                    if side != sides[target]:
                        targets.remove(target)
                over = not standing or not foes[sides[standing[0]]]
            if over:
                return number + 1
    return MOST_ROUNDS
