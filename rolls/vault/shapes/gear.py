"""A weapon or armour that is not in the starter set travels as a callout, in the note of whoever carries it."""

from campaign.models import Gear, Trait
from campaign.models.gear import POOL_FIELDS
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.notation import one_line
from campaign.stored import require_name
from rolls.vault.notes import Callout, callout, digest_of
from rolls.vault.shapes.base import Context, checked

_FIELDS = {Gear.Kind.WEAPON.value: ("dice", "unparriable", *POOL_FIELDS), Gear.Kind.ARMOUR.value: ("protection",)}
SORTS = tuple(f"gm-{kind}" for kind in _FIELDS)


def described(gear: Gear, context: Context) -> str:
    if (gear.key, gear.name) in context.starter_gear:
        return ""
    blank, skill = Gear(), context.catalog.trait_by_id.get(gear.skill_id or 0)
    lines = [
        f"{name}: {value}" for name in _FIELDS[gear.kind] if (value := getattr(gear, name)) != getattr(blank, name)
    ]
    lines += [f"skill: {one_line(skill.name)}"] if skill else []
    return callout(f"gm-{gear.kind}", "\n".join(lines), one_line(gear.name))


def add_to_catalog(written: Callout, context: Context) -> bool:
    """Say whether it is new. It is not saved yet, and an item that the campaign has is left as it is."""
    catalog, name, kind = context.catalog, written.title, written.sort.removeprefix("gm-")
    if any(fold(name) in map(fold, each.names.values()) for each in catalog.gear.values()):
        return False
    catalog.require_room_for_gear()
    require_name(name)
    said = {fold(label): text.strip() for label, _, text in (line.partition(":") for line in written.text.split("\n"))}
    values = {field: checked(Gear, field, said[field]) for field in _FIELDS[kind] if said.get(field)}
    # The preview and the import must agree on the key.
    key = digest_of((name, list(catalog.gear)))
    gear = Gear(campaign=context.campaign, key=key, kind=kind, name_fr=name, name_en=name, **values)
    if gear.is_weapon and not gear.dice:
        raise Refusal(gettext_noop("A weapon needs damage dice, such as 2D6-1."))
    if gear.is_weapon and (skill := said.get("skill")):
        skills = catalog.traits_of(Trait.Kind.SKILL)
        gear.skill = next((each for each in skills if fold(skill) in map(fold, each.names.values())), None)
        if not gear.skill:
            raise no_such_trait(skill)
    catalog.gear[key] = gear
    return True


def no_such_trait(name: str) -> Refusal:
    return Refusal(gettext_noop("This campaign has no trait “%(name)s”. Add it, and import again."), name=name)
