"""Reading a character's sheet."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from campaign.models import Carried, Character, Condition, Gear, Rating, Trait
from campaign.models.gear import BARE_HANDS
from campaign.names import sort_key
from campaign.sheets.catalog import Catalog


class Score(NamedTuple):
    trait: Trait
    value: int
    current: int
    speciality: str


class Item(NamedTuple):
    gear: Gear
    readied: bool


class _Rows:
    """The rows under several characters: each sort is loaded when first needed, in one query for all."""

    def __init__(self, character_ids: list[int]) -> None:
        self.ids = character_ids

    @cached_property
    def ratings(self) -> dict[tuple[int, int], tuple[int, int, str]]:
        rows = Rating.objects.filter(character__in=self.ids)
        return {row[:2]: row[2:] for row in rows.values_list("character", "trait", "value", "current", "speciality")}

    @cached_property
    def carried(self) -> dict[int, list[tuple[int, bool]]]:
        found = defaultdict(list)
        rows = Carried.objects.filter(character__in=self.ids).order_by("pk")
        for character_id, gear_id, readied in rows.values_list("character", "gear", "readied"):
            found[character_id].append((gear_id, readied))
        return found

    @cached_property
    def conditions(self) -> dict[int, list[Condition]]:
        found = defaultdict(list)
        for condition in Condition.objects.filter(character__in=self.ids):
            found[condition.character_id].append(condition)
        return found


class Sheet:
    def __init__(self, character: Character, catalog: Catalog, rows: _Rows | None = None) -> None:
        self.character = character
        self.catalog = catalog
        self._rows = rows or _Rows([character.pk])

    @property
    def key(self) -> str:
        return self.character.key

    @property
    def name(self) -> str:
        return self.character.name

    def score(self, trait: Trait) -> Score:
        unrated = (trait.default, trait.default if trait.starts_full else 0, "")
        return Score(trait, *self._rows.ratings.get((self.character.pk, trait.pk), unrated))

    def scores(self, kind: str) -> list[Score]:
        return [self.score(trait) for trait in self.catalog.traits_of(kind)]

    @property
    def gauges(self) -> list[Score]:
        return self.scores(Trait.Kind.GAUGE)

    @property
    def items(self) -> list[Item]:
        carried = self._rows.carried[self.character.pk]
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


def sheets_of(characters: Iterable[Character], catalog: Catalog) -> list[Sheet]:
    listed = list(characters)
    rows = _Rows([character.pk for character in listed])
    return [Sheet(character, catalog, rows) for character in listed]
