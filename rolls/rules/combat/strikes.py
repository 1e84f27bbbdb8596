"""One attacker's part in an attack: one roll, on one target or on several."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Figure, Flag, Key, KeyOrBlank, Who
from rolls.rules import initiative
from rolls.rules.attempts import attempt, require_in_use, require_speciality
from rolls.rules.dice import opposition
from rolls.rules.dice.faces import DAMAGE
from rolls.rules.dice.system import Check, System
from rolls.rules.draft import Draft
from rolls.rules.events import Struck
from rolls.rules.health.levels import STRENGTH
from rolls.rules.health.vitality import Harm, Vitality
from rolls.rules.impacts import Impact
from rolls.rules.plans import Attempt, Need, Rolls, Side, rolled, thrown
from rolls.rules.state import Actor, State, WeaponFigures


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
    impact: Impact
    targets: tuple[Target, ...]

    @property
    def harm(self) -> Harm:
        return self.impact.harm

    @property
    def hit_chance(self) -> Fraction:
        return hit_chance(self.attack.system, self.attack.check, self.parry.check if self.parry else None)

    @property
    def extras(self) -> dict[int, Fraction]:
        """Return the chance of hitting with each amount of extra damage."""
        if not self.harm.good_hits:
            return {0: self.hit_chance}
        system, check = self.attack.system, self.attack.check
        standings = system.standings(self.parry.check) if self.parry else {}
        parries = [(None, 1 - sum(standings.values())), *standings.items()]
        chances: defaultdict[int, Fraction] = defaultdict(Fraction)
        for score, chance in system.standings(check).items():
            for theirs, odds in parries:
                if theirs is None or theirs < score:
                    chances[self.harm.extra_for(system, score, check.needed, theirs or 0)] += chance * odds
        return dict(chances)

    def needs(self, rolls: Rolls, after_spare: int) -> Iterator[Need]:
        yield Need(f"attack{self.suffix}", self.attack.roller, self.attack, after_spare=after_spare)
        if self.parry:
            yield Need(f"parry{self.suffix}", self.parry.roller, self.parry)
        if (extra := self._extra(rolls)) is not None:
            yield from self.impact.needs(rolls, extra)

    def _extra(self, rolls: Rolls) -> int | None:
        """Return None until the rolls show a hit."""
        attack, parry = (rolled(rolls, part + self.suffix) for part in ("attack", "parry"))
        if not (attack and (parry or not self.parry) and hits(attack, parry)):
            return None
        parried = (parry and parry.standing) or 0
        return self.harm.extra_for(self.attack.system, attack.score or 0, attack.needed, parried)

    def land(self, draft: Draft, rolls: Rolls) -> Struck:
        attack, extra = rolled(rolls, f"attack{self.suffix}"), self._extra(rolls) or 0
        assert attack
        return Struck(
            weapon=self.weapon.names,
            targets=tuple(target.who for target in self.targets),
            attack=attack,
            parry=rolled(rolls, f"parry{self.suffix}"),
            dodge=self.dodge,
            knock_out=self.harm.knock_out,
            throw=thrown(rolls, DAMAGE + self.suffix),
            extra=extra,
            blows=self.impact.land(draft, rolls, extra),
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
        harm = state.game.wounds.weapon_harm(
            weapon.dice, weapon.pool, attacker.alone(STRENGTH), knock_out=self.knock_out, good_hits=state.game.good_hits
        )
        aimed_at = tuple(Target(target.who, target.vitality) for target in targets)
        return ReadyStrike(
            suffix, weapon, attack, parry, dodge, Impact.on(targets, harm, attacker.key, suffix), aimed_at
        )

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
