"""A saved spell cast otherwise than it was saved: with other choices, or as its Quintessence runs out."""

from dataclasses import replace

from rolls.rules.checks import Roll
from rolls.rules.draft import Draft
from rolls.rules.magic.casting import QUINTESSENCE, Spell, begin_casting, proposal
from rolls.rules.magic.effects import harm_of
from rolls.rules.state import Actor, Game, State, Volley


def moved_difficulty(game: Game, difficulty: int, saved: Spell, cast: Spell) -> int:
    return moved_by(game, difficulty, proposal(game, cast).difficulty - proposal(game, saved).difficulty)


def moved_by(game: Game, difficulty: int, change: int) -> int:
    """A difficulty of the GM's own moves as the proposed one would, or Quintessence would buy nothing."""
    allowed = (*game.magic.difficulties, difficulty)
    return min(max(difficulty + change, min(allowed)), max(allowed))


def volley_of(game: Game, caster: Actor, plan: Roll) -> Volley:
    """`plan` casts a saved spell that wounds. It is refused if the caster could not cast it even for free."""
    side = replace(plan.sides[0], who=caster.key)
    draft = Draft(State(game, {caster.key: caster}))
    replace(plan, sides=(side,), spell=replace(plan.spell, quintessence=0)).begin(Draft(draft.state))
    difficulties: list[int] = []
    while True:
        held = draft.state.actors[caster.key].gauges[QUINTESSENCE].points if game.gauge(QUINTESSENCE) else 0
        spell = replace(plan.spell, quintessence=min(plan.spell.quintessence, held))
        difficulty, paid = begin_casting(draft, caster.key, spell).proposal
        difficulties.append(
            moved_difficulty(game, side.difficulty, plan.spell, spell) if side.difficulty else difficulty
        )
        if not paid:
            return Volley(harm_of(spell), side.needed, tuple(difficulties))
