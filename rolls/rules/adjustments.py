"""What the GM does to sheets with no roll of theirs: wounds and cures, gauges, conditions, rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from campaign import dice, limits
from campaign.health import DamageKind
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.starters import EXPERIENCE
from campaign.stored import require_name
from rolls.rules.dice.faces import DAMAGE
from rolls.rules.draft import Draft
from rolls.rules.events import Lifted, Until
from rolls.rules.health.vitality import Harm
from rolls.rules.impacts import Impact
from rolls.rules.plans import Aim, Need, Plan, Ready, Rolls, thrown
from rolls.rules.state import Actor, ConditionFigures, State


@dataclass(frozen=True)
class Adjustment(Plan):
    keys: tuple[str, ...]

    @property
    def characters(self) -> tuple[str, ...]:
        return self.keys

    def keep_secret_if_unseen(self, draft: Draft) -> None:
        if all(map(draft.state.is_unseen, self.keys)):
            draft.keep_secret_for(*self.keys)


@dataclass(frozen=True)
class Castable(Adjustment):
    """An adjustment that may be the effect of a spell which the GM has granted. It then takes the caster's action."""

    caster: str = field(default="", kw_only=True)

    @property
    def characters(self) -> tuple[str, ...]:
        return (*self.keys, self.caster) if self.caster else self.keys

    def cast(self, draft: Draft) -> None:
        if self.caster:
            draft.cast(self.caster, self.keys, secret=self.secret)
        else:
            self.keep_secret_if_unseen(draft)


def amount_of(written: str) -> dice.Notation:
    notation = dice.parse(written)
    if notation.highest < 0:
        raise Refusal(gettext_noop("The amount cannot be negative."))
    return notation


@dataclass(frozen=True)
class ReadyVitality(Ready):
    notation: dice.Notation
    keys: tuple[str, ...]
    # A cure has no impact and no aims.
    impact: Impact | None = None
    aims: tuple[Aim, ...] = ()

    @classmethod
    def wounding(cls, targets: Sequence[Actor], harm: Harm, by: str = "") -> "ReadyVitality":
        aims = tuple(Aim.at(one, harm) for one in targets)
        return cls(harm.dice, tuple(one.key for one in targets), Impact.on(targets, harm, by), aims)

    @property
    def damage_odds(self) -> Sequence[Aim]:
        return self.aims

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        yield from self.impact.needs(rolls) if self.impact else [Need(DAMAGE, "", notation=self.notation)]

    def spare_dice(self, rolls: Rolls) -> int:
        return self.impact.spare_dice(rolls) if self.impact else 0

    def land(self, draft: Draft, rolls: Rolls) -> None:
        throw = thrown(rolls, DAMAGE)
        assert throw
        blows = self.impact.land(draft, rolls) if self.impact else [draft.heal(key, throw.total) for key in self.keys]
        draft.events += [throw, *blows] if throw.dice else blows


@dataclass(frozen=True)
class ChangeVitality(Castable):
    """One throw serves for everyone."""

    kind = "vitality"

    amount: str
    heals: bool = False
    damage_kind: DamageKind = ""

    def begin(self, draft: Draft) -> ReadyVitality:
        notation = amount_of(self.amount)
        if not notation.highest:
            raise Refusal(gettext_noop("A wound or a cure is of at least one point."))
        actors = draft.state.chosen(self.keys)
        keys = tuple(actor.key for actor in actors)
        self.cast(draft)
        if self.heals:
            if all(actor.vitality.word == "unhurt" for actor in actors):
                raise Refusal(gettext_noop("There is no wound to heal."))
            draft.notice("revives", *(actor for actor in actors if draft.state.health(actor.key) == "dead"))
            return ReadyVitality(notation, keys)
        if not any(map(draft.state.is_woundable, keys)):
            draft.require_woundable(actors[0])
        draft.warn_of_the_dead(actors)
        wounds, kind = draft.state.game.wounds, self.damage_kind
        harm = (
            wounds.spell_harm(notation, kind, per_success=False) if self.caster else wounds.given_harm(notation, kind)
        )
        return ReadyVitality.wounding(actors, harm)


@dataclass(frozen=True)
class MoveGauge(Adjustment):
    """In a group, each gauge moves as far as it can. Experience is owed, so it is given whole or refused."""

    kind = "gauge"

    gauge: str
    points: int

    def begin(self, draft: Draft) -> Ready:
        trait = draft.state.game.trait(self.gauge)
        if trait.kind != "gauge":
            raise Refusal(gettext_noop("%(name)s is not a gauge."), name=trait.names)
        actors = draft.state.chosen(self.keys)
        if not self.points:
            raise Refusal(gettext_noop("A gauge moves by at least one point."))
        gauges = [actor.gauges[trait.key] for actor in actors]
        moves = [max(-gauge.points, min(self.points, gauge.maximum - gauge.points)) for gauge in gauges]
        for actor, points in zip(actors, moves, strict=True):
            if len(actors) == 1 or not any(moves) or (trait.key == EXPERIENCE and self.points > 0):
                draft.move_gauge(actor.key, trait, self.points)
            elif points:
                draft.move_gauge(actor.key, trait, points)
            else:
                draft.notice("unmoved", actor)
        return Ready()


