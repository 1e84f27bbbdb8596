"""Spheres, Quintessence and Paradox: what an effect makes of a spell's difficulty, and what it costs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, StrictInt

from campaign import limits
from campaign.health import DamageKind
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Figure, Flag, Key, Name, Phrase
from rolls.rules.dice.system import Check, Outcome
from rolls.rules.draft import Draft
from rolls.rules.events import Addend, Cast, Manner, Sum, Until
from rolls.rules.plans import Attempt, Need, OwnPlan, Ready, Rolls, rolled
from rolls.rules.state import Actor, Game, TraitFigures

QUINTESSENCE, PARADOX = "quintessence", "paradox"
# A spell's difficulty is its highest level, plus this much for its manner.
MANNERS: dict[Manner, int] = {"coincidental": 3, "vulgar": 4, "witnessed": 5}
BACKLASH_FROM, BACKLASH_DIFFICULTY = 5, 6


@dataclass(frozen=True)
class Spell:
    """All that can be chosen of a spell, but for its targets. With nothing chosen it is plain magic."""

    name: Name = ""
    # Each sphere's key comes with the level used.
    spheres: tuple[tuple[Key, Figure], ...] = ()
    manner: Manner = "coincidental"
    quintessence: Annotated[StrictInt, Field(ge=0, le=limits.QUINTESSENCE)] = 0
    effect: Literal["", "wound", "heal", "condition"] = ""
    dice: Phrase = ""
    per_success: Flag = False
    condition: Name = ""
    modifier: Figure = 0
    rounds: Figure | None = None
    against: Flag = False
    until: Until = ""
    damage_kind: DamageKind = ""

    @property
    def level(self) -> int:
        return max((level for _, level in self.spheres), default=0)

    @property
    def without_effect(self) -> "Spell":
        return Spell(self.name, self.spheres, self.manner, self.quintessence)


PLAIN = Spell()


class Proposal(NamedTuple):
    difficulty: int
    # This much Quintessence is taken.
    paid: int = 0


def uses_spheres(game: Game) -> bool:
    """A campaign that has neither gauge has plain magic only."""
    return bool(game.gauge(QUINTESSENCE) or game.gauge(PARADOX))


def spheres_of(game: Game, actor: Actor) -> list[tuple[TraitFigures, int]]:
    """Return the spheres that this character can cast with, each with its rating."""
    if not (actor.entelechie and uses_spheres(game)):
        return []
    spheres = (trait for trait in game.traits.values() if trait.kind == "sphere" and not trait.retired)
    return [(trait, actor.ratings[trait.key]) for trait in spheres if actor.ratings[trait.key]]


def proposal(game: Game, spell: Spell) -> Proposal:
    """A point of Quintessence that the range of difficulties makes useless is not taken."""
    if not spell.spheres:
        return Proposal(game.magic.usual_difficulty)
    lowest, highest = min(game.magic.difficulties), max(game.magic.difficulties)
    offered = spell.quintessence if game.gauge(QUINTESSENCE) else 0
    full = spell.level + MANNERS[spell.manner]
    return min(Proposal(min(max(full - paid, lowest), highest), paid) for paid in range(offered + 1))


def moved_difficulty(game: Game, difficulty: int, saved: Spell, cast: Spell) -> int:
    return moved_by(game, difficulty, proposal(game, cast).difficulty - proposal(game, saved).difficulty)


def moved_by(game: Game, difficulty: int, change: int) -> int:
    """A difficulty of the GM's own moves as the proposed one would, or Quintessence would buy nothing."""
    allowed = (*game.magic.difficulties, difficulty)
    return min(max(difficulty + change, min(allowed)), max(allowed))


def paradox_for(edition: str, manner: Manner, level: int) -> dict[Outcome, int]:
    botch = {"coincidental": level, "vulgar": level + 1, "witnessed": 2 * level + 2}[manner]
    if manner == "coincidental":
        return {"success": 0, "failure": 0, "botch": botch}
    if edition == "revised":
        either_way = level + (manner == "witnessed")
        return {"success": either_way, "failure": either_way, "botch": botch}
    return {"success": 1, "failure": 0, "botch": botch}


