"""What one sheet of a file would do to a character. Nothing is written here."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from hashlib import sha256

from django.utils.text import capfirst

from campaign import limits
from campaign.explain import explain
from campaign.journal.invariants import Breach
from campaign.models import Campaign, Carried, Character, Line, Rating
from campaign.names import fold
from campaign.refusal import Problems, gettext_noop
from campaign.sheet_files.drafts import Briefing, Misfit, SheetDraft
from campaign.sheet_files.importing.lists import Filed
from campaign.sheets import validation
from campaign.sheets.catalog import Catalog
from campaign.sheets.invariants import contradictions, excess_points, full_hands, out_of_range
from campaign.sheets.rows import RATING_FIELDS, real_changes
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import Hold, Values, blank_sheet, values_of

# A rating's value, points left and speciality.
Figures = tuple[int, int, str]


@dataclass(frozen=True)
class SheetFile:
    """A file and the GM's answers about it: `mapped` gives a label a trait's key, `added` the kind of a new trait."""

    data: bytes
    filename: str = ""
    as_players: bool = True
    mapped: Mapping[str, str] = field(default_factory=dict)
    added: Mapping[str, str] = field(default_factory=dict)
    # For the new NPCs of which the file does not say it.
    npcs_in_scene: bool = False
    # By `side_key`, whether the GM wants a sheet in the party, whatever the file says.
    sides: Mapping[str, bool] = field(default_factory=dict)
    briefing: Briefing = field(default_factory=Briefing)


@dataclass(frozen=True)
class Arrival:
    """One sheet of the file. `character` is as it would be saved; `ratings` holds those that change, by trait."""

    draft: SheetDraft
    character: Character
    is_new: bool
    before: Values
    changed: Values
    ratings: dict[str, Figures]
    # Paragraphs for which a long text has no room left.
    unfit: list[str]
    # Only the rotes that the character has not saved yet become spells.
    spells: dict[str, dict[str, int]]
    lines: Sequence[Filed] = ()

    @property
    def differs(self) -> bool:
        return bool(self.changed or self.lines or self.spells)

    @property
    def side_key(self) -> str:
        return side_key(self.draft)


def side_key(draft: SheetDraft) -> str:
    return sha256(ascii(fold(draft.name)).encode()).hexdigest()[:12]


def by_field(breaches: Iterable[Breach]) -> Problems:
    return {breach[0].field: breach[0].refusal for breach in breaches}


class Planner:
    def __init__(self, campaign: Campaign, catalog: Catalog, present: list[Sheet], source: SheetFile) -> None:
        self.catalog, self.source = catalog, source
        self.present = {fold(sheet.name): sheet for sheet in present}
        self.blank = blank_sheet(campaign, catalog)
        # Retired gear included: a file may well name it.
        self.no_gear: Values = {f"gear.{key}": Hold.NONE for key in catalog.gear}
        self.blank_values = self.no_gear | values_of(self.blank)
        self.sound_ratings: set[tuple[str, Figures]] = set()

    def lines_of(self, draft: SheetDraft) -> list[Line]:
        sheet = self.present.get(fold(draft.name))
        return sheet.lines if sheet and draft.lines else []

    def arrival(self, draft: SheetDraft) -> Arrival:
        source = self.source
        unfit: list[str] = []
        sheet = self.present.get(fold(draft.name), self.blank)
        is_new = sheet is self.blank
        chosen = source.sides.get(side_key(draft))
        stated = draft.values if chosen is None else draft.values | {"is_player": chosen}
        if is_new:
            before = self.blank_values
            is_player = stated.get("is_player", source.as_players and not stated.get("hidden"))
            unstated = {"is_player": is_player, "in_scene": is_player or source.npcs_in_scene, "name": draft.name}
            wanted = unstated | stated
            character = blank_sheet(sheet.character.campaign, self.catalog).character
        else:
            before = self.no_gear | values_of(sheet)
            if draft.inherits_side and chosen is None:
                stated = stated | {"is_player": before["is_player"]}
            wanted = _under_new_maximums(before, stated) | stated | {"name": sheet.name}
            wanted |= {name: _with_prose(before[name], prose, unfit) for name, prose in draft.prose.items()}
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
        if problems := self._problems(character, ratings, after):
            # Of two weapons in hand, the file may name only one.
            culprit = min(problems, key=lambda name: name not in changed)
            problem = problems[culprit]
            where = capfirst(f"{draft.where} ({draft.name})")
            raise Misfit(culprit, gettext_noop("%(where)s: %(problem)s"), where=where, problem=explain(problem))
        saved = {fold(spell.name) for spell in sheet.spells} if draft.rotes and not is_new else set()
        fresh = {fold(name): (name, spheres) for name, spheres in draft.rotes.items() if fold(name) not in saved}
        spells = dict(list(fresh.values())[: max(limits.SPELLS - len(saved), 0)])
        return Arrival(draft, character, is_new, before, changed, ratings, unfit, spells)

    def _problems(self, character: Character, ratings: dict[str, Figures], after: Values) -> Problems:
        # Most sheets share their ratings, and a model's validators are slow.
        for key, figures in ratings.items():
            if (key, figures) not in self.sound_ratings:
                fields = dict(zip(RATING_FIELDS, figures, strict=True))
                rating = Rating(character=character, trait=self.catalog.traits[key], **fields)
                if problems := by_field([*out_of_range(rating), *excess_points(rating)]) or validation.field_problems(
                    rating
                ):
                    return {f"{name}.{key}": problem for name, problem in problems.items()}
                self.sound_ratings.add((key, figures))
        readied = [gear for key, gear in self.catalog.gear.items() if after[f"gear.{key}"] == Hold.READIED]
        hands = full_hands(Carried(character=character, gear=gear, readied=True) for gear in readied)
        if problems := by_field(hands):
            return {f"gear.{gear.key}": problems["readied"] for gear in reversed(readied) if gear.is_weapon}
        return validation.field_problems(character) or by_field(contradictions(character))


def _with_prose(text: str, prose: list[str], unfit: list[str]) -> str:
    present = " ".join(text.split())
    for paragraph in (each for each in prose if " ".join(each.split()) not in present):
        if len(text) + len(paragraph) < limits.NOTES:
            text = f"{text}\n{paragraph}" if text else paragraph
        else:
            unfit.append(paragraph)
    return text


def _under_new_maximums(before: Values, stated: Values) -> Values:
    """What is left comes down with a maximum that the file lowers. The preview shows it as a change."""
    left = {"vitality": min(before["vitality"], stated.get("max_vitality", before["max_vitality"]))}
    for name in before:
        if name.startswith("current.") and (maximum := stated.get(name.replace("current.", "value.", 1))) is not None:
            left[name] = min(before[name], maximum)
    return left
