"""Actions and magic, alone, as a party or opposed; dice that belong to nobody; and a try with no trait named yet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated

from pydantic import Field

from campaign import dice, limits
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Flag, Key, KeyOrBlank, Phrase
from rolls.rules.attempts import attempt, require_in_use, require_speciality
from rolls.rules.dice import opposition
from rolls.rules.draft import Draft
from rolls.rules.events import is_kept_secret
from rolls.rules.health.vitality import Harm
from rolls.rules.magic.casting import PLAIN, Casting, Spell, begin_casting
from rolls.rules.magic.effects import Effect, begin_effect
from rolls.rules.plans import Aim, Attempt, Intent, Need, OwnPlan, Plan, Ready, Rolls, Side, rolled
from rolls.rules.state import State
from rolls.rules.tasks import NEW, Effort, Opening, begin_effort


@dataclass(frozen=True)
class ReadyRoll(Ready):
    attempts: tuple[Attempt, ...]
    opposed: bool = False
    casting: Casting | None = None
    effect: Effect | None = None
    effort: Effort | None = None

    @cached_property
    def opposed_odds(self) -> opposition.OpposedOdds:
        return opposition.odds([each.system.standings(each.check) for each in self.attempts])

    @property
    def chances(self) -> list[tuple[Attempt, Fraction]]:
        """Return each side's chance to succeed or, when they are opposed, to win."""
        chances = self.opposed_odds.wins if self.opposed else [each.chance for each in self.attempts]
        return list(zip(self.attempts, chances, strict=True))

    @property
    def harm(self) -> Harm | None:
        return self.effect.harm if self.effect else None

    @property
    def damage_odds(self) -> list[Aim]:
        return list(self.effect.aims) if self.effect else []

    @property
    def has_stakes(self) -> bool:
        return bool(self.effort or (self.casting and self.casting.paradox))

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        for place, each in enumerate(self.attempts):
            yield Need(f"side-{place}", each.roller, each)
        if self.effect and (successes := self._spell_successes(rolls)):
            yield from self.effect.needs(rolls, successes)

    def _spell_successes(self, rolls: Rolls) -> int:
        """Return the successes that the best opponent leaves the caster, once all have rolled."""
        sides = [rolled(rolls, f"side-{place}") for place in range(len(self.attempts))]
        standings = [side.standing or 0 for side in sides if side]
        return max(0, standings[0] - max(standings[1:], default=0)) if len(standings) == len(sides) else 0

    def spare_dice(self, rolls: Rolls) -> int:
        return self.effect.impact.spare_dice(rolls) if self.effect and self.effect.impact else 0

    def land(self, draft: Draft, rolls: Rolls) -> None:
        sides = [side for place in range(len(self.attempts)) if (side := rolled(rolls, f"side-{place}"))]
        for place in opposition.leaders(sides) if self.opposed else ():
            sides[place] = sides[place].model_copy(update={"leads": True})
        best_first = sorted(sides, key=lambda side: (side.outcome != "success", -(side.score or 0)))
        draft.events += best_first
        if self.casting:
            self.casting.land(draft, sides[0].outcome)
        if self.effect and (successes := self._spell_successes(rolls)):
            self.effect.land(draft, rolls, successes)
        if self.effort:
            self.effort.land(draft, sides)


