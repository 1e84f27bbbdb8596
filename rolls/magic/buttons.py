"""A caster's spheres, manner and Quintessence as rows of buttons, for the GM's panel and the player's page alike."""

from typing import Any

from campaign import limits
from campaign.models import SavedSpell
from rolls.magic.forms import SPHERE
from rolls.rules.magic.casting import QUINTESSENCE, Spell, spheres_of
from rolls.rules.state import Actor, Game


def choices(game: Game, caster: Actor, spell: Spell) -> dict[str, Any]:
    """For templates/magic/spheres.html."""
    used, gauge = dict(spell.spheres), game.gauge(QUINTESSENCE)
    return {
        "spell": spell,
        "spheres": [
            {
                "field": SPHERE + trait.key,
                "names": trait.names,
                "levels": range(1, rating + 1),
                "used": used.get(trait.key),
            }
            for trait, rating in spheres_of(game, caster)
        ],
        "manners": SavedSpell.Manner.choices,
        "effects": SavedSpell.Effect.choices,
        "quintessence": gauge and gauge.names,
        "held": gauge and caster.gauges[QUINTESSENCE].points,
        "points": range(limits.QUINTESSENCE + 1),
    }
