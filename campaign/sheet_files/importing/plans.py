"""What importing a file would do to a campaign. Nothing is written here, and no query is made per sheet."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils.text import capfirst

from campaign import limits
from campaign.catalog.invariants import name_clashes
from campaign.explain import explain
from campaign.models import Campaign, Character, Gear, Heading, Trait, direct
from campaign.names import fold
from campaign.refusal import Problems, Refusal, gettext_noop
from campaign.sheet_files.drafts import FileReading, Misfit, Unread
from campaign.sheet_files.formats import read_sheets
from campaign.sheet_files.importing.lists import LineChanges, no_room
from campaign.sheet_files.importing.planner import Arrival, Planner, SheetFile, by_field
from campaign.sheet_files.vocabulary import Vocabulary
from campaign.sheets import validation
from campaign.sheets.catalog import TOO_MUCH_GEAR, Catalog
from campaign.sheets.new_campaign import starter_gear, starter_traits
from campaign.sheets.services import require_room
from campaign.sheets.sheet import sheets_of

__all__ = ["ImportPlan", "SheetFile", "plan_for_system", "plan_import", "plan_of", "vocabulary_of"]

_USUAL_MAXIMUM = 5


@dataclass(frozen=True)
class ImportPlan:
    reading: FileReading
    catalog: Catalog
    new_traits: list[Trait]
    arrivals: list[Arrival]
    # By key, the new ones included.
    headings: dict[str, Heading]
    new_headings: list[Heading]
    # What found no room.
    overflow: list[Unread]
    new_gear: Sequence[Gear] = ()

    @property
    def created(self) -> list[Arrival]:
        return [arrival for arrival in self.arrivals if arrival.is_new]

    @property
    def updated(self) -> list[Arrival]:
        return [arrival for arrival in self.arrivals if arrival.differs and not arrival.is_new]


def plan_import(campaign: Campaign, source: SheetFile) -> ImportPlan:
    stored = Catalog(campaign)
    offered = _new_traits(campaign, stored, source.added)
    catalog = Catalog(campaign, [*stored.traits.values(), *offered], list(stored.gear.values()))
    names = direct.values(Character, "id name", campaign_id=campaign.pk, archived=False)
    plan = _plan(campaign, catalog, {pk: fold(name) for pk, name in names}, source)
    plan.new_traits.extend(trait for trait in offered if _fit(trait, stored, plan.reading))
    require_room(campaign, len(plan.created))
    return plan


def plan_for_system(system: str, source: SheetFile) -> ImportPlan:
    """As for a new campaign. It needs no database."""
    campaign = Campaign(system=system)
    traits = starter_traits(campaign)
    catalog = Catalog(campaign, traits, starter_gear(campaign, traits))
    return _plan(campaign, catalog, {}, source)


def vocabulary_of(catalog: Catalog, mapped: Mapping[str, str]) -> Vocabulary:
    traits, gear, headings = catalog.traits.values(), catalog.gear.values(), catalog.headings.values()
    return Vocabulary.of(traits, gear, catalog.usual_vitality, mapped, headings, has_levels=catalog.has_levels)


def _plan(campaign: Campaign, catalog: Catalog, cast: Mapping[int, str], source: SheetFile) -> ImportPlan:
    """`cast` holds folded names by id. A file that brings weapons is read again once the catalog has them."""
    first = _read(campaign, catalog, cast, source)
    weapons = {
        fold(name): Gear(campaign=campaign, kind=Gear.Kind.WEAPON, name_fr=name, name_en=name, dice=dice.upper())
        for name, dice in first.reading.weapons.items()
    }
    if not weapons:
        return first
    if len(catalog.gear) + len(weapons) > limits.GEAR:
        raise Refusal(TOO_MUCH_GEAR, limit=limits.GEAR)
    for weapon in weapons.values():
        _require(weapon.name, validation.field_problems(weapon))
        catalog.gear[weapon.key], weapon.skill = weapon, catalog.close_combat_skill
    plan = _read(campaign, catalog, cast, source)
    held = [each for each in weapons.values() if any(f"gear.{each.key}" in one.changed for one in plan.arrivals)]
    return replace(plan, reading=replace(plan.reading, guesses=first.reading.guesses), new_gear=held)


def _read(campaign: Campaign, catalog: Catalog, cast: Mapping[int, str], source: SheetFile) -> ImportPlan:
    def planner_for(names: Container[str]) -> Planner:
        ids = [pk for pk, name in cast.items() if name in names]
        present = campaign.characters.filter(pk__in=ids).order_by("-pk") if ids else ()
        return Planner(campaign, catalog, sheets_of(present, catalog), source)

    vocabulary = vocabulary_of(catalog, source.mapped)
    reading = read_sheets(source.data, source.filename, vocabulary, source.briefing)
    planner = planner_for({fold(draft.name) for draft in reading.drafts})
    try:
        arrivals = [planner.arrival(draft) for draft in reading.drafts]
    except Misfit:
        if not source.briefing.lenient:
            raise
        planner = planner_for(set(cast.values()))  # A sheet that is read again may take another name.
        # Checking each sheet as it is read does the work twice, so it is left for the files that need it.
        reading = read_sheets(source.data, source.filename, vocabulary, replace(source.briefing, check=planner.arrival))
        arrivals = [planner.arrival(draft) for draft in reading.drafts]
    return plan_of(planner, reading, arrivals)


def plan_of(planner: Planner, reading: FileReading, arrivals: list[Arrival]) -> ImportPlan:
    catalog = planner.catalog
    filing = LineChanges(planner.blank.character.campaign, catalog.headings)
    arrivals = [replace(each, lines=filing.changes(each.draft, planner.lines_of(each.draft))) for each in arrivals]
    new_headings = filing.new_headings((line for arrival in arrivals for line in arrival.lines), reading.titles)
    unfit = [no_room(arrival.draft, text) for arrival in arrivals for text in arrival.unfit]
    return ImportPlan(reading, catalog, [], arrivals, filing.headings, new_headings, [*filing.unread, *unfit])


def _new_traits(campaign: Campaign, stored: Catalog, added: Mapping[str, str]) -> list[Trait]:
    if added and len(stored.traits) + len(added) > limits.TRAITS:
        raise Refusal(gettext_noop("A campaign holds at most %(limit)s traits."), limit=limits.TRAITS)
    last = max(trait.order for trait in stored.traits.values())
    traits: dict[str, Trait] = {}
    for order, (label, kind) in enumerate(added.items(), last + 1):
        trait = Trait(campaign=campaign, kind=kind, name_fr=label, name_en=label, maximum=limits.RATING, order=order)
        trait.starts_full = trait.is_gauge
        clashes = (breach for breach in name_clashes([*stored.traits.values(), trait]) if breach[0].row is trait)
        _require(label, validation.field_problems(trait) or by_field(clashes))
        traits.setdefault(fold(label), trait)
    return list(traits.values())


def _fit(trait: Trait, stored: Catalog, reading: FileReading) -> bool:
    """Give a new trait the range of its kind, or more if the file needs it. False if the file never rates it."""
    name = f"value.{trait.key}"
    found = [draft.values[name] for draft in reading.drafts if name in draft.values]
    usual = max((other.maximum for other in stored.traits_of(trait.kind)), default=_USUAL_MAXIMUM)
    trait.maximum = max([usual, *found])
    return bool(found)


def _require(where: str, problems: Problems) -> None:
    for problem in problems.values():
        raise Refusal(gettext_noop("%(where)s: %(problem)s"), where=capfirst(where), problem=explain(problem))
