"""A sheet can be read as one flat dictionary of plain values, so that two states of it can be compared.

The names are the character's fields, then `value.KEY`, `current.KEY` and `speciality.KEY` for a trait, and `gear.KEY`,
which holds a `Hold`.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from django.db.models import TextField

from campaign import limits
from campaign.health import LEVELS_FIELDS
from campaign.models import Campaign, Character, Trait
from campaign.models.characters import DETAILS
from campaign.models.declarations import field_of
from campaign.models.pages import unspoilt
from campaign.sheets.catalog import Catalog
from campaign.sheets.sheet import Sheet
from campaign.stored import Figure, Flag, Names, Prose, Stored, text
from campaign.text.markdown import as_told

Values = dict[str, Any]

_EDITED = [name for name, detail in DETAILS.items() if detail.edited]
GM_FIELDS = [name for name in _EDITED if DETAILS[name].secret]
LONG_TEXTS = [name for name in _EDITED if isinstance(field_of(Character, name), TextField) and name != "aliases"]


class FieldChange(Stored):
    """`of` names the trait or the item that the field belongs to. A long text has no `before` or `after`."""

    field: Annotated[str, text(limits.NAME)]
    of: Names | None = None
    before: Flag | Figure | Names | Prose | None = None
    after: Flag | Figure | Names | Prose | None = None


class Hold:
    NONE = "none"
    CARRIED = "carried"
    READIED = "readied"


def blank_sheet(campaign: Campaign, catalog: Catalog | None = None, *, is_player: bool = True) -> Sheet:
    """Return the sheet of a character who is not saved yet."""
    catalog = catalog or Catalog(campaign)
    vitality = catalog.usual_vitality
    return Sheet(Character(campaign=campaign, is_player=is_player, vitality=vitality, max_vitality=vitality), catalog)


def values_of(sheet: Sheet, *, for_player: bool = False) -> Values:
    """Return all that can be edited. Retired traits are left out, and so is retired gear unless it is carried."""
    left_out = [*(GM_FIELDS if for_player else ()), *(() if sheet.catalog.has_levels else LEVELS_FIELDS)]
    values = {name: getattr(sheet.character, name) for name in _EDITED if name not in left_out}
    if for_player:
        values["description"] = as_told(unspoilt(sheet.character.description, sheet.character.campaign_id))
    for kind in Trait.Kind:
        for trait, value, current, speciality in sheet.scores(kind):
            values[f"value.{trait.key}"] = value
            if trait.is_gauge:
                values[f"current.{trait.key}"] = current
            elif kind == Trait.Kind.SKILL:
                values[f"speciality.{trait.key}"] = speciality
    values |= {f"gear.{key}": Hold.NONE for key, gear in sheet.catalog.gear.items() if not gear.retired}
    return values | {f"gear.{gear.key}": Hold.READIED if readied else Hold.CARRIED for gear, readied in sheet.items}


def moves_in_play(name: str) -> bool:
    """Say whether this value also changes without anyone editing the sheet."""
    return DETAILS[name].moves_in_play if name in DETAILS else name.startswith(("current.", "gear."))


def describe(name: str, before: Any, after: Any, catalog: Catalog) -> FieldChange:
    field, _, key = name.partition(".")
    if field in LONG_TEXTS:
        return FieldChange(field=field)
    of = None
    if field == "gear":
        field, of = catalog.gear[key].kind, Names(**catalog.gear[key].names)
    elif key:
        trait = catalog.traits[key]
        field, of = "maximum" if field == "value" and trait.is_gauge else field, Names(**trait.names)
    return FieldChange(field=field, of=of, before=before, after=after)


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> Values:
    """Return the values of `after` that `before` has otherwise."""
    return {name: value for name, value in after.items() if name in before and before[name] != value}
