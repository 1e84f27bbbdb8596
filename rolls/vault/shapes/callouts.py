"""Saved spells, and gear that is not in the starter set, travel as callouts in the note of whoever has them."""

from collections.abc import Iterable
from typing import Any

from campaign.journal.invariants import Scope
from campaign.models import Character, Gear, SavedSpell, Trait
from campaign.models.gear import POOL_FIELDS
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.notation import one_line
from campaign.stored import require_name
from rolls.magic.invariants import spells_make_sense
from rolls.vault.notes import Callout, callout, digest_of, trimmed
from rolls.vault.shapes.base import Context, Values, checked

_FIELDS = {Gear.Kind.WEAPON.value: ("dice", "unparriable", *POOL_FIELDS), Gear.Kind.ARMOUR.value: ("protection",)}
GEAR, SPELL = tuple(f"gm-{kind}" for kind in _FIELDS), "saved-spell"
_APART = ("id", "key", "character", "name", "note", "spheres")
_SPELL_FIELDS = [field.name for field in SavedSpell._meta.fields if field.name not in _APART]


def _lines_of(row: Any, names: Iterable[str]) -> list[str]:
    """Each field that is not at its default has a line."""
    blank = type(row)()
    return [f"{name}: {value}" for name in names if (value := getattr(row, name)) != getattr(blank, name)]


def _said_in(text: str) -> dict[str, str]:
    return {fold(label): said.strip() for label, _, said in (line.partition(":") for line in text.split("\n"))}


def _trait_named(name: str, kind: Trait.Kind, context: Context) -> Trait:
    for trait in context.catalog.traits_of(kind):
        if fold(name) in map(fold, trait.names.values()):
            return trait
    raise no_such_trait(name)


def write_gear(gear: Gear, context: Context) -> str:
    if (gear.key, gear.name) in context.starter_gear:
        return ""
    skill = context.catalog.trait_by_id.get(gear.skill_id or 0)
    lines = _lines_of(gear, _FIELDS[gear.kind]) + ([f"skill: {one_line(skill.name)}"] if skill else [])
    return callout(f"gm-{gear.kind}", "\n".join(lines), one_line(gear.name))


def add_to_catalog(written: Callout, context: Context) -> bool:
    """Say whether it is new. It is not saved yet, and an item that the campaign has is left as it is."""
    catalog, name, kind = context.catalog, written.title, written.sort.removeprefix("gm-")
    if any(fold(name) in map(fold, each.names.values()) for each in catalog.gear.values()):
        return False
    catalog.require_room_for_gear()
    require_name(name)
    said = _said_in(written.text)
    values = {field: checked(Gear, field, said[field]) for field in _FIELDS[kind] if said.get(field)}
    # The preview and the import must agree on the key.
    key = digest_of((name, list(catalog.gear)))
    gear = Gear(campaign=context.campaign, key=key, kind=kind, name_fr=name, name_en=name, **values)
    if gear.is_weapon and not gear.dice:
        raise Refusal(gettext_noop("A weapon needs damage dice, such as 2D6-1."))
    if gear.is_weapon and (skill := said.get("skill")):
        gear.skill = _trait_named(skill, Trait.Kind.SKILL, context)
    catalog.gear[key] = gear
    return True


def write_spell(spell: SavedSpell, context: Context) -> str:
    """Its spheres are lines like its fields, and its note follows an empty line."""
    spheres = [f"{one_line(context.catalog.traits[key].name)}: {level}" for key, level in sorted(spell.spheres.items())]
    # With no line of its own, the note's first one would be read as a field.
    lines = [*spheres, *_lines_of(spell, _SPELL_FIELDS)] or [f"needed: {spell.needed}"]
    return callout(SPELL, "\n".join([*lines, "", spell.note]).rstrip(), one_line(spell.name))


def read_spell(written: Callout, context: Context) -> Values:
    require_name(written.title)
    lines, _, note = written.text.partition("\n\n")
    spell = SavedSpell(name=written.title, note=checked(SavedSpell, "note", note))
    for label, said in _said_in(lines).items():
        if label in _SPELL_FIELDS:
            setattr(spell, label, checked(SavedSpell, label, said))
        elif label:
            spell.spheres[_trait_named(label, Trait.Kind.SPHERE, context).key] = said.isdecimal() and int(said[:9])
    for problem, *_ in spells_make_sense(Scope(context.campaign, {SavedSpell: {0: spell}})):
        raise problem.refusal
    return held_spells([spell])


def held_spells(spells: Iterable[SavedSpell]) -> Values:
    return {
        f"spell.{fold(spell.name)}": {
            **{name: getattr(spell, name) for name in ("name", *_SPELL_FIELDS)},
            "note": trimmed(spell.note.replace("\r\n", "\n")),
            "spheres": dict(sorted(spell.spheres.items())),
        }
        for spell in spells
    }


def save_spells(character: Character, changes: Values) -> None:
    stated = [fields for name, fields in changes.items() if name.startswith("spell.")]
    saved = {fold(spell.name): spell for spell in character.spells.all()} if stated else {}
    for fields in stated:
        spell = saved.get(fold(fields["name"])) or SavedSpell(character=character)
        vars(spell).update(fields)
        spell.save()


def no_such_trait(name: str) -> Refusal:
    return Refusal(gettext_noop("This campaign has no trait “%(name)s”. Add it, and import again."), name=name)
