"""Reading a character's sheet."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from campaign.models import Carried, Character, Condition, Gear, Rating, Trait, direct
from campaign.models.gear import BARE_HANDS
from campaign.names import sort_key
from campaign.sheets.catalog import Catalog
from campaign.sheets.shelf import Shelf


class Score(NamedTuple):
    trait: Trait
    value: int
    current: int
    speciality: str


class Item(NamedTuple):
    gear: Gear
    readied: bool


def _ratings_of(character_ids: list[int]) -> dict[int, dict[int, tuple[int, int, str]]]:
    found: dict[int, dict[int, tuple[int, int, str]]] = {each: {} for each in character_ids}
    rows = Rating.objects.filter(character__in=character_ids)
    for row in rows.values_list("character", "trait", "value", "current", "speciality"):
        found[row[0]][row[1]] = row[2:]
    return found


def _carried_by(character_ids: list[int]) -> dict[int, list[tuple[int, bool]]]:
    found: dict[int, list[tuple[int, bool]]] = {each: [] for each in character_ids}
    rows = Carried.objects.filter(character__in=character_ids).order_by("pk")
    for character_id, gear_id, readied in rows.values_list("character", "gear", "readied"):
        found[character_id].append((gear_id, readied))
    return found


class _Rows:
    """The rows under several characters: each sort is loaded when first needed, in one query for all."""

    def __init__(self, character_ids: list[int], shelf: Shelf | None = None) -> None:
        self._ids = character_ids
        self._shelf = shelf

    @cached_property
    def ratings(self) -> dict[int, dict[int, tuple[int, int, str]]]:
        return self._shelf.get_each("ratings", self._ids, _ratings_of) if self._shelf else _ratings_of(self._ids)

    @cached_property
    def carried(self) -> dict[int, list[tuple[int, bool]]]:
        return self._shelf.get_each("carried", self._ids, _carried_by) if self._shelf else _carried_by(self._ids)

    @cached_property
    def conditions(self) -> dict[int, list[Condition]]:
        found = defaultdict(list)
        for condition in direct.select(Condition, character_id=self._ids):
            found[condition.character_id].append(condition)
        return found


class Sheet:
    def __init__(self, character: Character, catalog: Catalog, rows: _Rows | None = None) -> None:
        self.character = character
        self.catalog = catalog
        # Kept, because a blank sheet gets its character's id only once that is saved.
        self._id = character.pk
        self._rows = rows or _Rows([self._id])

    @property
    def key(self) -> str:
        return self.character.key

    @property
    def name(self) -> str:
        return self.character.name

    def score(self, trait: Trait) -> Score:
        if rated := self._rows.ratings[self._id].get(trait.pk):
            return Score(trait, *rated)
        return Score(trait, trait.default, trait.default if trait.starts_full else 0, "")

    def scores(self, kind: str) -> list[Score]:
        return [self.score(trait) for trait in self.catalog.traits_of(kind)]

    @property
    def gauges(self) -> list[Score]:
        return self.scores(Trait.Kind.GAUGE)

    @cached_property
    def items(self) -> list[Item]:
        carried = self._rows.carried[self._id]
        items = [Item(self.catalog.gear_by_id[gear_id], readied) for gear_id, readied in carried]
        return sorted(items, key=lambda item: (not item.gear.is_weapon, sort_key(item.gear.name)))

    @property
    def weapons(self) -> list[Gear]:
        """Everyone has bare hands."""
        carried = [item.gear for item in self.items if item.gear.is_weapon and item.gear.key != BARE_HANDS]
        return [*carried, self.catalog.gear[BARE_HANDS]]

    @property
    def weapon(self) -> Gear:
        """The one in hand."""
        readied = (item.gear for item in self.items if item.gear.is_weapon and item.readied)
        return next(readied, self.catalog.gear[BARE_HANDS])

    @property
    def protection(self) -> int:
        return sum(item.gear.protection for item in self.items if item.readied and not item.gear.is_weapon)

    @property
    def conditions(self) -> list[Condition]:
        return self._rows.conditions[self.character.pk]


def sheets_of(characters: Iterable[Character], catalog: Catalog, shelf: Shelf | None = None) -> list[Sheet]:
    listed = list(characters)
    rows = _Rows([character.pk for character in listed], shelf)
    return [Sheet(character, catalog, rows) for character in listed]
