"""Attacks: any number of attackers, each with one roll on one target or on several."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated

from pydantic import Field

from campaign import dice, limits
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Figure, Flag, Key, KeyOrBlank, Who
from rolls.rules import initiative, opposition
from rolls.rules.attempts import Attempt, attempt, require_in_use
from rolls.rules.draft import Draft
from rolls.rules.events import Struck
from rolls.rules.faces import DAMAGE
from rolls.rules.plans import Aim, Intent, Need, Plan, Ready, Rolls, Side, rolled, thrown
from rolls.rules.state import Actor, State, Weapon
from rolls.rules.system import Check, System
from rolls.rules.vitality import DamageOdds, Harm


def hits(attack: opposition.Ranked, parry: opposition.Ranked | None = None) -> bool:
    """Against a parry the attacker must win: a draw is a miss."""
    return opposition.leaders([attack, parry] if parry else [attack]) == (0,)


def hit_chance(system: System, attack: Check, parry: Check | None = None) -> Fraction:
    if parry is None:
        return system.chance(attack)
    return opposition.odds([system.standings(attack), system.standings(parry)]).wins[0]


def parry_obstacle(state: State, target: Actor, weapon: Weapon) -> Refusal | None:
    if weapon.unparriable:
        return Refusal(gettext_noop("%(weapon)s cannot be parried."), weapon=weapon.names)
    if (fighter := state.fighter(target.key)) and not initiative.may_parry(fighter, target.alive):
        return Refusal(gettext_noop("%(name)s has no action left to parry with."), name=target.name)
    return None


@dataclass(frozen=True)
class ReadyStrike:
    # What follows "attack", "parry" and "damage" in the names of its parts.
    suffix: str
    weapon: Weapon
    attack: Attempt
    parry: Attempt | None
    dodge: bool
    harm: Harm
    aims: tuple[Aim, ...]

    @property
    def targets(self) -> tuple[Who, ...]:
        return tuple(aim.who for aim in self.aims)

    @cached_property
    def hit_chance(self) -> Fraction:
        return hit_chance(self.attack.system, self.attack.check, self.parry.check if self.parry else None)

    @property
    def damage_odds(self) -> list[tuple[Who, DamageOdds]]:
        return [(aim.who, aim.odds.given(self.hit_chance)) for aim in self.aims]

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        yield Need(f"attack{self.suffix}", self.attack.roller, self.attack)
        if self.parry:
            yield Need(f"parry{self.suffix}", self.parry.roller, self.parry)
        attack, parry = (rolled(rolls, part + self.suffix) for part in ("attack", "parry"))
        if attack and (parry or not self.parry) and hits(attack, parry):
            yield Need(DAMAGE + self.suffix, self.attack.roller, notation=self.harm.dice)

    def land(self, draft: Draft, rolls: Rolls) -> Struck:
        attack, throw = rolled(rolls, f"attack{self.suffix}"), thrown(rolls, DAMAGE + self.suffix)
        assert attack
        return Struck(
            weapon=self.weapon.names,
            targets=self.targets,
            attack=attack,
            parry=rolled(rolls, f"parry{self.suffix}"),
            dodge=self.dodge,
            knock_out=self.harm.knock_out,
            throw=throw,
            blows=tuple(
                draft.wound(who.key, self.harm, throw.total, self.attack.roller) for who in self.targets if throw
            ),
        )


@dataclass(frozen=True)
class ReadyAttack(Ready):
    strikes: tuple[ReadyStrike, ...]

    @property
    def at_risk(self) -> list[str]:
        return [aim.who.key for strike in self.strikes for aim in strike.aims if aim.odds.fells]

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        for strike in self.strikes:
            yield from strike.needs(rolls)

    def spare_dice(self, rolls: Rolls) -> int:
        last = self.strikes[-1]
        return 0 if DAMAGE + last.suffix in rolls else len(last.harm.dice.dice)

    def land(self, draft: Draft, rolls: Rolls) -> None:
        draft.events += [strike.land(draft, rolls) for strike in self.strikes]


@dataclass(frozen=True)
class Strike:
    attacker: Key
    targets: tuple[Key, ...]
    # Empty for the weapon in hand.
    weapon: KeyOrBlank = ""
    parry: Flag = False
    # Empty to parry with the weapon in hand.
    parry_traits: tuple[Key, ...] = ()
    difficulty: Figure | None = None
    needed: Figure = 1
    bonus: Figure = 0
    willpower: Flag = False
    knock_out: Flag = False

    def begin(self, draft: Draft, suffix: str, *, force: bool) -> ReadyStrike:
        state = draft.state
        attacker, targets = state.actors[self.attacker], state.chosen(self.targets)
        weapon = attacker.carried(self.weapon) if self.weapon else attacker.weapon
        if weapon not in (attacker.weapon, attacker.weapons[-1]):
            draft.overrule("weapon")
        side = Side(attacker.key, weapon.traits, difficulty=self.difficulty, needed=self.needed, bonus=self.bonus)
        attack = attempt(draft, replace(side, willpower=self.willpower))
        parry = self._parry(draft, targets, weapon, force=force) if self.parry else None
        dodge = self.parry and set(self.parry_traits) == set(state.game.dodge)
        harm = Harm(dice.parse(weapon.dice), knock_out=self.knock_out)
        aims = tuple(Aim(target.who, target.vitality.odds(harm)) for target in targets)
        return ReadyStrike(suffix, weapon, attack, parry, dodge, harm, aims)

    def _parry(self, draft: Draft, targets: list[Actor], weapon: Weapon, *, force: bool) -> Attempt:
        target, *others = targets
        if others:
            raise Refusal(gettext_noop("An attack on several targets cannot be parried."))
        if obstacle := parry_obstacle(draft.state, target, weapon):
            if not force:
                raise obstacle
            draft.overrule("parry")
        require_in_use(draft.state, self.parry_traits)
        draft.spend_action(target.key)
        return attempt(draft, Side(target.key, self.parry_traits or target.weapon.traits))


@dataclass(frozen=True)
class Attack(Plan):
    """Its strikes are simultaneous: each is made even if an earlier one has felled its target."""

    kind = "attack"

    strikes: Annotated[tuple[Strike, ...], Field(min_length=1, max_length=limits.PARTICIPANTS)]
    # Allow a parry that the rules do not.
    force: Flag = False
    # Planned on the attacker's turn: if that has gone by since, refuse rather than overrule.
    in_turn: Flag = False

    @property
    def characters(self) -> tuple[str, ...]:
        return tuple(key for strike in self.strikes for key in (strike.attacker, *strike.targets))

    @property
    def intents(self) -> tuple[Intent, ...]:
        attacks = (Intent(s.attacker, "attack", (), frozenset(s.targets), s.willpower) for s in self.strikes)
        return (*attacks, *(Intent(key, "parry") for s in self.strikes if s.parry for key in s.targets))

    def pinned(self, state: State) -> "Attack":
        strikes = (replace(one, weapon=one.weapon or state.actor(one.attacker).weapon.key) for one in self.strikes)
        in_turn = self.in_turn or all(one.attacker in state.acting for one in self.strikes)
        return replace(self, strikes=tuple(strikes), in_turn=in_turn)

    def begin(self, draft: Draft) -> ReadyAttack:
        if not all(strike.targets for strike in self.strikes):
            raise Refusal(gettext_noop("Choose a target."))
        if any(strike.attacker in strike.targets for strike in self.strikes):
            raise Refusal(gettext_noop("A fighter cannot attack itself."))
        attackers = draft.state.chosen([strike.attacker for strike in self.strikes])
        if len(attackers) < len(self.strikes):
            raise Refusal(gettext_noop("The same character cannot roll twice in one roll."))
        targets = draft.state.chosen(list(dict.fromkeys(key for strike in self.strikes for key in strike.targets)))
        if not (self.secret or draft.keep_secret_for(*(target.key for target in targets))):
            for attacker in attackers:
                draft.appear(attacker.key)
        for attacker in attackers:
            draft.check_turn(attacker.key, in_turn=self.in_turn)
        for target in targets:
            if draft.state.health(target.key) == "dead":
                raise Refusal(gettext_noop("%(name)s is already dead."), name=target.name)
        for attacker in attackers:
            draft.spend_action(attacker.key, obvious=True)
        suffixes = ["", *(f"-{number}" for number in range(2, len(self.strikes) + 1))]
        begun = zip(self.strikes, suffixes, strict=True)
        return ReadyAttack(tuple(strike.begin(draft, suffix, force=self.force) for strike, suffix in begun))


@dataclass(frozen=True)
class WishToParry(Plan):
    """A player's, for the next attack."""

    kind = "parry"

    who: Key

    @property
    def characters(self) -> tuple[str, ...]:
        return (self.who,)

    @property
    def intents(self) -> tuple[Intent, ...]:
        return (Intent(self.who, "parry"),)

    def as_of(self, state: State) -> Attack:
        parrier = state.fighter(self.who)
        for foe in initiative.acting(state.order) if state.order and parrier else ():
            if parrier and foe.side != parrier.side:
                return Attack((Strike(foe.key, (self.who,), parry=True),), in_turn=True, reason=self.reason)
        raise Refusal(gettext_noop("Waiting for a foe to attack."))

    def begin(self, draft: Draft) -> Ready:
        return Ready()
