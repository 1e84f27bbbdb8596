"""What importing a file would do to a campaign. Nothing is written here, and no query is made per sheet."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field

from django.utils.text import capfirst

from campaign import limits
from campaign.explain import explain
from campaign.invariants.catalog import name_clashes
from campaign.invariants.sheets import contradictions, excess_points, full_hands, out_of_range
from campaign.journal.invariants import Breach
from campaign.models import Campaign, Carried, Character, Rating, Trait
from campaign.names import fold
from campaign.refusal import Problems, Refusal, gettext_noop
from campaign.sheet_files.drafts import Draft, Reading
from campaign.sheet_files.formats import read_sheets
from campaign.sheet_files.vocabulary import Vocabulary
from campaign.sheets import validation
from campaign.sheets.catalog import Catalog
from campaign.sheets.copies import require_room
from campaign.sheets.new_campaign import starter_gear, starter_traits
from campaign.sheets.rows import RATING_FIELDS, real_changes
from campaign.sheets.sheet import Sheet, sheets_of
from campaign.sheets.values import Hold, Values, blank_sheet, values_of

# A rating's value, points left and speciality.
Figures = tuple[int, int, str]

_USUAL_MAXIMUM = 5


@dataclass(frozen=True)
class Source:
    """A file and the GM's answers about it: `mapped` gives a label a trait's key, `added` the kind of a new trait."""

    data: bytes
    filename: str = ""
    as_players: bool = True
    mapped: Mapping[str, str] = field(default_factory=dict)
    added: Mapping[str, str] = field(default_factory=dict)
    # For the new NPCs of which the file does not say it.
    npcs_in_scene: bool = True


@dataclass(frozen=True)
class Arrival:
    """One sheet of the file. `character` is as it would be saved; `ratings` holds those that change, by trait."""

    draft: Draft
    character: Character
    is_new: bool
    before: Values
    changed: Values
    ratings: dict[str, Figures]


@dataclass(frozen=True)
class Plan:
    reading: Reading
    catalog: Catalog
    new_traits: list[Trait]
    arrivals: list[Arrival]

    @property
    def created(self) -> list[Arrival]:
        return [arrival for arrival in self.arrivals if arrival.is_new]

    @property
    def updated(self) -> list[Arrival]:
        return [arrival for arrival in self.arrivals if arrival.changed and not arrival.is_new]


def plan_import(campaign: Campaign, source: Source) -> Plan:
    stored = Catalog(campaign)
    offered = _new_traits(campaign, stored, source.added)
    catalog = Catalog(campaign, [*stored.traits.values(), *offered], list(stored.gear.values()))
    reading = _read(source, catalog)
    new_traits = [trait for trait in offered if _fit(trait, stored, reading)]
    present = sheets_of(campaign.characters.filter(archived=False).order_by("-pk"), catalog)
    plan = Plan(reading, catalog, new_traits, _Planner(campaign, catalog, present).arrivals(reading, source))
    require_room(campaign, len(plan.created))
    return plan


def plan_for_system(system: str, source: Source) -> Plan:
    """As for a new campaign. It needs no database."""
    campaign = Campaign(system=system)
    traits = starter_traits(campaign)
    catalog = Catalog(campaign, traits, starter_gear(campaign, traits))
    reading = _read(source, catalog)
    return Plan(reading, catalog, [], _Planner(campaign, catalog, []).arrivals(reading, source))


def _read(source: Source, catalog: Catalog) -> Reading:
    vocabulary = Vocabulary.of(catalog.traits.values(), catalog.gear.values(), catalog.starter.vitality, source.mapped)
    return read_sheets(source.data, source.filename, vocabulary)


def _new_traits(campaign: Campaign, stored: Catalog, added: Mapping[str, str]) -> list[Trait]:
    if added and len(stored.traits) + len(added) > limits.TRAITS:
        raise Refusal(gettext_noop("A campaign holds at most %(limit)s traits."), limit=limits.TRAITS)
    last = max(trait.order for trait in stored.traits.values())
    traits: dict[str, Trait] = {}
    for order, (label, kind) in enumerate(added.items(), last + 1):
        trait = Trait(campaign=campaign, kind=kind, name_fr=label, name_en=label, maximum=limits.RATING, order=order)
        trait.starts_full = trait.is_gauge
        clashes = (breach for breach in name_clashes([*stored.traits.values(), trait]) if breach[0].row is trait)
        _require(label, validation.field_problems(trait) or _by_field(clashes))
        traits.setdefault(fold(label), trait)
    return list(traits.values())


def _fit(trait: Trait, stored: Catalog, reading: Reading) -> bool:
    """Give a new trait the range of its kind, or more if the file needs it. False if the file never rates it."""
    name = f"value.{trait.key}"
    found = [draft.values[name] for draft in reading.drafts if name in draft.values]
    usual = max((other.maximum for other in stored.traits_of(trait.kind)), default=_USUAL_MAXIMUM)
    trait.maximum = max([usual, *found])
    return bool(found)


def _by_field(breaches: Iterable[Breach]) -> Problems:
    return {breach[0].field: breach[0].refusal for breach in breaches}


def _require(where: str, problems: Problems) -> None:
    for problem in problems.values():
        raise Refusal(gettext_noop("%(where)s: %(problem)s"), where=capfirst(where), problem=explain(problem))


class _Planner:
    def __init__(self, campaign: Campaign, catalog: Catalog, present: list[Sheet]) -> None:
        self.catalog = catalog
        self.present = {fold(sheet.name): sheet for sheet in present}
        self.blank = blank_sheet(campaign, catalog)
        # Retired gear included: a file may well name it.
        self.no_gear: Values = {f"gear.{key}": Hold.NONE for key in catalog.gear}
        self.blank_values = self.no_gear | values_of(self.blank)
        self.sound_ratings: set[tuple[str, Figures]] = set()

    def arrivals(self, reading: Reading, source: Source) -> list[Arrival]:
        places: dict[str, Draft] = {}
        for draft in reading.drafts:
            first = places.setdefault(fold(draft.name), draft)
            if first is not draft:
                twice = Refusal(gettext_noop("This name is in the file twice: see %(where)s."), where=first.where)
                _require(f"{draft.where} ({draft.name})", {"name": twice})
        return [self._arrival(draft, source) for draft in reading.drafts]

    def _arrival(self, draft: Draft, source: Source) -> Arrival:
        sheet = self.present.get(fold(draft.name), self.blank)
        is_new = sheet is self.blank
        if is_new:
            before = self.blank_values
            is_player = draft.values.get("is_player", source.as_players and not draft.values.get("hidden"))
            unstated = {"is_player": is_player, "in_scene": is_player or source.npcs_in_scene, "name": draft.name}
            wanted = unstated | draft.values
            character = blank_sheet(sheet.character.campaign, self.catalog).character
        else:
            before = self.no_gear | values_of(sheet)
            wanted = _under_new_maximums(before, draft.values) | draft.values | {"name": sheet.name}
            character = copy(sheet.character)
        changed = real_changes(sheet, before, wanted)
        for name, value in changed.items():
            if "." not in name:
                setattr(character, name, value)
        after = before | changed
        rated = dict.fromkeys(name.partition(".")[2] for name in changed if name.partition(".")[0] in RATING_FIELDS)
        ratings = {
            key: (after[f"value.{key}"], after.get(f"current.{key}", 0), after.get(f"speciality.{key}", ""))
            for key in rated
        }
        _require(f"{draft.where} ({draft.name})", self._problems(character, ratings, after))
        return Arrival(draft, character, is_new, before, changed, ratings)

    def _problems(self, character: Character, ratings: dict[str, Figures], after: Values) -> Problems:
        # Most sheets share their ratings, and a model's validators are slow.
        for key, figures in ratings.items():
            if (key, figures) not in self.sound_ratings:
                fields = dict(zip(RATING_FIELDS, figures, strict=True))
                rating = Rating(character=character, trait=self.catalog.traits[key], **fields)
                if problems := _by_field([*out_of_range(rating), *excess_points(rating)]) or validation.field_problems(
                    rating
                ):
                    return problems
                self.sound_ratings.add((key, figures))
        readied = [gear for key, gear in self.catalog.gear.items() if after[f"gear.{key}"] == Hold.READIED]
        hands = full_hands(Carried(character=character, gear=gear, readied=True) for gear in readied)
        return validation.field_problems(character) or _by_field([*contradictions(character), *hands])


def _under_new_maximums(before: Values, stated: Values) -> Values:
    """What is left comes down with a maximum that the file lowers. The preview shows it as a change."""
    left = {"vitality": min(before["vitality"], stated.get("max_vitality", before["max_vitality"]))}
    for name in before:
        if name.startswith("current.") and (maximum := stated.get(name.replace("current.", "value.", 1))) is not None:
            left[name] = min(before[name], maximum)
    return left
