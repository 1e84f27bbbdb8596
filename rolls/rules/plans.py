"""What someone means to do. Clicks, the command box, requests and pins all make plans, which name things by key."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, StrictInt

from campaign import limits
from campaign.dice import Faces, Notation
from campaign.stored import Figure, Flag, Key, KeyOrBlank, Prose, Who
from rolls.rules.dice.faces import SOAK, Cup
from rolls.rules.dice.system import Bar, Check, System
from rolls.rules.draft import Draft
from rolls.rules.events import Rolled, Sum, Thrown
from rolls.rules.health.vitality import DamageOdds, Harm
from rolls.rules.initiative import SideNumber
from rolls.rules.state import Actor, State, TraitFigures


@dataclass(frozen=True)
class Side:
    """One roller: a character with traits or magic, or an improvised NPC with a bare pool or bare chances."""

    who: KeyOrBlank = ""
    traits: tuple[Key, ...] = ()
    magic: Flag = False
    bare: Figure | None = None
    difficulty: Figure | None = None
    needed: Figure = 1
    bonus: Figure = 0
    willpower: Flag = False
    speciality: Flag = False


@dataclass(frozen=True)
class Recruit:
    """A character, or `copies` copies of it. With no side, it takes the one that it had, or its usual one."""

    key: Key
    copies: Annotated[StrictInt, Field(ge=0, le=limits.FIGHTERS)] = 0
    side: SideNumber | None = None
    hidden: Flag = False
    # The GM has unticked Hidden. With neither flag, a character stays as it is on the day.
    appears: Flag = False
    # In a prepared fight, this hero stays out although the party fights.
    left_out: Flag = False

    def hides(self, *, was_hidden: bool) -> bool:
        """Copies are new, so they take nothing from their original."""
        return self.hidden or (was_hidden and not (self.appears or self.copies))


@dataclass(frozen=True)
class Intent:
    """What one character tries, however hard the GM makes it. A roll answers the request that has the same."""

    who: str
    what: Literal["action", "magic", "attack", "parry", "dot"]
    traits: tuple[str, ...] = field(default=(), compare=False)
    # This holds the traits or the targets, in no order.
    subject: frozenset[str] = frozenset()
    willpower: bool = field(default=False, compare=False)

    def fulfils(self, wanted: "Intent") -> bool:
        """A player who asks to cast names no target, so any spell of theirs will do."""
        return self == wanted or (wanted.what == "magic" and replace(self, subject=frozenset()) == wanted)


@dataclass(frozen=True)
class Aim:
    """A target, and what may come to it."""

    who: Who
    odds: DamageOdds
    # At 0 it would be down, not dead.
    survives: bool

    @property
    def outlook(self) -> tuple[DamageOdds, bool]:
        """Targets with the same one share a line of the preview."""
        return self.odds, self.survives

    @classmethod
    def at(cls, target: Actor, harm: Harm) -> "Aim":
        """Return the odds of a blow that is sure to land."""
        return cls(target.who, target.vitality.odds(harm), target.vitality.falls_alive)


@dataclass(frozen=True)
class Attempt:
    """One side of a roll, once it has been read against its sheet."""

    system: System
    check: Check
    traits: tuple[TraitFigures, ...]
    sum: Sum

    @property
    def roller(self) -> str:
        return self.sum.who.key if self.sum.who else ""

    @property
    def chance(self) -> Fraction:
        return self.system.chance(self.check)

    @property
    def botch_chance(self) -> Fraction:
        return self.system.botch_chance(self.check)

    @property
    def chart(self) -> list[Bar]:
        return self.system.chart(self.check)

    def roll(self, faces: Faces, *, typed: bool) -> Rolled:
        return Rolled(**vars(self.sum), **vars(self.system.roll(self.check, faces)), typed=typed)


@dataclass(frozen=True)
class Need:
    """A roll that a plan needs: an attempt, or else plain dice. `part` names it within the plan."""

    part: str
    roller: str
    attempt: Attempt | None = None
    notation: Notation | None = None
    # So many typed dice may be left over from the part before: the damage of an attacker who missed.
    after_spare: int = 0

    @property
    def is_soak(self) -> bool:
        return self.part.startswith(SOAK)

    def roll(self, cup: Cup) -> Rolled | Thrown:
        cup.skip_spare(self.after_spare)
        if self.attempt:
            return self.attempt.roll(cup, typed=cup.begin(self.part))
        assert self.notation
        typed = bool(self.notation.dice) and cup.begin(self.part)
        return Thrown(**vars(self.notation.roll(cup)), typed=typed)


Rolls = Mapping[str, Rolled | Thrown]


@dataclass(frozen=True)
class Ready:
    """What is left of a plan once it is allowed and paid for: the dice. Its fields are all that a preview shows."""

    @property
    def damage_odds(self) -> Sequence[Aim]:
        return ()

    @property
    def at_risk(self) -> list[str]:
        """Return the keys of those whom the dice may bring to 0 vitality."""
        return [aim.who.key for aim in self.damage_odds if aim.odds.fells]

    @property
    def has_stakes(self) -> bool:
        """Return whether the dice may move a gauge or a task."""
        return False

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        """Yield the rolls in the order that dice are typed. Damage comes once `rolls` shows that the blow landed."""
        return iter(())

    def spare_dice(self, rolls: Rolls) -> int:
        """Return how many typed dice may be left over: those of the damage, after a miss."""
        return 0

    def land(self, draft: Draft, rolls: Rolls) -> None:
        """Apply the rolls, all of which are now made."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    kind: ClassVar[str]

    secret: Flag = False
    reason: Prose = ""

    @property
    def characters(self) -> tuple[str, ...]:
        """Return the keys of those whose sheets it needs, beside the fighters'."""
        return ()

    @property
    def intents(self) -> tuple[Intent, ...]:
        return ()

    def kept_secret(self, secret: bool) -> Self:
        """A plan that is already secret stays so."""
        return replace(self, secret=True) if secret else self

    def as_of(self, state: State) -> "Plan":
        """Return what a plan that has waited for its moment means now."""
        return self.aimed(state)

    def aimed(self, state: State) -> "Plan":
        """Return the plan with each mob among its targets replaced by one member."""
        return self

    def pinned(self, state: State) -> "Plan":
        """Tie a plan that will wait for players' dice to the turn and the weapon that it has now."""
        return self

    def begin(self, draft: Draft) -> Ready:
        """Refuse what the rules do not allow, and do all that depends on no die."""
        raise NotImplementedError


@dataclass(frozen=True)
class OwnPlan(Plan):
    """A plan that concerns one character and nobody else."""

    who: Key

    @property
    def characters(self) -> tuple[str, ...]:
        return (self.who,)


def rolled(rolls: Rolls, part: str) -> Rolled | None:
    return found if isinstance(found := rolls.get(part), Rolled) else None


def thrown(rolls: Rolls, part: str) -> Thrown | None:
    return found if isinstance(found := rolls.get(part), Thrown) else None