@dataclass(frozen=True)
class Casting:
    """A spell whose Quintessence is paid."""

    cast: Cast
    level: int
    proposal: Proposal
    # The caster `held` this much Paradox, and would hold more after each of these possible outcomes.
    held: int = 0
    paradox: tuple[tuple[Outcome, int], ...] = ()

    @property
    def added(self) -> int:
        return MANNERS[self.cast.manner]

    @property
    def is_clamped(self) -> bool:
        return self.level + self.added - self.proposal.paid != self.proposal.difficulty

    def risking(self, draft: Draft, attempt: Attempt) -> "Casting":
        game, actor = draft.state.game, draft.state.actors[self.cast.by]
        if not (self.level and (gauge := game.gauge(PARADOX))):
            return self
        held, costs = actor.gauges[PARADOX].points, paradox_for(game.paradox, self.cast.manner, self.level)
        possible = (outcome for outcome in costs if outcome != "botch" or attempt.botch_chance)
        paradox = tuple((outcome, held + costs[outcome]) for outcome in possible if costs[outcome])
        if any(after > gauge.maximum for _, after in paradox):
            message = gettext_noop(
                "%(name)s could pass %(limit)s in %(gauge)s, the most that this trait allows. "
                "Discharge some first, or raise that maximum."
            )
            raise Refusal(message, name=actor.name, gauge=gauge.names, limit=gauge.maximum)
        return replace(self, held=held, paradox=paradox)

    def land(self, draft: Draft, outcome: Outcome) -> None:
        draft.events.append(self.cast)
        if after := dict(self.paradox).get(outcome):
            gauges = draft.state.actors[self.cast.by].gauges
            # The sheet's maximum gives way, so that no point is lost.
            widened = gauges[PARADOX]._replace(maximum=max(gauges[PARADOX].maximum, after))
            draft.change(self.cast.by, gauges={**gauges, PARADOX: widened})
            draft.move_gauge(self.cast.by, draft.state.game.traits[PARADOX], after - self.held)


def begin_casting(draft: Draft, caster: str, spell: Spell) -> Casting:
    game, actor = draft.state.game, draft.state.actor(caster)
    if not 0 <= spell.quintessence <= limits.QUINTESSENCE:
        raise Refusal(gettext_noop("A spell takes at most %(limit)s Quintessence."), limit=limits.QUINTESSENCE)
    if not spell.spheres and (spell.quintessence or spell.manner != PLAIN.manner):
        raise Refusal(gettext_noop("Name a sphere that the effect uses."))
    # A spell saved before the gauges were retired is cast as plain magic.
    spell = spell if uses_spheres(game) else Spell(spell.name)
    terms = tuple(_level(game, actor, key, level) for key, level in spell.spheres)
    proposed = proposal(game, spell)
    if proposed.paid:
        if proposed.paid > (held := actor.gauges[QUINTESSENCE].points):
            message = gettext_noop("%(name)s has %(held)s in %(gauge)s, and this spell takes %(paid)s.")
            raise Refusal(
                message, name=actor.name, held=held, gauge=game.traits[QUINTESSENCE].names, paid=proposed.paid
            )
        draft.move_gauge(caster, game.traits[QUINTESSENCE], -proposed.paid)
    return Casting(Cast(by=caster, name=spell.name, spheres=terms, manner=spell.manner), spell.level, proposed)


def _level(game: Game, actor: Actor, key: str, level: int) -> Addend:
    sphere = game.trait(key)
    if sphere.kind != "sphere" or sphere.retired:
        raise Refusal(gettext_noop("%(name)s is not a sphere in use."), name=sphere.names)
    if not 1 <= level <= actor.ratings[key]:
        message = gettext_noop("%(name)s has %(sphere)s %(rating)s, and cannot use level %(level)s.")
        raise Refusal(message, name=actor.name, sphere=sphere.names, rating=actor.ratings[key], level=level)
    return Addend(name=sphere.names, value=level)


def backlash_dice(game: Game, actor: Actor) -> int:
    """Return 0 where the character has too little Paradox for a backlash."""
    held = actor.gauges[PARADOX].points if game.gauge(PARADOX) else 0
    return min(held, limits.DICE) if held >= BACKLASH_FROM else 0


@dataclass(frozen=True)
class ReadyBacklash(Ready):
    attempt: Attempt

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        yield Need("side-0", self.attempt.roller, self.attempt)

    def land(self, draft: Draft, rolls: Rolls) -> None:
        side, mage = rolled(rolls, "side-0"), draft.state.actors[self.attempt.roller]
        assert side
        draft.events.append(side)
        if discharged := min(side.score or 0, mage.gauges[PARADOX].points):
            draft.move_gauge(mage.key, draft.state.game.traits[PARADOX], -discharged)


@dataclass(frozen=True)
class Backlash(OwnPlan):
    """The dice are Paradox's, not the mage's: no condition or wound changes them."""

    kind = "backlash"

    def begin(self, draft: Draft) -> ReadyBacklash:
        game, mage = draft.state.game, draft.state.actor(self.who)
        if not (dice := backlash_dice(game, mage)):
            raise Refusal(gettext_noop("A backlash takes at least %(limit)s Paradox."), limit=BACKLASH_FROM)
        terms = (Addend(name=game.traits[PARADOX].names, value=dice),)
        summed = Sum(who=mage.who, system=game.magic.name, terms=terms, size=dice, difficulty=BACKLASH_DIFFICULTY)
        return ReadyBacklash(Attempt(game.magic, Check(dice, BACKLASH_DIFFICULTY), (), summed))
