"""Saving and deleting the spells of a sheet, each as one journal entry."""

from typing import Literal

from campaign import journal
from campaign.journal import Author
from campaign.journal.revisions import Revision
from campaign.models import Character, SavedSpell
from campaign.models.facts import Edit, Group
from campaign.models.journalled import Values
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets import validation
from campaign.sheets.services import find_character
from campaign.stored import Name, Who


class SpellEdit(Edit):
    KIND, GROUP = "spell", Group.UPKEEP

    action: Literal["created", "edited", "deleted"]
    character: Who
    name: Name


def find_spell(owner: Character, key: str) -> SavedSpell:
    spell = owner.spells.filter(key=key).first()
    if spell is None:
        raise Refusal(gettext_noop("That spell is no longer on the sheet."))
    return spell


def save_spell(author: Author, character: str, changes: Values, key: str = "") -> SavedSpell:
    return revise_spell(author, character, Revision(changes), key)


def revise_spell(author: Author, character: str, edit: Revision, key: str = "") -> SavedSpell:
    with journal.record(author) as recording:
        owner = find_character(author.campaign, character)
        spell = find_spell(owner, key) if key else SavedSpell(character=owner)
        edit.apply(spell)
        validation.require(validation.field_problems(spell))
        spell.save()
        recording.facts = SpellEdit(action="edited" if key else "created", character=owner.who, name=spell.name)
        recording.discard_if_unchanged()
    return spell


def delete_spell(author: Author, character: str, key: str) -> None:
    with journal.record(author) as recording:
        owner = find_character(author.campaign, character)
        spell = find_spell(owner, key)
        spell.delete()
        recording.facts = SpellEdit(action="deleted", character=owner.who, name=spell.name)
