from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from campaign.health import Track
from campaign.models import (
    Carried,
    Character,
    Condition,
    Gear,
    Heading,
    Line,
    Picture,
    Rating,
    SavedSpell,
    Trait,
    direct,
)
from campaign.models.gear import BARE_HANDS
from campaign.names import sort_key
from campaign.sheets.catalog import Catalog

Row = TypeVar("Row", Condition, SavedSpell, Line)


class Score(NamedTuple):
    trait: Trait
    value: int
    current: int
    speciality: str


class HeldGear(NamedTuple):
    gear: Gear
    readied: bool


class Listing(NamedTuple):
    heading: Heading
    lines: list[Line]


class _Rows:
    """This loads the rows under several characters when they are first needed, in one query for each table."""

    def __init__(self, characters: list[Character]) -> None:
        # A blank sheet has no id, and is read without a database.
        self._ids = [each.pk for each in characters if each.pk]
        self._picture_ids = list({each.picture_id for each in characters if each.picture_id})
        self._loaded: dict[type, dict[int, list[Any]]] = {}

    @cached_property
    def ratings(self) -> dict[int, dict[int, tuple[int, int, str]]]:
        found: dict[int, dict[int, tuple[int, int, str]]] = defaultdict(dict)
        for row in direct.values(Rating, "character_id trait_id value current speciality", character_id=self._ids):
            found[row[0]][row[1]] = row[2:]
        return found

    @cached_property
    def carried(self) -> dict[int, list[tuple[int, bool]]]:
        found = defaultdict(list)
        for row in direct.values(Carried, "character_id gear_id readied", character_id=self._ids):
            found[row[0]].append(row[1:])
        return found

    def of(self, model: type[Row], character_id: int) -> list[Row]:
        if model not in self._loaded:
            found = defaultdict(list)
            for row in direct.select(model, character_id=self._ids):
                found[row.character_id].append(row)
            self._loaded[model] = found
        return self._loaded[model][character_id]

    @cached_property
    def pictures(self) -> dict[int | None, Picture]:
        return {picture.pk: picture for picture in direct.select(Picture, id=self._picture_ids)}


class Sheet:
    def __init__(self, character: Character, catalog: Catalog, rows: _Rows | None = None) -> None:
        self.character = character
        self.catalog = catalog
        # The id is kept, because a blank sheet gets its character's id only once that is saved.
        self._id = character.pk
        self._rows = rows or _Rows([character])

    @property
    def key(self) -> str:
        return self.character.key

    @property
    def name(self) -> str:
        return self.character.name

    @property
    def contents(self) -> Hashable:
        """Two sheets of one catalog have equal contents if only vitality, conditions and the GM's own lines differ."""
        fields = self.character.journalled_values() | dict.fromkeys(("vitality", "bashing", "aggravated", "killed"))
        spells = [spell.journalled_values() for spell in self._rows.of(SavedSpell, self._id)]
        lines = [line.journalled_values() for line in self.lines if not line.gm_only]
        return repr((fields, self._rows.ratings[self._id], self._rows.carried[self._id], spells, lines))

    @property
    def values(self) -> dict[str, int]:
        """Return each trait's value, by its key."""
        traits, rated = self.catalog.trait_by_id, self._rows.ratings[self._id]
        return self.catalog.defaults | {traits[pk].key: row[0] for pk, row in rated.items() if pk in traits}

    @property
    def specialities(self) -> dict[str, str]:
        """Return each speciality, by the key of its skill."""
        traits, rated = self.catalog.trait_by_id, self._rows.ratings[self._id]
        return {traits[pk].key: row[2] for pk, row in rated.items() if row[2] and pk in traits}

    @property
    def spells(self) -> list[SavedSpell]:
        return sorted(self._rows.of(SavedSpell, self._id), key=lambda spell: sort_key(spell.name))

    @property
    def lines(self) -> list[Line]:
        """The lines include those for the GM alone."""
        return self._rows.of(Line, self._id)

    @property
    def headings(self) -> list[Heading]:
        """Retired headings are left out."""
        return [heading for heading in self.catalog.headings.values() if not heading.retired]

    def lists(self, *, for_gm: bool = False) -> list[Listing]:
        """Return the lists that hold something for this reader."""
        under = defaultdict(list)
        for line in self.lines:
            if for_gm or not line.gm_only:
                under[line.heading_id].append(line)
        return [Listing(each, under[each.pk]) for each in self.headings if each.pk in under] if under else []

    @property
    def portrait(self) -> Picture | None:
        return self._rows.pictures.get(self.character.picture_id)

    @property
    def shows_spheres(self) -> bool:
        return bool(self.character.entelechie) or any(score.value for score in self.scores(Trait.Kind.SPHERE))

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
    def items(self) -> list[HeldGear]:
        carried = self._rows.carried[self._id]
        items = [HeldGear(self.catalog.gear_by_id[gear_id], readied) for gear_id, readied in carried]
        return sorted(items, key=lambda item: (not item.gear.is_weapon, sort_key(item.gear.name)))

    @property
    def weapons(self) -> list[Gear]:
        """Everyone has bare hands."""
        carried = [item.gear for item in self.items if item.gear.is_weapon and item.gear.key != BARE_HANDS]
        return [*carried, self.catalog.gear[BARE_HANDS]]

    @property
    def weapon(self) -> Gear:
        """Return the weapon in hand."""
        readied = (item.gear for item in self.items if item.gear.is_weapon and item.readied)
        return next(readied, self.catalog.gear[BARE_HANDS])

    @property
    def track(self) -> Track | None:
        return self.character.track if self.catalog.has_levels else None

    @property
    def protection(self) -> int:
        return sum(item.gear.protection for item in self.items if item.readied and not item.gear.is_weapon)

    @property
    def conditions(self) -> list[Condition]:
        return self._rows.of(Condition, self.character.pk)


def sheets_of(characters: Iterable[Character], catalog: Catalog) -> list[Sheet]:
    listed = list(characters)
    rows = _Rows(listed)
    return [Sheet(character, catalog, rows) for character in listed]
