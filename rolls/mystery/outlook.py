"""Where each conclusion stands, read from the sheets, the scenes and the searches as they are now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

from campaign.batches import batches
from campaign.codex.conclusions import clues_of, conclusions_in
from campaign.memo import Memo
from campaign.models import Clue, Knowledge, PastSearch, Scene
from campaign.models.scenes import CLUE_TRAITS
from campaign.refusal import Refusal
from rolls.clues import search
from rolls.play.table import Table
from rolls.rules import engine
from rolls.rules.mystery.conclusions import Lead, Prospect
from rolls.rules.mystery.search import ReadySearch, Sought
from rolls.rules.plans import Side

SURE, LOST = Fraction(1), Fraction(0)
_BATCH = 500

# A change works out again only the conclusions that it touched, which saves 300 ms with 200 of the largest.
_prospects = Memo[Prospect](1024)


class Hidden(NamedTuple):
    """This is as much of a clue as its chance depends on, read without the cost of a model's row."""

    pk: int
    key: str
    title: str
    scene_id: int | None
    difficulty: int | None
    needed: int
    trait_ids: tuple[int, ...]

    @classmethod
    def of(cls, clue: Clue) -> "Hidden":
        return cls(clue.pk, clue.key, clue.title, clue.scene_id, clue.difficulty, clue.needed, tuple(clue.trait_ids))


class Trail(NamedTuple):
    """This is one clue of a conclusion. Its `state` is known, handout, over, missed or sought."""

    title: str
    scene: str
    state: str
    lead: Lead
    # These are the ids of those who know it, with None for the whole table.
    knowers: Collection[int | None]


@dataclass
class Outlook:
    key: str
    title: str
    needs: int
    trails: list[Trail]

    @cached_property
    def prospect(self) -> Prospect:
        leads = [trail.lead for trail in self.trails]
        # A fraction is slow to hash.
        key = self.needs, *((clue, chance.as_integer_ratio(), scene, roll) for clue, chance, scene, roll in leads)
        return _prospects.get(key, lambda: Prospect(leads, self.needs))

    @cached_property
    def known(self) -> int:
        return sum(trail.state == "known" for trail in self.trails)

    @property
    def is_reached(self) -> bool:
        return self.known >= self.needs

    @property
    def skipping(self) -> tuple[str, Fraction] | None:
        """Return the title of the scene that it can least afford to skip, with its chance without that scene."""
        lever = self.prospect.worst_to_skip
        return lever and (next(each.scene for each in self.trails if each.lead.scene == lever.key), lever.chance)

    @property
    def giving(self) -> tuple[str, Fraction] | None:
        """Return the title of the clue most worth handing out, with its chance once that is done."""
        lever = self.prospect.best_to_give
        return lever and (next(each.title for each in self.trails if each.lead.key == lever.key), lever.chance)


class Mystery:
    """The conclusions share their clues and their rolls, so each of those is worked out once."""

    def __init__(self, table: Table, *, weighs: bool = True) -> None:
        """Unless it `weighs` them, the clues still to be sought count as sure, and no odds are worked out."""
        self.table, self.campaign = table, table.campaign
        self._roll = cache(self._roll_of)
        self._ready = cache(self._ready_for)
        self._chance = cache(self._chance_of if weighs else lambda *_: SURE)

    def outlooks(self, keys: Collection[str]) -> list[Outlook]:
        """Return those of the conclusions with these keys, oldest first."""
        rows = list(conclusions_in(self.campaign).filter(key__in=keys).values_list("key", "title", "needs"))
        linked = clues_of(self.campaign, [key for key, _, _ in rows])
        trails = self.trails(list(self._clues({key for each in linked.values() for key in each})))
        # A clue may have been deleted between the two readings.
        return [Outlook(*row, [trails[key] for key in linked[row[0]] if key in trails]) for row in rows]

    def trails(self, clues: list[Hidden]) -> dict[str, Trail]:
        knowers: defaultdict[int, set[int | None]] = defaultdict(set)
        for some in batches((clue.pk for clue in clues), _BATCH):
            for pk, knower in Knowledge.objects.filter(clue__in=some).values_list("clue", "knower"):
                knowers[pk].add(knower)
        return {clue.key: self._trail(clue, knowers[clue.pk]) for clue in clues}

    def _trail(self, clue: Hidden, knowers: set[int | None]) -> Trail:
        scene_key, scene, status = self._scenes.get(clue.scene_id, ("", "", ""))
        roll, name = self._roll(clue.trait_ids, clue.difficulty)
        if knowers:
            state, lead = "known", Lead(clue.key, SURE)
        elif status == Scene.Status.PLAYED:
            state, lead = "over", Lead(clue.key, LOST)
        elif not (scene_key and roll.traits):
            state, lead = "handout", Lead(clue.key, SURE, scene_key)
        elif (clue.scene_id, name) in self._searched:
            state, lead = "missed", Lead(clue.key, LOST)
        else:
            state, lead = "sought", Lead(clue.key, self._chance(roll, clue.needed), scene_key, name)
        return Trail(clue.title, scene, state, lead, knowers)

    def _clues(self, keys: Iterable[str]) -> Iterator[Hidden]:
        rows = self.campaign.clues.order_by().values_list(*Hidden._fields[:-1], *CLUE_TRAITS)
        for some in batches(keys, _BATCH):
            for *fields, first, second, third in rows.filter(key__in=some):
                yield Hidden._make([*fields, tuple(filter(None, (first, second, third)))])

    @cached_property
    def _scenes(self) -> dict[int | None, tuple[str, str, str]]:
        return {row[0]: row[1:] for row in self.campaign.scenes.values_list("pk", "key", "title", "status")}

    @cached_property
    def _searched(self) -> set[tuple[int, str]]:
        made = PastSearch.objects.filter(scene__campaign=self.campaign).exclude(scene__status=Scene.Status.PLAYED)
        return set(made.values_list("scene", "roll"))

    def _roll_of(self, trait_ids: tuple[int, ...], difficulty: int | None) -> tuple[Side, str]:
        roll = search.roll_of(self.table, trait_ids, difficulty)
        return roll, search.name_of(roll)

    def _ready_for(self, roll: Side) -> ReadySearch | None:
        """This is the search that the scene's button would make. One that would be refused finds nothing."""
        try:
            plan = search.plan_for(self.table, roll, (), self.table.able_party)
            ready, _ = engine.foresee(self.table.state(plan.characters), plan)
        except Refusal:
            return None
        assert isinstance(ready, ReadySearch)
        return ready

    def _chance_of(self, roll: Side, needed: int) -> Fraction:
        ready = self._ready(roll)
        return ready.chance_to_find(Sought("", "", needed, tuple(self.table.able_party))) if ready else LOST
