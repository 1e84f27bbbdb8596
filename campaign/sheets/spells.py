"""Saving and deleting the spells of a sheet, each as one journal entry."""

from typing import Literal

from campaign import journal
from campaign.journal import Author
from campaign.models import SavedSpell
from campaign.models.facts import Edit, Group
from campaign.models.journalled import Values
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets import validation
from campaign.stored import Name, Who


class SpellEdit(Edit):
    KIND, GROUP = "spell", Group.UPKEEP

    action: Literal["created", "edited", "deleted"]
    character: Who
    name: Name


def save_spell(author: Author, character: str, changes: Values, key: str = "") -> SavedSpell:
    with journal.record(author) as recording:
        owner = author.campaign.characters.filter(key=character).first()
        if owner is None:
            raise Refusal(gettext_noop("This character no longer exists."))
        spell = owner.spells.filter(key=key).first() if key else SavedSpell(character=owner)
        if spell is None:
            raise Refusal(gettext_noop("That spell is no longer on the sheet."))
        for name, value in changes.items():
            setattr(spell, name, value)
        validation.require(validation.field_problems(spell))
        spell.save()
        recording.facts = SpellEdit(action="edited" if key else "created", character=owner.who, name=spell.name)
        recording.discard_if_unchanged()
    return spell
