"""One attacker's part in an attack: one roll, on one target or on several."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from campaign import dice
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Figure, Flag, Key, KeyOrBlank, Who
from rolls.rules import initiative
from rolls.rules.attempts import attempt, require_in_use, require_speciality
from rolls.rules.dice import opposition
from rolls.rules.dice.faces import DAMAGE
from rolls.rules.dice.system import Check, System
from rolls.rules.draft import Draft
from rolls.rules.events import Struck
from rolls.rules.plans import Attempt, Need, Rolls, Side, rolled, thrown
from rolls.rules.state import Actor, State, WeaponFigures
from rolls.rules.vitality import Harm, Vitality


def hits(attack: opposition.Ranked, parry: opposition.Ranked | None = None) -> bool:
    """Against a parry the attacker must win: a draw is a miss."""
    return opposition.leaders([attack, parry] if parry else [attack]) == (0,)


def hit_chance(system: System, attack: Check, parry: Check | None = None) -> Fraction:
    if parry is None:
        return system.chance(attack)
    return opposition.odds([system.standings(attack), system.standings(parry)]).wins[0]


def parry_obstacle(state: State, target: Actor, weapon: WeaponFigures) -> Refusal | None:
    if weapon.unparriable:
        return Refusal(gettext_noop("%(weapon)s cannot be parried."), weapon=weapon.names)
    if (fighter := state.fighter(target.key)) and not initiative.may_parry(fighter, target.alive):
        return Refusal(gettext_noop("%(name)s has no action left to parry with."), name=target.name)
    return None


class Target(NamedTuple):
    who: Who
    vitality: Vitality


@dataclass(frozen=True)
class ReadyStrike:
    # This follows "attack", "parry" and "damage" in the names of its parts.
    suffix: str
    weapon: WeaponFigures
    attack: Attempt
    parry: Attempt | None
    dodge: bool
    harm: Harm
    targets: tuple[Target, ...]
    good_hits: bool

    @property
    def hit_chance(self) -> Fraction:
        return hit_chance(self.attack.system, self.attack.check, self.parry.check if self.parry else None)

    @property
    def extras(self) -> dict[int, Fraction]:
        """Return the chance of hitting with each amount of extra damage."""
        if not self.good_hits:
            return {0: self.hit_chance}
        system, check = self.attack.system, self.attack.check
        parries = system.standings(self.parry.check) if self.parry else {}
        chances: defaultdict[int, Fraction] = defaultdict(Fraction)
        for score, chance in system.standings(check).items():
            beaten = sum(odds for theirs, odds in parries.items() if theirs >= score)
            chances[system.surplus(score, check.needed)] += chance * (1 - beaten)
        return dict(chances)

    def spare_dice(self, rolls: Rolls) -> int:
        return 0 if DAMAGE + self.suffix in rolls else len(self.harm.dice.dice)

    def needs(self, rolls: Rolls, after_spare: int) -> Iterator[Need]:
        yield Need(f"attack{self.suffix}", self.attack.roller, self.attack, after_spare=after_spare)
        if self.parry:
            yield Need(f"parry{self.suffix}", self.parry.roller, self.parry)
        attack, parry = (rolled(rolls, part + self.suffix) for part in ("attack", "parry"))
        if attack and (parry or not self.parry) and hits(attack, parry):
            yield Need(DAMAGE + self.suffix, self.attack.roller, notation=self.harm.dice)

    def land(self, draft: Draft, rolls: Rolls) -> Struck:
        attack, throw = rolled(rolls, f"attack{self.suffix}"), thrown(rolls, DAMAGE + self.suffix)
        assert attack
        extra = self.attack.system.surplus(attack.score or 0, attack.needed) if throw and self.good_hits else 0
        struck, by = [target.who for target in self.targets], self.attack.roller
        return Struck(
            weapon=self.weapon.names,
            targets=tuple(struck),
            attack=attack,
            parry=rolled(rolls, f"parry{self.suffix}"),
            dodge=self.dodge,
            knock_out=self.harm.knock_out,
            throw=throw,
            extra=extra,
            blows=tuple(draft.wound(who.key, self.harm, throw.total + extra, by) for who in struck if throw),
        )


@dataclass(frozen=True)
class Strike:
    attacker: Key
    targets: tuple[Key, ...]
    # With no key, the attack is made with the weapon in hand.
    weapon: KeyOrBlank = ""
    parry: Flag = False
    # With no traits, the target parries with the weapon in hand.
    parry_traits: tuple[Key, ...] = ()
    difficulty: Figure | None = None
    needed: Figure = 1
    bonus: Figure = 0
    willpower: Flag = False
    knock_out: Flag = False
    speciality: Flag = False

    def begin(self, draft: Draft, suffix: str, *, force: bool) -> ReadyStrike:
        state = draft.state
        attacker, targets = state.actors[self.attacker], state.chosen(self.targets)
        weapon = attacker.carried(self.weapon) if self.weapon else attacker.weapon
        if weapon not in (attacker.weapon, attacker.weapons[-1]):
            draft.overrule("weapon")
        side = Side(attacker.key, weapon.traits, difficulty=self.difficulty, needed=self.needed, bonus=self.bonus)
        attack = attempt(draft, replace(side, willpower=self.willpower, speciality=self.speciality), targets)
        if self.speciality:
            require_speciality([attack])
        parry = self._parry(draft, targets, weapon, force=force) if self.parry else None
        dodge = self.parry and set(self.parry_traits) == set(state.game.dodge)
        harm = Harm(dice.parse(weapon.dice), knock_out=self.knock_out)
        aimed_at = tuple(Target(target.who, target.vitality) for target in targets)
        return ReadyStrike(suffix, weapon, attack, parry, dodge, harm, aimed_at, state.game.good_hits)

    def _parry(self, draft: Draft, targets: list[Actor], weapon: WeaponFigures, *, force: bool) -> Attempt:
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
