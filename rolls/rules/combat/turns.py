"""What moves a fight on with no roll: what a fighter does instead of attacking, Next, and who comes and goes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from campaign import dice
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Who
from rolls.rules import initiative
from rolls.rules.adjustments import Adjustment
from rolls.rules.combat import mobs
from rolls.rules.dice.faces import INITIATIVE
from rolls.rules.draft import Draft
from rolls.rules.events import Initiative
from rolls.rules.plans import Need, Plan, Ready, Rolls, thrown
from rolls.rules.state import Actor, State


@dataclass(frozen=True)
class TakeTurn(Adjustment):
    """In a fight, a change of weapon is the fighter's action. Passing and waiting keep the action, for a parry."""

    kind = "turn"

    deed: Literal["pass", "brief", "draw", "wait"]
    weapon: str = ""
    # They wait for the beat of this fighter or, by default, of whoever is next.
    after: str = ""
    in_turn: bool = False

    def begin(self, draft: Draft) -> Ready:
        state = draft.state
        if self.deed != "draw":
            state.running_order()
        actors = state.chosen(self.keys)
        for actor in actors:
            if self.deed == "draw":
                _draw(draft, actor, self.weapon)
            else:
                _fighter(state, actor.key)
            if self.deed in ("pass", "wait"):
                self._give_up_beat(draft, state, actor)
            elif state.fighter(actor.key):
                draft.check_turn(actor.key, in_turn=self.in_turn)
            else:
                draft.warn_of_the_dead([actor])
        for actor in actors if self.deed in ("brief", "draw") else ():
            draft.spend_action(actor.key, obvious=self.deed == "brief")
        self.keep_secret_if_unseen(draft)
        return ReadyWait(self.awaited(state).who) if self.deed == "wait" else Ready()

    def awaited(self, state: State) -> Actor:
        for actor in later_fighters(state):
            if self.after in ("", actor.key):
                return actor
        raise Refusal(gettext_noop("One can only wait for someone whose beat is still to come this round."))

    def _give_up_beat(self, draft: Draft, state: State, actor: Actor) -> None:
        if actor.key not in state.acting:
            raise Refusal(gettext_noop("It is not the turn of %(name)s."), name=actor.name)
        order = draft.state.running_order()
        if self.deed == "pass":
            draft.reorder(initiative.pass_turn(order, actor.key))
        elif not actor.alive:
            raise Refusal(gettext_noop("%(name)s is about to fall, and cannot wait."), name=actor.name)
        elif awaited := state.fighter(self.awaited(state).key):
            draft.reorder(initiative.wait(order, actor.key, awaited.rank))


@dataclass(frozen=True)
class ReadyWait(Ready):
    after: Who


def later_fighters(state: State) -> list[Actor]:
    """Return those who are still to act this round, after the present beat.

    The soonest come first, and the hidden last: waiting for one shows the players a fighter who waits for nobody.
    """
    order = state.running_order()
    later = (one for rank, beat in order.beats if order.beat is not None and rank < order.beat for one in beat)
    waiting = (state.actors[one.key] for one in later if state.stance(one.key) == "waiting")
    return sorted(waiting, key=lambda actor: actor.hidden)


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
class ReadyJoin(Ready):
    # Each of these groups rolls one die of initiative.
    rolling: tuple[tuple[Who, ...], ...] = ()

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        for place in range(len(self.rolling)):
            yield Need(f"{INITIATIVE}-{place}", "", notation=dice.parse("1D10"))

    def land(self, draft: Draft, rolls: Rolls) -> None:
        for place, fighters in enumerate(self.rolling):
            throw = thrown(rolls, f"{INITIATIVE}-{place}")
            assert throw
            draft.events.append(Initiative(fighters=fighters, throw=throw))
            for who in fighters:
                draft.reorder(initiative.give_die(draft.state.running_order(), who.key, throw.total))


@dataclass(frozen=True)
class Join(Adjustment):
    """Each character joins the side at the same place in `sides`."""

    kind = "join"

    sides: tuple[int, ...]

    def begin(self, draft: Draft) -> ReadyJoin:
        """One who comes back keeps its die of initiative, and one who reinforces a mob takes the mob's."""
        state, before = draft.state, draft.state.running_order()
        known = {one.key for one in before.fighters}
        cast = {mobs.die_sharers(state.actors[one.key], one.side): one.die for one in before.present if one.die}
        rolling: dict[object, list[Who]] = {}
        for key, side in zip(self.keys, self.sides, strict=True):
            draft.reorder(initiative.join(draft.state.running_order(), key, state.shape(key).score, side))
            if state.game.rolls_initiative and key not in known:
                sharers = mobs.die_sharers(state.actors[key], side)
                draft.reorder(initiative.give_die(draft.state.running_order(), key, cast.get(sharers)))
                if sharers not in cast:
                    rolling.setdefault(sharers, []).append(state.actors[key].who)
        return ReadyJoin(tuple(map(tuple, rolling.values())))


@dataclass(frozen=True)
class Leave(Adjustment):
    """One who flees leaves the scene too. One who surrenders stays in it."""

    kind = "leave"

    how: initiative.GivenUp = ""

    def begin(self, draft: Draft) -> Ready:
        draft.state.running_order()
        for actor in draft.state.chosen(self.keys):
            _fighter(draft.state, actor.key)
            if self.how:
                if not actor.alive or draft.state.stance(actor.key) == "out":
                    raise Refusal(gettext_noop("%(name)s is in no state to flee or to surrender."), name=actor.name)
                draft.change(actor.key, in_scene=self.how == "surrender")
            draft.reorder(initiative.leave(draft.state.running_order(), actor.key, self.how))
        return Ready()


def _fighter(state: State, key: str) -> Actor:
    order, actor = state.running_order(), state.actor(key)
    if not order.fighter(key):
        raise Refusal(gettext_noop("%(name)s is not in the fight."), name=actor.name)
    return actor


def _draw(draft: Draft, actor: Actor, weapon: str) -> None:
    if actor.carried(weapon) == actor.weapon:
        raise Refusal(gettext_noop("%(name)s already has that in hand."), name=actor.name)
    draft.change(actor.key, weapon=actor.carried(weapon))
