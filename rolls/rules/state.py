"""All that the rules know of a table, as plain values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from campaign import limits
from campaign.health import DamagePool
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.stored import Names, Who
from rolls.rules import initiative
from rolls.rules.dice.prices import Prices
from rolls.rules.dice.system import System
from rolls.rules.health.vitality import Harm, Health, Vitality
from rolls.rules.initiative import Order, Readiness


class TraitFigures(NamedTuple):
    key: str
    names: Names
    kind: str
    retired: bool = False
    starts_full: bool = False
    maximum: int = limits.RATING
    refills: bool = False


class WeaponFigures(NamedTuple):
    key: str
    names: Names
    dice: str
    # The traits with these keys are rolled to attack and to parry with it.
    traits: tuple[str, ...]
    unparriable: bool = False
    # Under health levels it deals this in place of its dice.
    pool: DamagePool | None = None


class Volley(NamedTuple):
    """A spell that wounds, cast turn after turn."""

    harm: Harm
    needed: int
    # There is one for each casting that Quintessence pays for, and the last serves for all the others.
    difficulties: tuple[int, ...]


class Gauge(NamedTuple):
    points: int
    maximum: int


class ConditionFigures(NamedTuple):
    name: str
    modifier: int = 0
    rounds: int | None = None
    # It modifies the attacks against its bearer, like cover, rather than its bearer's rolls.
    against: bool = False
    # This is "fight" or "rest" if it is lifted when the fight ends, or by the next rest.
    until: str = ""
    days: int | None = None
    # It was given in secret, so only its bearer's player sees it.
    secret: bool = False
    # It has no key until it is stored.
    key: str = ""

    @property
    def terms(self) -> dict[str, Any]:
        """Return what an entry keeps of it."""
        return {name: value for name, value in self._asdict().items() if name not in ("secret", "key")}


TaskState = Literal["open", "done", "failed"]


class TaskFigures(NamedTuple):
    name: str
    total: int
    most_rolls: int | None = None
    secret: bool = False
    progress: int = 0
    rolls: int = 0
    botched: bool = False

    @property
    def state(self) -> TaskState:
        if self.progress >= self.total:
            return "done"
        return "failed" if self.botched or self.rolls_left == 0 else "open"

    @property
    def rolls_left(self) -> int | None:
        return None if self.most_rolls is None else max(0, self.most_rolls - self.rolls)


@dataclass(frozen=True)
class Game:
    """A campaign's house rules and traits."""

    actions: System
    magic: System
    traits: Mapping[str, TraitFigures]
    initiative: tuple[str, ...]
    dodge: tuple[str, ...]
    # A better attack roll does more damage.
    good_hits: bool = False
    # A vulgar effect earns Paradox by the rules of this edition.
    paradox: str = "20th"
    prices: Prices = field(default_factory=Prices)
    # Each day of rest gives back this much.
    rest_vitality: int = 1
    # Every actor's vitality is of this class, which also says what weapons and spells deal.
    wounds: type[Vitality] = Vitality
    # Each fighter adds a D10 to its score.
    rolls_initiative: bool = False

    def system_for(self, *, magic: bool) -> System:
        return self.magic if magic else self.actions

    def gauge(self, key: str) -> TraitFigures | None:
        """Return None in a campaign that has no such gauge, or has retired it."""
        gauge = self.traits.get(key)
        return gauge if gauge and gauge.kind == "gauge" and not gauge.retired else None

    def trait(self, key: str) -> TraitFigures:
        return or_refuse(self.traits.get(key), gettext_noop("That trait is not in this campaign."))


