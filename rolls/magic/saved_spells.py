"""Between a sheet's saved spells and the plans that cast them."""

from dataclasses import fields
from typing import NamedTuple

from campaign import journal
from campaign.journal import Author
from campaign.models import SavedSpell, Trait
from campaign.models.journalled import Values
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.catalog import Catalog
from campaign.sheets.sheet import Sheet
from rolls.magic import services as spells
from rolls.play.table import Table
from rolls.rules.checks import Roll
from rolls.rules.magic.casting import PARADOX, QUINTESSENCE, Spell
from rolls.rules.plans import Side


class Terms(NamedTuple):
    """What a campaign's spells are worded with. Retired spheres are among them: a spell may still name one."""

    spheres: list[Trait]
    quintessence: Trait | None


def terms_of(catalog: Catalog) -> Terms:
    """A campaign that uses neither gauge has plain magic only."""
    gauges = {trait.key: trait for trait in catalog.traits_of(Trait.Kind.GAUGE) if trait.key in (QUINTESSENCE, PARADOX)}
    spheres = [trait for trait in catalog.traits.values() if trait.kind == Trait.Kind.SPHERE]
    return Terms(spheres if gauges else [], gauges.get(QUINTESSENCE))


def find(sheet: Sheet, key: str) -> SavedSpell:
    for saved in sheet.spells:
        if saved.key == key:
            return saved
    raise Refusal(gettext_noop("That spell is no longer on the sheet."))


def spell_of(saved: SavedSpell) -> Spell:
    values = {field.name: getattr(saved, field.name) for field in fields(Spell)}
    return Spell(**values | {"spheres": tuple(sorted(saved.spheres.items()))})


def values_of(spell: Spell) -> Values:
    return vars(spell) | {"spheres": dict(spell.spheres)}


def plan_of(sheet: Sheet, saved: SavedSpell) -> Roll:
    """With no target yet."""
    return Roll((Side(sheet.key, magic=True, difficulty=saved.difficulty, needed=saved.needed),), spell=spell_of(saved))


class NameInUse(Refusal):
    def __init__(self, saved: SavedSpell) -> None:
        super().__init__(gettext_noop("The sheet already has a spell called “%(name)s”."), name=saved.name)
        self.key = saved.key


def keep(author: Author, side: Side, spell: Spell, replacing: str = "") -> None:
    """`replacing` is the key of the namesake that the GM has agreed to replace. Its note stays."""
    if not spell.name:
        raise Refusal(gettext_noop("Give the spell a name, to find it later."))
    values = values_of(spell) | {"difficulty": side.difficulty, "needed": side.needed}
    with journal.locked(author.campaign):
        saved = Table(author.campaign).sheet(side.who).spells
        namesake = next((each for each in saved if fold(each.name) == fold(spell.name)), None)
        if namesake and namesake.key != replacing:
            raise NameInUse(namesake)
        spells.save_spell(author, side.who, values, namesake.key if namesake else "")
