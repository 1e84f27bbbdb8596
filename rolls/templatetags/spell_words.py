from typing import Any

from django import template

from campaign.models import Condition, SavedSpell
from campaign.sheets.sheet import Sheet
from rolls.magic.saved_spells import terms_of

register = template.Library()


@register.simple_tag
def spell_words(spell: SavedSpell, sheet: Sheet) -> dict[str, Any]:
    """For templates/magic/saved_spell.html."""
    terms = terms_of(sheet.catalog)
    given = Condition(
        name=spell.condition, modifier=spell.modifier, rounds=spell.rounds, against=spell.against, until=spell.until
    )
    return {
        "spheres": [(trait, spell.spheres[trait.key]) for trait in terms.spheres if trait.key in spell.spheres],
        "quintessence": terms.quintessence,
        "condition": given,
    }