@dataclass(frozen=True)
class Roll(Plan):
    """One side is an action or a spell. Several are a party roll, unless they are opposed."""

    kind = "roll"

    sides: Annotated[tuple[Side, ...], Field(min_length=1, max_length=limits.PARTICIPANTS)]
    opposed: Flag = False
    # This is short for a spell that wounds with these dice, as the first release stored it.
    damage: Phrase = ""
    targets: tuple[Key, ...] = ()
    # The spell was planned on its caster's turn. If that has gone by since, it is refused rather than overruled.
    in_turn: Flag = False
    # Only the first side casts this spell.
    spell: Spell = PLAIN
    # It adds to the task that has this key, or else to the one that it opens.
    task: KeyOrBlank = ""
    opens: Opening | None = None

    def __post_init__(self) -> None:
        if self.damage:
            vars(self).update(spell=replace(self.spell, effect="wound", dice=self.damage), damage="")

    @property
    def rollers(self) -> tuple[str, ...]:
        return tuple(side.who for side in self.sides if side.who)

    @property
    def characters(self) -> tuple[str, ...]:
        return self.rollers + self.targets

    @property
    def intents(self) -> tuple[Intent, ...]:
        # Another spell, or the same roll outside its task, is not what was asked for.
        spheres = [f"sphere:{key} {level} {self.spell.manner}" for key, level in self.spell.spheres]
        spell = [f"spell:{self.spell.name}"] if self.spell.name else spheres
        aim = (*self.targets, *spell, *([f"task:{self.task}"] if self.task else []))
        return tuple(
            Intent(
                side.who, "magic" if side.magic else "action", side.traits, frozenset(side.traits + aim), side.willpower
            )
            for side in self.sides
        )

    @property
    def again(self) -> "Roll":
        """Willpower is not spent again unasked."""
        return replace(self, sides=tuple(replace(one, willpower=False) for one in self.sides), in_turn=False)

    def into(self, task: str) -> "Roll":
        """In a task successes add up, so no side needs a number of them."""
        return replace(self, sides=tuple(replace(side, needed=1) for side in self.sides), task=task)

    def is_unseen(self, state: State) -> bool:
        """Return whether the players see none of those who roll."""
        return 0 < len(self.sides) == len(state.unseen_among(self.rollers))

    def pinned(self, state: State) -> "Roll":
        return replace(self, in_turn=self.sides[0].magic and self.sides[0].who in state.acting)

    def begin(self, draft: Draft) -> ReadyRoll:
        state = draft.state
        self._verify()
        targets = state.chosen(self.targets) if self.targets else []
        casting = None if self.spell.without_effect == PLAIN else begin_casting(draft, self.sides[0].who, self.spell)
        first = self.sides[0]
        if casting and first.difficulty is None:
            first = replace(first, difficulty=casting.proposal.difficulty)
        attempts = tuple(attempt(draft, side) for side in (first, *self.sides[1:]))
        require_in_use(state, tuple(key for side in self.sides for key in side.traits))
        if any(side.speciality for side in self.sides):
            require_speciality(attempts)
        if self.opposed and len({each.system.name for each in attempts}) > 1:
            raise Refusal(gettext_noop("A pool cannot be opposed to a D20."))
        effect = begin_effect(draft, self.spell, attempts, targets, secret=self.secret) if targets else None
        if self.spell.effect and not targets:
            draft.notice("untargeted", state.actors[first.who])
        warned = self.rollers if effect and effect.heals else self.characters
        draft.warn_of_the_dead([state.actors[key] for key in dict.fromkeys(warned)])
        self._cast(draft)
        # A party roll can simply leave the unseen out. An opposed one makes no sense without them.
        if self.opposed or self.is_unseen(draft.state):
            draft.keep_secret_for(*self.rollers)
        casting = casting and casting.risking(draft, attempts[0])
        return ReadyRoll(attempts, self.opposed, casting, effect, self._effort(draft, attempts))

    def _verify(self) -> None:
        first, alone = self.sides[0] if self.sides else Side(), len(self.sides) == 1
        if not 1 <= len(self.sides) <= limits.PARTICIPANTS:
            raise Refusal(gettext_noop("Choose from 1 to %(limit)s characters."), limit=limits.PARTICIPANTS)
        if len(set(self.rollers)) < len(self.rollers):
            raise Refusal(gettext_noop("The same character cannot roll twice in one roll."))
        if self.opposed and alone:
            raise Refusal(gettext_noop("Choose an opponent."))
        # A saved spell may be cast at nobody in particular.
        if bool(self.spell.effect) != bool(self.targets) and (self.targets or not self.spell.name):
            raise Refusal(gettext_noop("A spell that wounds or heals needs both dice and a target."))
        if self.targets and not (first.magic and (alone or self.opposed)):
            raise Refusal(gettext_noop("Only one caster's spell can have targets."))
        if self.spell.without_effect != PLAIN and not (first.who and first.magic and (alone or self.opposed)):
            raise Refusal(gettext_noop("Spheres and saved spells are for one caster at a time."))
        if (self.task or self.opens) and (self.opposed or self.targets):
            raise Refusal(gettext_noop("A roll into a task has no opponent and no target."))

    def _effort(self, draft: Draft, attempts: tuple[Attempt, ...]) -> Effort | None:
        if not (self.task or self.opens):
            return None
        state, secret = draft.state, self.secret or is_kept_secret(draft.events)
        task = self.opens.task(state, secret=secret) if self.opens else state.tasks.get(self.task)
        effort = begin_effort(NEW if self.opens else self.task, task, attempts)
        if (unseen := state.unseen_among(self.rollers)) and not (secret or effort.task.secret):
            message = gettext_noop("%(name)s is hidden, and the tally would give that away. Roll for them apart.")
            raise Refusal(message, name=unseen[0].name)
        return effort

    def _cast(self, draft: Draft) -> None:
        """A spell is its caster's action when it is cast on their turn, or when it has targets."""
        state, caster = draft.state, self.sides[0].who
        one_caster = caster and self.sides[0].magic and (self.opposed or len(self.sides) == 1)
        if one_caster and (self.targets or self.in_turn or caster in state.acting):
            draft.cast(caster, self.targets, secret=self.secret, in_turn=self.in_turn)


@dataclass(frozen=True)
class ReadyDice(Ready):
    notation: dice.Notation

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        yield Need("dice", "", notation=self.notation)

    def land(self, draft: Draft, rolls: Rolls) -> None:
        draft.events.append(rolls["dice"])


@dataclass(frozen=True)
class FreeRoll(Plan):
    kind = "dice"

    notation: str

    def begin(self, draft: Draft) -> ReadyDice:
        return ReadyDice(dice.parse(self.notation))


@dataclass(frozen=True)
class Words(OwnPlan):
    """What a player says or tries, with no trait named. The words are its `reason`."""

    kind = "words"

    willpower: Flag = False

    @property
    def intents(self) -> tuple[Intent, ...]:
        return (Intent(self.who, "action", willpower=self.willpower),)

    def as_of(self, state: State) -> Roll:
        """Return a roll whose traits are for the GM to choose."""
        return Roll((Side(self.who, willpower=self.willpower),), reason=self.reason)

    def begin(self, draft: Draft) -> Ready:
        if not self.reason:
            raise Refusal(gettext_noop("Say what you try, or choose a trait."))
        return Ready()
