"""What a forecast is made from: a fight with nothing in it but what weighs on its outcome."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

from campaign.stored import Names
from rolls.rules.checks import Roll
from rolls.rules.combat.mobs import die_sharers
from rolls.rules.draft import Draft
from rolls.rules.health.levels import STRENGTH
from rolls.rules.initiative import Fighter
from rolls.rules.magic.casting import QUINTESSENCE, begin_casting, moved_difficulty
from rolls.rules.magic.effects import harm_of
from rolls.rules.state import Actor, Game, State, Volley

FIGHTS = 10_000
# With more fighters or more rounds than these, fewer fights are played, so that the answer comes as soon. The work is
# counted rather than timed, so that the figures do not depend on the machine.
USUAL_CROWD, USUAL_ROUNDS = 12, 12
_UNNAMED = Names(fr="", en="")


@dataclass(frozen=True)
class Lineup:
    """Its fighters are numbered in an order that owes nothing to their keys, their names or when they joined."""

    state: State
    # Playing stops at whichever of these comes first.
    fights: int
    turns: int
    # Each of these groups of places has yet to roll its die of initiative.
    unrolled: tuple[tuple[int, ...], ...] = ()

    @cached_property
    def fingerprint(self) -> bytes:
        return sha256(repr(self).encode()).digest()


def line_up(state: State, fights: int = FIGHTS) -> tuple[Lineup, list[Actor]]:
    """Return the lineup, and who stands at each place. Everyone attacks with their volley, or else their weapon."""
    order = state.running_order()
    able = [one for one in order.present if state.stance(one.key) not in ("dead", "out")]
    bare = {one.key: _bare(state, one) for one in able}
    keys = sorted(bare, key=lambda key: (repr(bare[key]), state.actors[key].name))
    fighters = tuple(replace(bare[key][0], key=str(place)) for place, key in enumerate(keys))
    actors = {str(place): replace(bare[key][1], key=str(place)) for place, key in enumerate(keys)}
    traits = {key: state.game.traits[key] for actor in actors.values() for key in actor.ratings}
    anonymous = State(replace(state.game, traits=traits), actors, replace(order, fighters=fighters, round=1))
    # A crowd's fights also last longer, so each fighter past the usual ones counts for one and a half.
    crowd = USUAL_CROWD + max(0, len(keys) - USUAL_CROWD) * 3 // 2
    unrolled: dict[object, list[int]] = {}
    for place, fighter in enumerate(fighters):
        if fighter.die is None:
            unrolled.setdefault(die_sharers(state.actors[keys[place]], fighter.side), []).append(place)
    groups = tuple(map(tuple, unrolled.values()))
    lineup = Lineup(anonymous, fights * USUAL_CROWD // crowd, fights * USUAL_CROWD * USUAL_ROUNDS, groups)
    return lineup, [state.actors[key] for key in keys]


def _bare(state: State, fighter: Fighter) -> tuple[Fighter, Actor]:
    actor = state.actors[fighter.key]
    weapon = actor.weapon._replace(key="", names=_UNNAMED)
    strength = {STRENGTH: actor.alone(STRENGTH)} if weapon.pool and weapon.pool.adds_strength else {}
    return replace(fighter, key=""), Actor(
        key="",
        name="",
        vitality=actor.vitality,
        ratings=strength | {key: actor.ratings[key] for key in (*state.game.initiative, *weapon.traits)},
        weapons=(weapon,),
        weapon=weapon,
        conditions=tuple(sorted((c._replace(name="", key="") for c in actor.conditions if c.modifier), key=repr)),
        entelechie=actor.entelechie if actor.volley else 0,
        is_player=actor.is_player,
        figure=actor.figure,
        rated=actor.rated.intersection((*state.game.initiative, *weapon.traits, *strength)),
        volley=actor.volley,
    )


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
            return Volley(harm_of(game, spell), side.needed, tuple(difficulties))
