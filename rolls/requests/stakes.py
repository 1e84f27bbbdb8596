"""What a player is shown of their own spells and of their rolls into tasks, before the dice."""

from dataclasses import replace
from typing import NamedTuple

from rolls.rules import engine
from rolls.rules.checks import ReadyRoll
from rolls.rules.events import Event, GaugeMoved
from rolls.rules.magic.casting import Casting
from rolls.rules.plans import Attempt, Plan, Ready
from rolls.rules.state import State
from rolls.rules.tasks import Effort


class Stakes(NamedTuple):
    """One player's share of a preview. It holds no target, nobody else's spell or costs, and no secret task."""

    attempt: Attempt
    costs: list[GaugeMoved]
    casting: Casting | None = None
    effort: Effort | None = None


def stakes_of(ready: Ready, events: list[Event], attempt: Attempt) -> Stakes:
    player = attempt.roller
    costs = [each for each in events if isinstance(each, GaugeMoved) and each.move.who.key == player]
    if not isinstance(ready, ReadyRoll):
        return Stakes(attempt, costs)
    casting = ready.casting if ready.casting and ready.casting.cast.by == player else None
    # The odds of a whole party would count the dice of its NPCs.
    effort = replace(ready.effort, attempts=(attempt,)) if ready.effort and not ready.effort.task.secret else None
    return Stakes(attempt, costs, casting, effort)


def foreseen(seen: State, plan: Plan) -> Stakes:
    """Return the stakes of a roll that a player would ask for, or refuse as the request would."""
    ready, draft = engine.foresee(seen, plan)
    assert isinstance(ready, ReadyRoll)
    return stakes_of(ready, draft.events, ready.attempts[0])