@dataclass(frozen=True)
class Actor:
    """A character's sheet. Bare hands are the last of its `weapons`."""

    key: str
    name: str
    vitality: Vitality
    ratings: Mapping[str, int]
    weapons: tuple[WeaponFigures, ...]
    weapon: WeaponFigures
    gauges: Mapping[str, Gauge] = field(default_factory=dict)
    conditions: tuple[ConditionFigures, ...] = ()
    # Each speciality is under the key of its skill.
    specialities: Mapping[str, str] = field(default_factory=dict)
    entelechie: int = 0
    is_player: bool = False
    hidden: bool = False
    in_scene: bool = True
    shows_vitality: bool = False
    # A numbered copy shares this name with the others.
    mob: str = ""
    # An invented NPC has this for any sum of traits, unless one of them is among those that are `rated` on its sheet.
    figure: int | None = None
    rated: frozenset[str] = frozenset()
    # In a forecast only, it casts this in place of using its weapon.
    volley: Volley | None = None

    @property
    def open_conditions(self) -> tuple[ConditionFigures, ...]:
        """Return those that the whole table knows of."""
        return tuple(one for one in self.conditions if not one.secret)

    @property
    def who(self) -> Who:
        return Who(key=self.key, name=self.name)

    @property
    def alive(self) -> bool:
        return self.vitality.points > 0

    def rating(self, trait: TraitFigures) -> int:
        """Willpower, which starts full, adds its maximum to a roll. Paradox adds its points."""
        if gauge := self.gauges.get(trait.key):
            return gauge.maximum if trait.starts_full else gauge.points
        return self.ratings[trait.key]

    def figure_for(self, traits: Iterable[str]) -> int | None:
        return self.figure if self.rated.isdisjoint(traits) else None

    def alone(self, trait: str) -> int:
        """Return the rating that adds to a pool of damage or soak. One figure for all rolls stands for two traits."""
        figure = self.figure_for([trait])
        return max(1, figure // 2) if figure else self.ratings.get(trait, 0)

    def carried(self, key: str) -> WeaponFigures:
        for weapon in self.weapons:
            if weapon.key == key:
                return weapon
        raise Refusal(gettext_noop("%(name)s does not carry that weapon."), name=self.name)


@dataclass(frozen=True)
class State:
    """`actors` holds every fighter, and whoever else is of interest. With no fight there is no `order`."""

    game: Game
    actors: Mapping[str, Actor]
    order: Order | None = None
    # The tasks that the GM has put away are left out.
    tasks: Mapping[str, TaskFigures] = field(default_factory=dict)

    def actor(self, key: str) -> Actor:
        return or_refuse(self.actors.get(key), gettext_noop("That character is no longer in the campaign."))

    def chosen(self, keys: Sequence[str]) -> list[Actor]:
        """Return those whom one entry is about, or refuse if they are too few or too many."""
        if not 1 <= len(keys) <= limits.PARTICIPANTS:
            raise Refusal(gettext_noop("Choose from 1 to %(limit)s characters."), limit=limits.PARTICIPANTS)
        return [self.actor(key) for key in dict.fromkeys(keys)]

    def changed(self, key: str, **changes: Any) -> "State":
        return replace(self, actors={**self.actors, key: replace(self.actors[key], **changes)})

    def running_order(self) -> Order:
        return or_refuse(self.order, gettext_noop("No fight is running."))

    def fighter(self, key: str) -> initiative.Fighter | None:
        return self.order.fighter(key) if self.order else None

    def odd_side(self, key: str) -> int | None:
        """Return a fighter's side, unless it goes without saying: the party's for a hero, the foes' for an NPC."""
        usual = initiative.PARTY if self.actors[key].is_player else initiative.FOES
        return fighter.side if (fighter := self.fighter(key)) and fighter.side != usual else None

    @property
    def acting(self) -> list[str]:
        return [fighter.key for fighter in initiative.acting(self.order)] if self.order else []

    def stance(self, key: str) -> initiative.Stance | None:
        """Return None for whoever is not in the fight."""
        fighter = self.fighter(key)
        return initiative.stance(self.running_order(), fighter, self.actors[key].alive) if fighter else None

    def health(self, key: str) -> Health:
        """One who has a last action is "falling" rather than "dying" if it will then only be down."""
        stance, word = self.stance(key), self.actors[key].vitality.word
        if stance == "dying" and word == "down":
            return "falling"
        return stance if stance in ("dying", "out") else word

    def is_felled(self, key: str) -> bool:
        """Return whether it is dead, or down where the house rules spare heroes. The dying are neither yet."""
        return self.health(key) in ("dead", "down")

    def is_woundable(self, key: str) -> bool:
        return not self.is_felled(key) or self.actors[key].vitality.can_be_finished

    def is_unseen(self, key: str) -> bool:
        """The hidden are unseen, and so is an NPC who is neither in the scene nor was ever in the running fight."""
        actor = self.actors[key]
        if actor.hidden or actor.is_player or actor.in_scene:
            return actor.hidden
        return not (self.order and any(fighter.key == key for fighter in self.order.fighters))

    def unseen_among(self, keys: Iterable[str]) -> list[Actor]:
        return [self.actors[key] for key in dict.fromkeys(keys) if key in self.actors and self.is_unseen(key)]

    def shape(self, key: str) -> Readiness:
        actor, speed = self.actors[key], self.game.initiative
        return Readiness(actor.figure_for(speed) or sum(actor.ratings[trait] for trait in speed), actor.alive)

    @property
    def shapes(self) -> dict[str, Readiness]:
        return {key: self.shape(key) for key in self.actors}

    def without_hidden(self, own: str = "") -> "State":
        """Leave out the unseen, secret tasks, and all secret conditions but one's `own`, for players' pages."""
        tasks = {key: task for key, task in self.tasks.items() if not task.secret}
        actors = {key: actor for key, actor in self.actors.items() if not self.is_unseen(key)}
        for key, actor in actors.items():
            if key != own and actor.conditions != actor.open_conditions:
                actors[key] = replace(actor, conditions=actor.open_conditions)
        return replace(self._without_hidden()[0], actors=actors, tasks=tasks)

    def settled(self) -> "State":
        """Move the turn on if that is due, and count down the conditions of those whose beat is over."""
        if self.order is None:
            return self
        order, ended = initiative.settle(self.order, self.shapes)
        state = replace(self, order=order)
        # A duration that waited for a hidden foe to finish the beat would give the foe away.
        _, ended_for_players = state._without_hidden()
        state = replace(state, order=initiative.mark_counted(order, ended_for_players))
        for key in [*ended, *ended_for_players]:
            if conditions := state.actors[key].conditions:
                left = (one._replace(rounds=one.rounds and one.rounds - 1) for one in conditions if one.rounds != 1)
                state = state.changed(key, conditions=tuple(left))
        return state

    def _without_hidden(self) -> tuple["State", list[str]]:
        seen = replace(self, actors={key: actor for key, actor in self.actors.items() if not actor.hidden})
        if self.order is None or len(seen.actors) == len(self.actors):
            return seen, []
        order, ended = initiative.settle(self.order, seen.shapes)
        return replace(seen, order=order), ended