@dataclass(frozen=True)
class GiveCondition(Castable):
    """Giving a condition that its bearer already has renews it."""

    kind = "condition"

    name: str
    modifier: int = 0
    rounds: int | None = None
    against: bool = False
    until: Until = ""
    days: int | None = None

    @property
    def condition(self) -> ConditionFigures:
        return ConditionFigures(self.name, self.modifier, self.rounds, self.against, self.until, self.days, self.secret)

    def conditions(self, state: State) -> dict[str, ConditionFigures]:
        """Return the condition under the key of each bearer."""
        return dict.fromkeys(self.keys, self.condition)

    def begin(self, draft: Draft) -> Ready:
        require_name(self.name)
        if abs(self.modifier) > limits.MODIFIER:
            raise Refusal(gettext_noop("A modifier goes from −%(limit)s to +%(limit)s."), limit=limits.MODIFIER)
        if self.rounds is not None and not 1 <= self.rounds <= limits.CONDITION_ROUNDS:
            raise Refusal(gettext_noop("A condition lasts from 1 to %(limit)s rounds."), limit=limits.CONDITION_ROUNDS)
        if self.days is not None and (self.rounds or self.until or not 1 <= self.days <= limits.REST_DAYS):
            message = gettext_noop("A condition in days lasts from 1 to %(limit)s of them, and has no other end.")
            raise Refusal(message, limit=limits.REST_DAYS)
        for actor in draft.state.chosen(self.keys):
            old = _borne(actor, self.name)
            if not old and len(actor.conditions) >= limits.CONDITIONS:
                raise Refusal(gettext_noop("A character has at most %(limit)s conditions."), limit=limits.CONDITIONS)
            new = self.condition._replace(key=old.key if old else "")
            renewed = tuple(new if each is old else each for each in actor.conditions)
            draft.change(actor.key, conditions=renewed if old else (*renewed, new))
        self.cast(draft)
        return Ready()


@dataclass(frozen=True)
class LiftCondition(Adjustment):
    kind = "lift"

    name: str

    def conditions(self, state: State) -> dict[str, ConditionFigures]:
        """Return the condition under the key of each bearer."""
        return {actor.key: condition for actor in state.chosen(self.keys) if (condition := _borne(actor, self.name))}

    def begin(self, draft: Draft) -> Ready:
        borne = self.conditions(draft.state)
        if not borne:
            raise Refusal(gettext_noop("There is no condition “%(name)s” to lift."), name=self.name)
        self.keep_secret_if_unseen(draft)
        for key, lifted in borne.items():
            draft.change(key, conditions=tuple(one for one in draft.state.actors[key].conditions if one is not lifted))
        return Ready()


def _borne(actor: Actor, name: str) -> ConditionFigures | None:
    return next((condition for condition in actor.conditions if fold(condition.name) == fold(name)), None)


@dataclass(frozen=True)
class Rest(Adjustment):
    """It gives vitality back, refills the gauges marked for it, and ends or counts down conditions."""

    kind = "rest"

    days: int = 1

    def begin(self, draft: Draft) -> Ready:
        if not 1 <= self.days <= limits.REST_DAYS:
            raise Refusal(gettext_noop("A rest lasts from 1 to %(limit)s days."), limit=limits.REST_DAYS)
        actors = draft.state.chosen(self.keys)
        if all(actor.vitality.word == "dead" for actor in actors):
            draft.require_alive(actors[0])
        for actor in actors:
            if draft.state.fighter(actor.key):
                raise Refusal(gettext_noop("%(name)s is in the fight. End it first."), name=actor.name)
            if actor.vitality.word == "dead":
                draft.notice("dead", actor)
            else:
                self._restore(draft, actor)
        return Ready()

    def _restore(self, draft: Draft, actor: Actor) -> None:
        game = draft.state.game
        if (cure := draft.mend(actor.key, actor.vitality.rested(self.days, game.rest_vitality))).healed:
            draft.events.append(cure)
        for key, (points, maximum) in actor.gauges.items():
            if (gauge := game.gauge(key)) and gauge.refills and points < maximum:
                draft.move_gauge(actor.key, gauge, maximum - points)
        over = [
            one for one in actor.conditions if one.until == "rest" or one.rounds or (one.days and one.days <= self.days)
        ]
        draft.events += [Lifted(who=actor.who, name=one.name) for one in over]
        left = (one._replace(days=one.days and one.days - self.days) for one in actor.conditions if one not in over)
        draft.change(actor.key, conditions=tuple(left))
