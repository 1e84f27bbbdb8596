"""Playing a plan, in a fight or out of one. A preview is the same computation, stopped before the dice."""

from rolls.rules.dice.faces import Cup
from rolls.rules.draft import Draft
from rolls.rules.events import Event
from rolls.rules.plans import Plan, Ready, Rolls
from rolls.rules.state import State


def foresee(state: State, plan: Plan) -> tuple[Ready, Draft]:
    """Return the dice to roll, and what will happen whatever they show. It refuses what `resolve` would."""
    draft = Draft(state)
    ready = plan.begin(draft)
    draft.settle(state)
    return ready, draft


def resolve(state: State, plan: Plan, faces: Cup, made: Rolls | None = None) -> tuple[State, list[Event]]:
    """`state` is settled, and so is the new one. `made` holds the rolls that players have made already: they stand."""
    draft, rolls = Draft(state), dict(made or {})
    ready = plan.begin(draft)
    for need in ready.needs(rolls):
        if need.part not in rolls:
            rolls[need.part] = need.roll(faces)
    faces.finish(ready.spare_dice(rolls))
    ready.land(draft, rolls)
    draft.settle(state)
    return draft.state, draft.events
