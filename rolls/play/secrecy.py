"""From the events of an act to what each audience is told of it. A kind of entry is written once, from a `Story`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from campaign.stored import Who
from rolls.rules.events import (
    Advanced,
    Blow,
    Cast,
    Conferred,
    Event,
    GaugeMoved,
    Initiative,
    Lifted,
    Notice,
    Overruled,
    Rolled,
    Struck,
    is_kept_secret,
)
from rolls.rules.state import Actor, State

Wanted = TypeVar("Wanted")
_PUBLIC_IN_ANY_ROLL = ("system", "magic", "dice", "outcome", "typed", "leads")


def vitality_is_known(actor: Actor) -> bool:
    return actor.is_player or actor.shows_vitality


@dataclass(frozen=True)
class Story:
    """One act, as the GM or the players may know it."""

    before: State
    after: State
    events: list[Event]
    for_gm: bool

    def all(self, kind: type[Wanted]) -> list[Wanted]:
        found = (event for event in self.events if isinstance(event, kind))
        return [event for event in found if not isinstance(event, Lifted) or self.knew(event.who.key, event.name)]

    def knew(self, bearer: str, condition: str) -> bool:
        """The end of a condition is told only to those who knew of it."""
        return self.for_gm or any(one.name == condition for one in self.before.actors[bearer].open_conditions)

    @property
    def state(self) -> State:
        return self.after if self.for_gm else self.after.without_hidden()

    def private(self, value: Wanted, instead: Any = None) -> Wanted:
        return value if self.for_gm else instead

    def who(self, key: str) -> Who | None:
        """A secret may be revealed while its character is still unseen: it is then "someone"."""
        return self.after.actors[key].who if self.for_gm or not self.after.is_unseen(key) else None

    def people(self, keys: Iterable[str]) -> tuple[Who, ...]:
        return tuple(filter(None, map(self.who, dict.fromkeys(keys))))

    def side(self, side: Rolled) -> Rolled:
        """Of an NPC's roll, players see the faces and the outcome, but not the traits."""
        who = side.who and self.who(side.who.key)
        if self.for_gm or (who and self.after.actors[who.key].is_player):
            conditions = tuple(each.told(for_gm=self.for_gm) for each in side.conditions)
            return side.model_copy(update={"who": who, "conditions": conditions})
        return Rolled(who=who, **{name: getattr(side, name) for name in _PUBLIC_IN_ANY_ROLL + side.rules.public})

    @property
    def sides(self) -> tuple[Rolled, ...]:
        """The hidden are left out, unless the whole roll is secret because of them."""
        whole = is_kept_secret(self.events)
        return tuple(self.side(side) for side in self.all(Rolled) if whole or not side.who or self.who(side.who.key))

    @property
    def strikes(self) -> tuple[Struck, ...]:
        return tuple(
            Struck(
                weapon=strike.weapon,
                targets=tuple(target and self.who(target.key) for target in strike.targets),
                attack=self.side(strike.attack),
                parry=strike.parry and self.side(strike.parry),
                dodge=strike.dodge,
                knock_out=strike.knock_out,
                throw=strike.throw,
                extra=strike.extra,
                blows=self.blows(strike.blows),
            )
            for strike in self.all(Struck)
        )

    @property
    def initiatives(self) -> tuple[Initiative, ...]:
        """Beside the order, an NPC's die would give its traits away."""
        dice = self.all(Initiative)
        return tuple(each for each in dice if self.for_gm or self.after.actors[each.fighters[0].key].is_player)

    @property
    def gauge_moves(self) -> list[GaugeMoved]:
        return [each for each in self.all(GaugeMoved) if self.for_gm or self.after.actors[each.move.who.key].is_player]

    @property
    def cast(self) -> Cast | None:
        return next((each for each in self.all(Cast) if self.for_gm or self.after.actors[each.by].is_player), None)

    @property
    def conferred(self) -> Conferred | None:
        for each in self.all(Conferred):
            if bearers := self.people(who.key for who in each.bearers):
                return each.model_copy(update={"bearers": bearers})
        return None

    @property
    def advanced(self) -> Advanced | None:
        """A roll into a secret task is told as any other roll."""
        return next((each for each in self.all(Advanced) if self.for_gm or not each.secret), None)

    def blows(self, blows: Iterable[Blow]) -> tuple[Blow, ...]:
        return tuple(self._blow(blow, who) for blow in blows if blow.who and (who := self.who(blow.who.key)))

    @property
    def aftermath(self) -> dict[str, Any]:
        """Return the members that every entry of play has."""
        rules = (each.for_gm if self.for_gm else each.for_players for each in self.all(Overruled))
        return {
            "blows": self.blows(self.all(Blow)) or self._nameless_blows,
            "died": self.people(notice.who.key for notice in self.all(Notice) if notice.what == "falls"),
            "downed": self.people(notice.who.key for notice in self.all(Notice) if notice.what == "drops"),
            "overruled": tuple(dict.fromkeys(filter(None, rules))),
        }

    @property
    def _nameless_blows(self) -> tuple[Blow, ...]:
        """What is secret because it befell only the unseen can be revealed, as having befallen "someone"."""
        return tuple(Blow(health=blow.health) for blow in self.all(Blow) if is_kept_secret(self.events))

    def _blow(self, blow: Blow, who: Who) -> Blow:
        actor = self.after.actors[who.key]
        # A fighter who was dying when the blow landed may have died with the end of the beat.
        health = self.after.health(who.key) if blow.health in ("dying", "falling") else blow.health
        shown = ["damage", "healed", "before", "after", "marks"] if self.for_gm or vitality_is_known(actor) else []
        shown += ["protection", "soak"] if self.for_gm or actor.is_player else []
        told = {name: getattr(blow, name) for name in ("kind", *shown)}
        return Blow(who=who, health=health, by=self.private(blow.by, ""), **told)
