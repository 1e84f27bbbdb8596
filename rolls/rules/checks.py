"""Actions and magic, alone, as a party or opposed; and dice that belong to nobody."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated

from pydantic import Field

from campaign import dice, limits
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Flag, Key, Phrase
from rolls.rules import opposition
from rolls.rules.attempts import Attempt, attempt, require_in_use
from rolls.rules.draft import Draft
from rolls.rules.faces import DAMAGE
from rolls.rules.plans import Aim, Intent, Need, Plan, Ready, Rolls, Side, rolled, thrown
from rolls.rules.state import State
from rolls.rules.vitality import Harm


@dataclass(frozen=True)
class ReadyRoll(Ready):
    attempts: tuple[Attempt, ...]
    opposed: bool
    harm: Harm | None
    aims: tuple[Aim, ...]

    @cached_property
    def opposed_odds(self) -> opposition.OpposedOdds:
        return opposition.odds([each.system.standings(each.check) for each in self.attempts])

    @property
    def chances(self) -> list[tuple[Attempt, Fraction]]:
        """Each side's chance to succeed or, when they are opposed, to win."""
        chances = self.opposed_odds.wins if self.opposed else [each.chance for each in self.attempts]
        return list(zip(self.attempts, chances, strict=True))

    @property
    def damage_odds(self) -> list[Aim]:
        return [replace(aim, odds=aim.odds.given(self.attempts[0].chance)) for aim in self.aims]

    @property
    def at_risk(self) -> list[str]:
        return [aim.who.key for aim in self.aims if aim.odds.fells]

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        for place, each in enumerate(self.attempts):
            yield Need(f"side-{place}", each.roller, each)
        if self.harm and (spell := rolled(rolls, "side-0")) and spell.outcome == "success":
            yield Need(DAMAGE, self.attempts[0].roller, notation=self.harm.dice)

    def spare_dice(self, rolls: Rolls) -> int:
        return len(self.harm.dice.dice) if self.harm and DAMAGE not in rolls else 0

    def land(self, draft: Draft, rolls: Rolls) -> None:
        sides = [side for place in range(len(self.attempts)) if (side := rolled(rolls, f"side-{place}"))]
        for place in opposition.leaders(sides) if self.opposed else ():
            sides[place] = sides[place].model_copy(update={"leads": True})
        sides.sort(key=lambda side: (side.outcome != "success", -(side.score or 0)))
        draft.events += sides
        if self.harm and (throw := thrown(rolls, DAMAGE)):
            caster = self.attempts[0].roller
            draft.events += [throw, *(draft.wound(aim.who.key, self.harm, throw.total, caster) for aim in self.aims)]


@dataclass(frozen=True)
class Roll(Plan):
    """One side is an action or a spell. Several are a party roll, unless they are opposed."""

    kind = "roll"

    sides: Annotated[tuple[Side, ...], Field(min_length=1, max_length=limits.PARTICIPANTS)]
    opposed: Flag = False
    damage: Phrase = ""
    targets: tuple[Key, ...] = ()
    # A spell planned on its caster's turn: if that has gone by since, refuse rather than overrule.
    in_turn: Flag = False

    @property
    def rollers(self) -> tuple[str, ...]:
        return tuple(side.who for side in self.sides if side.who)

    @property
    def characters(self) -> tuple[str, ...]:
        return self.rollers + self.targets

    @property
    def intents(self) -> tuple[Intent, ...]:
        return tuple(
            Intent(
                side.who,
                "magic" if side.magic else "action",
                side.traits,
                frozenset(side.traits + self.targets),
                side.willpower,
            )
            for side in self.sides
        )

    def pinned(self, state: State) -> "Roll":
        return replace(self, in_turn=self.sides[0].magic and self.sides[0].who in state.acting)

    def begin(self, draft: Draft) -> ReadyRoll:
        state = draft.state
        if not 1 <= len(self.sides) <= limits.PARTICIPANTS:
            raise Refusal(gettext_noop("Choose from 1 to %(limit)s characters."), limit=limits.PARTICIPANTS)
        if len(set(self.rollers)) < len(self.rollers):
            raise Refusal(gettext_noop("The same character cannot roll twice in one roll."))
        targets = state.chosen(self.targets) if self.targets else []
        attempts = tuple(attempt(draft, side) for side in self.sides)
        require_in_use(state, tuple(key for side in self.sides for key in side.traits))
        self._verify(attempts)
        harm = Harm.given_by_gm(dice.parse(self.damage)) if self.damage else None
        draft.warn_of_the_dead([state.actors[key] for key in dict.fromkeys(self.characters)])
        self._cast(draft)
        # A party roll can simply leave the hidden out. An opposed one makes no sense without them.
        if self.opposed or all(side.who and draft.state.actors[side.who].hidden for side in self.sides):
            draft.keep_secret_for(*self.rollers)
        aims = tuple(Aim.at(target, harm) for target in targets if harm)
        return ReadyRoll(attempts, self.opposed, harm, aims)

    def _verify(self, attempts: tuple[Attempt, ...]) -> None:
        if self.opposed and len(attempts) < 2:
            raise Refusal(gettext_noop("Choose an opponent."))
        if self.opposed and len({each.system.name for each in attempts}) > 1:
            raise Refusal(gettext_noop("A pool cannot be opposed to a D20."))
        if bool(self.damage) != bool(self.targets):
            raise Refusal(gettext_noop("A spell that wounds needs both damage dice and a target."))
        if self.damage and not (len(self.sides) == 1 and self.sides[0].magic):
            raise Refusal(gettext_noop("Only one caster's spell can be given damage."))

    def _cast(self, draft: Draft) -> None:
        """A spell is its caster's action when it is cast on their turn, or when it wounds."""
        state, caster = draft.state, self.sides[0].who
        one_caster = caster and self.sides[0].magic and (self.opposed or len(self.sides) == 1)
        if not (one_caster and (self.damage or self.in_turn or caster in state.acting)):
            return
        draft.require_alive(state.actors[caster])
        if not self.secret and any(not state.actors[key].hidden for key in self.targets):
            draft.appear(caster)
        if state.order:
            draft.check_turn(caster, in_turn=self.in_turn)
            draft.spend_action(caster)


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
