"""A sheet's saved spells: saving and deleting them, each as one journal entry, and the plans that cast them."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any, Literal, NamedTuple, Self

from campaign import journal
from campaign.health import LEVELS_A_SUCCESS
from campaign.journal import Author
from campaign.journal.revisions import Revision
from campaign.models import SavedSpell, Trait
from campaign.models.facts import Edit, Group
from campaign.models.journalled import Values
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.sheets import validation
from campaign.sheets.catalog import Catalog
from campaign.sheets.services import find_character
from campaign.sheets.sheet import Sheet
from campaign.stored import Name, Who
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.play.table import Table
from rolls.rules.checks import Roll
from rolls.rules.events import GaugeMoved, Rolled
from rolls.rules.magic.casting import PARADOX, QUINTESSENCE, Backlash, Spell
from rolls.rules.plans import Side


class SpellEdit(Edit):
    KIND, GROUP = "spell", Group.UPKEEP

    action: Literal["created", "edited", "deleted"]
    character: Who
    name: Name


def save_spell(author: Author, character: str, changes: Values, key: str = "") -> SavedSpell:
    return revise_spell(author, character, Revision(changes), key)


def revise_spell(author: Author, character: str, edit: Revision, key: str = "") -> SavedSpell:
    with journal.record(author) as recording:
        owner = find_character(author.campaign, character)
        spell = find_spell(owner.spells.all(), key) if key else SavedSpell(character=owner)
        edit.apply(spell)
        if spell.effect in ("wound", "heal") and not spell.dice and author.campaign.has_levels():
            spell.dice, spell.per_success = str(LEVELS_A_SUCCESS), True
        validation.require(validation.field_problems(spell))
        spell.save()
        recording.facts = SpellEdit(action="edited" if key else "created", character=owner.who, name=spell.name)
        recording.discard_if_unchanged()
    return spell


def delete_spell(author: Author, key: str, spell: str) -> None:
    with journal.record(author) as recording:
        owner = find_character(author.campaign, key)
        saved = find_spell(owner.spells.all(), spell)
        saved.delete()
        recording.facts = SpellEdit(action="deleted", character=owner.who, name=saved.name)


class BacklashEntry(Played):
    KIND, GROUP, PLANS = "backlash", Group.ROLLS, (Backlash,)

    side: Rolled
    costs: tuple[GaugeMoved, ...] = ()

    @classmethod
    def of(cls, plan: Backlash, story: Story) -> Self | None:
        """The dice of an NPC's would count its Paradox for the players."""
        if not (story.for_gm or story.after.actors[plan.who].is_player):
            return None
        return cls(side=story.sides[0], costs=tuple(story.gauge_moves), reason=plan.reason)

    @property
    def verdict(self) -> tuple[str, int | None]:
        return self.side.outcome, self.side.score


def find_spell(spells: Iterable[SavedSpell], key: str) -> SavedSpell:
    found = next((spell for spell in spells if spell.key == key), None)
    return or_refuse(found, gettext_noop("That spell is no longer on the sheet."))


class Terms(NamedTuple):
    """What a campaign's spells are worded with. Retired spheres are among them: a spell may still name one."""

    spheres: list[Trait]
    quintessence: Trait | None


def terms_of(catalog: Catalog) -> Terms:
    """A campaign that uses neither gauge has plain magic only."""
    gauges = {trait.key: trait for trait in catalog.traits_of(Trait.Kind.GAUGE) if trait.key in (QUINTESSENCE, PARADOX)}
    spheres = [trait for trait in catalog.traits.values() if trait.kind == Trait.Kind.SPHERE]
    return Terms(spheres if gauges else [], gauges.get(QUINTESSENCE))


def spell_of(saved: SavedSpell) -> Spell:
    values = {field.name: getattr(saved, field.name) for field in fields(Spell)}
    return Spell(**values | {"spheres": tuple(sorted(saved.spheres.items()))})


def values_of(spell: Spell) -> Values:
    return vars(spell) | {"spheres": dict(spell.spheres)}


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
        save_spell(author, side.who, values, namesake.key if namesake else "")


def casting_of(sheet: Sheet, key: str, **options: Any) -> Roll:
    """Return the plan that casts a saved spell, with no target yet. `options` are fields of its side."""
    saved = find_spell(sheet.spells, key)
    side = Side(sheet.key, magic=True, difficulty=saved.difficulty, needed=saved.needed, **options)
    return Roll((side,), spell=spell_of(saved))
