"""A plan being played: the state so far and the events that led to it, with the steps that all plans share."""

from dataclasses import dataclass, field, replace
from typing import Any

from campaign.refusal import Refusal, gettext_noop
from rolls.rules import initiative
from rolls.rules.events import Blow, Event, GaugeMoved, Moved, Notice, Overruled, Rule, Thrown
from rolls.rules.health.vitality import Harm, Vitality
from rolls.rules.initiative import Order
from rolls.rules.state import Actor, State, TraitFigures


@dataclass
class Draft:
    state: State
    events: list[Event] = field(default_factory=list)

    def change(self, key: str, **changes: Any) -> None:
        self.state = self.state.changed(key, **changes)

    def reorder(self, order: Order) -> None:
        self.state = replace(self.state, order=order)

    def notice(self, what: Any, *actors: Actor) -> None:
        self.events += [Notice(what=what, who=actor.who) for actor in actors]

    def overrule(self, rule: Rule) -> None:
        self.events.append(Overruled(for_gm=rule, for_players=rule))

    def keep_secret_for(self, *keys: str) -> bool:
        """An act that makes no sense without an unseen character is not told to the players."""
        unseen = self.state.unseen_among(keys)
        self.notice("secret", *unseen)
        return bool(unseen)

    def warn_of_the_dead(self, actors: list[Actor]) -> None:
        for actor in actors:
            if self.state.is_felled(actor.key):
                self.notice(self.state.health(actor.key), actor)

    def appear(self, key: str) -> None:
        for actor in self.state.unseen_among([key]):
            self.notice("appears", actor)
            self.change(key, hidden=False)
            if self.state.is_unseen(key):
                self.change(key, in_scene=True)

    def require_alive(self, actor: Actor) -> None:
        if self.state.health(actor.key) == "down":
            raise Refusal(gettext_noop("%(name)s is down. Heal them first."), name=actor.name)
        if self.state.health(actor.key) == "dead":
            raise Refusal(gettext_noop("%(name)s is dead. Raise their vitality first."), name=actor.name)

    def require_woundable(self, actor: Actor) -> None:
        if self.state.health(actor.key) == "down" and not self.state.is_woundable(actor.key):
            raise Refusal(gettext_noop("%(name)s is already down."), name=actor.name)
        if self.state.health(actor.key) == "dead":
            raise Refusal(gettext_noop("%(name)s is already dead."), name=actor.name)

    def check_turn(self, key: str, *, in_turn: bool = False) -> None:
        """The GM may act against the order, and the entry says so. What was planned `in_turn` is refused instead."""
        actor = self.state.actors[key]
        self.require_alive(actor)
        for_gm = _rule_broken(self.state, key)
        if for_gm and in_turn:
            raise Refusal(gettext_noop("It is no longer the turn of %(name)s."), name=actor.name)
        for_players = for_gm if self.state.is_unseen(key) else _rule_broken(self.state.without_hidden(), key)
        if for_gm or for_players:
            self.events.append(Overruled(for_gm=for_gm, for_players=for_players))

    def spend_action(self, key: str, *, obvious: bool = False) -> None:
        if self.state.fighter(key):
            self.reorder(initiative.spend(self.state.running_order(), key))
            if not obvious:
                self.notice("acts", self.state.actors[key])

    def cast(self, caster: str, targets: tuple[str, ...], *, secret: bool, in_turn: bool = False) -> None:
        """Make a spell its caster's action. Casting it at someone whom the players see shows the caster to them."""
        self.require_alive(self.state.actor(caster))
        if not secret and not all(map(self.state.is_unseen, targets)):
            self.appear(caster)
        if self.state.order:
            self.check_turn(caster, in_turn=in_turn)
            self.spend_action(caster)

    def move_gauge(self, key: str, gauge: TraitFigures, points: int) -> None:
        actor = self.state.actors[key]
        before = actor.gauges[gauge.key]
        after = before._replace(points=before.points + points)
        if not 0 <= after.points <= after.maximum:
            raise Refusal(
                gettext_noop("%(name)s has %(current)s of %(maximum)s in %(gauge)s: it cannot go to %(after)s."),
                name=actor.name,
                gauge=gauge.names,
                current=before.points,
                maximum=before.maximum,
                after=after.points,
            )
        self.change(key, gauges={**actor.gauges, gauge.key: after})
        move = Moved(who=actor.who, before=before.points, after=after.points)
        self.events.append(GaugeMoved(gauge=gauge.names, move=move))

    def wound(self, key: str, harm: Harm, rolled: int, by: str = "", soak: Thrown | None = None) -> Blow:
        before, rolled = self.state.actors[key].vitality, rolled - (soak.total if soak else 0)
        self.change(key, vitality=before.wounded(harm, rolled))
        knocked_out = harm.knock_out and before.is_felled(harm, rolled)
        if knocked_out and self.state.order:
            self.reorder(initiative.knock_out(self.state.order, key))
        return Blow(
            health="out" if knocked_out else self.state.health(key),
            damage=before.damage(harm, rolled),
            protection=0 if before.soak(harm) else before.protection_from(harm),
            by=by,
            kind=harm.kind,
            soak=soak,
            **self._since(key, before),
        )

    def heal(self, key: str, points: int) -> Blow:
        return self.mend(key, self.state.actors[key].vitality.healed(points))

    def mend(self, key: str, after: Vitality) -> Blow:
        before = self.state.actors[key].vitality
        self.change(key, vitality=after)
        return Blow(health=self.state.health(key), healed=after.points - before.points, **self._since(key, before))

    def _since(self, key: str, before: Vitality) -> dict[str, Any]:
        actor = self.state.actors[key]
        marks = track.marks if (track := actor.vitality.track) else None
        return {"who": actor.who, "before": before.points, "after": actor.vitality.points, "marks": marks}

    def settle(self, before: State) -> None:
        """Move the turn on, which is the end of those who were dying `before` and have had their chance."""
        self.state = self.state.settled()
        dying = (key for key, actor in before.actors.items() if not actor.alive and before.stance(key) == "dying")
        for actor in (self.state.actors[key] for key in dying if self.state.stance(key) == "dead"):
            self.notice("drops" if actor.vitality.word == "down" else "falls", actor)


def _rule_broken(state: State, key: str) -> Rule | None:
    if state.order is None:
        return "no-fight"
    if key in state.acting or state.stance(key) == "dying":
        return None
    return "second-action" if state.stance(key) == "spent" else "out-of-turn"
