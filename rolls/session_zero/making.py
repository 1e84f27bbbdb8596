"""A character in the making, read against the campaign's traits and lists as they are now."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext

from campaign import limits
from campaign.models import Gear, Heading, SavedSpell, Trait
from campaign.models.gear import BARE_HANDS
from campaign.names import fold
from campaign.sheets.values import Values
from campaign.starters import BACKGROUNDS, BELONGINGS
from rolls.models import Budget, Newcomer
from rolls.play.acts import fingerprint
from rolls.play.table import Table
from rolls.rules.attempts import willpower_of
from rolls.rules.dice.budget import Rated, Sort, Tally, count
from rolls.rules.magic.casting import QUINTESSENCE

ARETE = "entelechie"
# This value is no part of a sheet's. It lists the rotes that were pasted, each as its name, its spheres and its note.
ROTES = "rotes"
# Nor is this one. It is the vitality that a pasted sheet asks for, which the GM settles.
WISHED = "wished_vitality"
TEXTS = ("name", "description", "gm_notes")
_SORTS: dict[str, Sort] = {"attribute": "attribute", "skill": "skill", "sphere": "sphere"}


class Jotted(NamedTuple):
    """This is a line of the list whose key is `heading`."""

    heading: str
    name: str
    number: int | None
    note: str


class Scale(NamedTuple):
    """A newcomer sets this rating. Its `key` is its name among a sheet's values."""

    key: str
    name: str
    sort: Sort
    group: str
    minimum: int
    maximum: int
    default: int

    @property
    def speciality(self) -> str:
        """Return the name of a skill's speciality among a sheet's values. No other rating has one."""
        return self.key.replace("value", "speciality", 1) if self.sort == "skill" else ""


def _scales_of(table: Table) -> list[Scale]:
    """Of the gauges, only Willpower is the player's to choose."""
    scales = [Scale(ARETE, gettext("Arete"), "arete", "", 0, limits.ENTELECHIE, 0)]
    catalog, willpower = table.catalog, willpower_of(table.game)
    for trait in (trait for kind in Trait.Kind for trait in catalog.traits_of(kind)):
        if not trait.is_gauge or (willpower and trait.key == willpower.key):
            figures = trait.minimum, trait.maximum, trait.default
            scales.append(
                Scale(f"value.{trait.key}", trait.name, _SORTS.get(trait.kind, "willpower"), trait.group, *figures)
            )
    return scales


class Making:
    """What `values` leaves out is as a new character starts, and what it has no place for is dropped."""

    def __init__(self, table: Table, values: Values, lines: Iterable[Iterable[object]] = ()) -> None:
        self.table, self.scales = table, _scales_of(table)
        self.budget = budget.allowance if (budget := Budget.of(table.campaign)) else None
        self.headings: list[Heading] = [each for each in table.catalog.headings.values() if not each.retired]
        blank: Values = dict.fromkeys(TEXTS, "") | {scale.key: self._start(scale) for scale in self.scales}
        blank |= {scale.speciality: "" for scale in self.scales if scale.speciality}
        self.values: Values = {name: values.get(name, usual) for name, usual in blank.items()}
        self.values |= {name: values[name] for name in (ROTES, WISHED) if values.get(name)}
        keys = [heading.key for heading in self.headings]
        # A line whose list is unknown or retired goes to the first.
        jotted = map(Jotted._make, lines if keys else ())
        self.lines = [line if line.heading in keys else line._replace(heading=keys[0]) for line in jotted]

    @classmethod
    def of(cls, newcomer: Newcomer, table: Table | None = None) -> "Making":
        return cls(table or Table(newcomer.campaign), newcomer.values, newcomer.lines)

    def _start(self, scale: Scale) -> int:
        free = self.budget.free(scale.sort) if self.budget and scale.sort in ("arete", "willpower") else ()
        return min(max(free[0], scale.minimum), scale.maximum) if free else scale.default

    @cached_property
    def rated(self) -> list[Rated]:
        rated = [Rated(scale.key, scale.sort, self.values[scale.key], scale.group) for scale in self.scales]
        dots = sum(line.number or 0 for line in self.lines if line.heading == BACKGROUNDS)
        return rated + [Rated(BACKGROUNDS, "background", dots) for each in self.headings if each.key == BACKGROUNDS]

    @cached_property
    def tally(self) -> Tally | None:
        return count(self.budget, self.rated) if self.budget else None

    @property
    def above_limit(self) -> list[tuple[str, Rated, int]]:
        names = {scale.key: scale.name for scale in self.scales}
        return [(names[rated.key], rated, limit) for rated, limit in self.tally.above_limit] if self.tally else []

    @property
    def quintessence(self) -> Values:
        """A mage starts with a point for each dot of Avatar."""
        dots = next((line.number or 0 for line in self.lines if fold(line.name) == "avatar"), 0)
        gauge = next((each for each in self.table.catalog.gauges if each.key == QUINTESSENCE), None)
        return {f"current.{gauge.key}": max(0, min(dots, gauge.default))} if gauge and dots else {}

    @property
    def spells(self) -> list[SavedSpell]:
        """Return the rotes as spells, unsaved and on no sheet."""
        return [SavedSpell(name=name, spheres=used, note=note) for name, used, note in self.values.get(ROTES, ())]

    @property
    def gear(self) -> dict[Jotted, Gear]:
        """Return the belongings that are weapons or armour of the campaign, which a newcomer must not be told."""
        in_use = (each for each in self.table.catalog.gear.values() if not each.retired)
        by_name = {fold(name): each for each in in_use for name in each.names.values()}
        # "Arc" is the Arc court, and "bow" the Short bow, if no other fits as well.
        by_word = defaultdict(set)
        for weapon in (each for each in by_name.values() if each.is_weapon and each.key != BARE_HANDS):
            for word in (*fold(weapon.name_fr).split()[:1], *fold(weapon.name_en).split()[-1:]):
                by_word[word].add(weapon)
        by_name = {word: fitting.pop() for word, fitting in by_word.items() if len(fitting) == 1} | by_name
        owned = (line for line in self.lines if line.heading == BELONGINGS)
        return {line: by_name[fold(line.name)] for line in owned if fold(line.name) in by_name}

    @property
    def fingerprint(self) -> str:
        return fingerprint((self.values, self.lines, [each.key for each in self.gear.values()]))
