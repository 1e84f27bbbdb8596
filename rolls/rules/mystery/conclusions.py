"""The exact chance that the party finds enough of a conclusion's clues, and what would change it most."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import accumulate, pairwise
from math import lcm
from typing import NamedTuple


class Lead(NamedTuple):
    """This is a clue, with the chance that the party comes to know it."""

    key: str
    chance: Fraction
    # It is lost if the party skips this scene.
    scene: str = ""
    # The same dice find the clues that share a scene and a roll, so whoever finds one finds all the likelier ones.
    roll: str = ""


class Lever(NamedTuple):
    """This names a scene to skip or a clue to hand out, with what the conclusion's chance would then be."""

    key: str
    chance: Fraction


class _Ways(NamedTuple):
    """Exactly k clues are found with the chance `ways[k] / out_of`. Whole numbers spare a reduction at every step."""

    ways: Sequence[int] = (1,)
    out_of: int = 1

    @classmethod
    def of_search(cls, leads: Iterable[Lead]) -> "_Ways":
        chances = [lead.chance for lead in leads]
        out_of = lcm(*(each.denominator for each in chances))
        at_least = sorted((each.numerator * (out_of // each.denominator) for each in chances), reverse=True)
        return cls([likelier - rarer for likelier, rarer in pairwise([out_of, *at_least, 0])], out_of)

    def reaching(self, needs: int) -> Fraction:
        return Fraction(self.out_of - sum(self.ways[:needs]), self.out_of)


@dataclass(frozen=True)
class Prospect:
    leads: Sequence[Lead]
    needs: int

    @cached_property
    def chance(self) -> Fraction:
        return reduce(self._together, map(_Ways.of_search, self._searches), _Ways()).reaching(self.needs)

    @cached_property
    def worst_to_skip(self) -> Lever | None:
        """Return the scene whose skipping would lower the chance most, if any would."""
        scenes: dict[str, _Ways] = {}
        for leads in self._searches:
            scene = leads[0].scene
            scenes[scene] = self._together(scenes.get(scene, _Ways()), _Ways.of_search(leads))
        skipped = zip(scenes, self._without_each(list(scenes.values())), strict=True)
        levers = [Lever(scene, others.reaching(self.needs)) for scene, others in skipped if scene]
        return min((each for each in levers if each.chance < self.chance), key=lambda each: each.chance, default=None)

    @cached_property
    def best_to_give(self) -> Lever | None:
        """Return the clue whose handing out would raise the chance most, if any would. Of equals, the rarest wins."""
        searches = [sorted(leads, key=lambda lead: lead.chance) for leads in self._searches]
        searches.sort(key=lambda leads: leads[0].chance)
        without = self._without_each([_Ways.of_search(leads) for leads in searches])
        # No clue of a search does more good than its rarest.
        levers = [
            Lever(rarest.key, self._together(others, _Ways.of_search(rest)).reaching(self.needs - 1))
            for (rarest, *rest), others in zip(searches, without, strict=True)
        ]
        return max((each for each in levers if each.chance > self.chance), key=lambda each: each.chance, default=None)

    @cached_property
    def _searches(self) -> list[list[Lead]]:
        """Return the clues in groups that are independent of each other."""
        groups: dict[Hashable, list[Lead]] = {}
        for lead in self.leads:
            groups.setdefault((lead.scene, lead.roll) if lead.roll else lead.key, []).append(lead)
        return list(groups.values())

    def _together(self, one: _Ways, other: _Ways) -> _Ways:
        """Only the counts that fall short of the conclusion are kept."""
        ways = [0] * min(self.needs, len(one.ways) + len(other.ways) - 1)
        for found, first in enumerate(one.ways[: self.needs]):
            for more, second in enumerate(other.ways[: self.needs - found]):
                ways[found + more] += first * second
        return _Ways(ways, one.out_of * other.out_of)

    def _without_each(self, tallies: list[_Ways]) -> list[_Ways]:
        before = accumulate(tallies[:-1], self._together, initial=_Ways())
        after = list(accumulate(reversed(tallies[1:]), self._together, initial=_Ways()))
        return list(map(self._together, before, reversed(after))) if tallies else []
