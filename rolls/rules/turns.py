"""What moves a fight on with no roll: what a fighter does instead of attacking, Next, and who comes and goes."""

from dataclasses import dataclass
from typing import Literal

from campaign.refusal import Refusal, gettext_noop
from rolls.rules import initiative
from rolls.rules.adjustments import Adjustment
from rolls.rules.draft import Draft
from rolls.rules.plans import Plan, Ready
from rolls.rules.state import Actor, State


@dataclass(frozen=True)
class TakeTurn(Plan):
    """In a fight, a change of weapon is the fighter's action. Passing keeps the action, for a parry."""

    kind = "turn"

    who: str
    deed: Literal["pass", "brief", "draw"]
    weapon: str = ""
    in_turn: bool = False

    @property
    def characters(self) -> tuple[str, ...]:
        return (self.who,)

    def begin(self, draft: Draft) -> Ready:
        state = draft.state
        if self.deed == "draw":
            actor = state.actor(self.who)
            if actor.carried(self.weapon) == actor.weapon:
                raise Refusal(gettext_noop("%(name)s already has that in hand."), name=actor.name)
            draft.change(actor.key, weapon=actor.carried(self.weapon))
        else:
            actor = _fighter(state, self.who)
        if self.deed == "pass":
            if actor.key not in state.acting:
                raise Refusal(gettext_noop("It is not the turn of %(name)s."), name=actor.name)
            draft.reorder(initiative.pass_turn(state.running_order(), actor.key))
        elif state.fighter(actor.key):
            draft.check_turn(actor.key, in_turn=self.in_turn)
            draft.spend_action(actor.key, obvious=self.deed == "brief")
        else:
            draft.warn_of_the_dead([actor])
        draft.keep_secret_for(actor.key)
        return Ready()


@dataclass(frozen=True)
class EndBeat(Plan):
    """`expected` is the `Order.beat_name` that the GM was looking at, so that two tabs do not skip two beats."""

    kind = "next"

    expected: str = ""

    def begin(self, draft: Draft) -> Ready:
        order = draft.state.running_order()
        if self.expected and self.expected != order.beat_name:
            raise Refusal(gettext_noop("The turn has already moved on."))
        draft.reorder(initiative.end_beat(order))
        return Ready()


@dataclass(frozen=True)
class Join(Adjustment):
    """Each character joins the side at the same place in `sides`."""

    kind = "join"

    sides: tuple[int, ...]

    def begin(self, draft: Draft) -> Ready:
        for key, side in zip(self.keys, self.sides, strict=True):
            draft.reorder(initiative.join(draft.state.running_order(), key, draft.state.shape(key).score, side))
        return Ready()


@dataclass(frozen=True)
class Leave(Adjustment):
    kind = "leave"

    def begin(self, draft: Draft) -> Ready:
        draft.state.running_order()
        for actor in draft.state.chosen(self.keys):
            draft.reorder(initiative.leave(draft.state.running_order(), _fighter(draft.state, actor.key).key))
        return Ready()


def _fighter(state: State, key: str) -> Actor:
    order, actor = state.running_order(), state.actor(key)
    if not order.fighter(key):
        raise Refusal(gettext_noop("%(name)s is not in the fight."), name=actor.name)
    return actor
