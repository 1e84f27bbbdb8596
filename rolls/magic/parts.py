"""Spells as buttons and in words, for the GM's panel and the player's page alike."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from campaign import dice, limits
from campaign.explain import explain
from campaign.models import Condition, SavedSpell
from campaign.refusal import Refusal
from campaign.sheets.sheet import Sheet
from rolls.magic.forms import SPHERE
from rolls.magic.services import spell_of, terms_of
from rolls.play.drawing import register
from rolls.rules.health.levels import Levels
from rolls.rules.health.vitality import Vitality
from rolls.rules.magic.casting import PLAIN, QUINTESSENCE, Spell, proposal, spheres_of
from rolls.rules.plans import Attempt
from rolls.rules.state import Actor, Game, State


def spell_buttons(game: Game, caster: Actor, spell: Spell) -> dict[str, Any]:
    """Return the context of templates/magic/spheres.html."""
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


class AtHand(NamedTuple):
    spell: SavedSpell
    preview: object
    problem: str = ""


def spells_at_hand(sheet: Sheet, foresee: Callable[[str], object]) -> list[AtHand]:
    """Return each saved spell with what `foresee` shows of its key, or with the reason why it cannot be cast."""
    found = []
    for spell in sheet.spells:
        try:
            found.append(AtHand(spell, foresee(spell.key)))
        except Refusal as refusal:
            found.append(AtHand(spell, None, explain(refusal)))
    return found


@register.simple_tag
def spell_words(spell: SavedSpell, sheet: Sheet) -> dict[str, Any]:
    terms = terms_of(sheet.catalog)
    given = Condition(
        name=spell.condition, modifier=spell.modifier, rounds=spell.rounds, against=spell.against, until=spell.until
    )
    spheres = [(trait, spell.spheres[trait.key]) for trait in terms.spheres if trait.key in spell.spheres]
    words: dict[str, Any] = {"spheres": spheres, "quintessence": terms.quintessence, "condition": given}
    if spell.dice:
        wounds = Levels if sheet.catalog.has_levels else Vitality
        words["harm"] = wounds.spell_harm(
            dice.parse(spell.dice), spell_of(spell).damage_kind, per_success=spell.per_success
        )
    return words


def usable(seen: State, caster: Actor, spell: Spell) -> Spell:
    """Return the spell without the levels that the sheet no longer has."""
    ratings = {trait.key: rating for trait, rating in spheres_of(seen.game, caster)}
    spheres = tuple((key, level) for key, level in spell.spheres if level <= ratings.get(key, 0))
    return replace(spell, spheres=spheres) if spheres else PLAIN


def composing(seen: State, caster: Actor, spell: Spell, attempt: Attempt | None) -> dict[str, Any]:
    """Return the buttons of an improvised effect, and what more Quintessence would do for it."""
    context: dict[str, Any] = {"casting": spell_buttons(seen.game, caster, spell)}
    # What is chosen stays in sight, even once the pool has fallen below it.
    most = max(context["casting"]["held"] or 0, spell.quintessence)
    context["casting"]["points"] = context["casting"]["points"][: most + 1]
    if not (attempt and spell.spheres and seen.game.gauge(QUINTESSENCE)):
        return context
    now, held = proposal(seen.game, spell), caster.gauges[QUINTESSENCE].points
    offers = range(spell.quintessence + 1, min(held, limits.QUINTESSENCE) + 1)
    # Above the highest difficulty, one point may buy nothing where two do.
    for better in (proposal(seen.game, replace(spell, quintessence=points)) for points in offers):
        if better.difficulty < now.difficulty:
            chance = attempt.system.chance(replace(attempt.check, difficulty=better.difficulty))
            more = {"points": better.paid - spell.quintessence, "difficulty": better.difficulty, "chance": chance}
            return context | {"more": more}
    return context | {
        "no_more": "none" if held <= now.paid else "most" if now.paid == limits.QUINTESSENCE else "useless"
    }
