"""Attacks: any number of attackers, each with one roll on one target or on several."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

from pydantic import Field

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Flag, Who
from rolls.rules import initiative
from rolls.rules.combat import mobs
from rolls.rules.combat.strikes import ReadyStrike, Strike, Target, parry_obstacle
from rolls.rules.draft import Draft
from rolls.rules.health.vitality import Chances, Harm
from rolls.rules.plans import Aim, Intent, Need, OwnPlan, Plan, Ready, Rolls
from rolls.rules.state import State


@dataclass(frozen=True)
class ReadyAttack(Ready):
    strikes: tuple[ReadyStrike, ...]

    @cached_property
    def damage_odds(self) -> list[Aim]:
        """Return for each target the odds of all the strikes on it together."""
        blows: defaultdict[Target, list[tuple[Harm, Chances]]] = defaultdict(list)
        # The members of a mob are mostly alike, so each sort of blow is worked out once.
        known: dict[object, Chances] = {}
        for strike in self.strikes:
            for target in strike.targets:
                sort = (strike.attack.check, strike.parry and strike.parry.check, strike.harm, target.vitality)
                known[sort] = known.get(sort) or target.vitality.damages(strike.harm, strike.extras)
                blows[target].append((strike.harm, known[sort]))
        return [Aim(who, vitality.odds_under(each), vitality.falls_alive) for (who, vitality), each in blows.items()]

    @property
    def by_target(self) -> list[tuple[Aim, list[ReadyStrike]]]:
        on = [(strike, [target.who for target in strike.targets]) for strike in self.strikes]
        return [(aim, [strike for strike, targets in on if aim.who in targets]) for aim in self.damage_odds]

    @property
    def alike(self) -> list[tuple[ReadyStrike, list[Who | None], list[Who]]]:
        """Return one of each sort of strike, with those who make it and those whom it is made on."""
        sorts: defaultdict[object, list[ReadyStrike]] = defaultdict(list)
        for strike in self.strikes:
            roll = strike.attack.sum.model_copy(update={"who": None})
            sorts[roll, strike.weapon, strike.parry and strike.parry.check].append(strike)
        return [
            (
                each[0],
                [strike.attack.sum.who for strike in each],
                list(dict.fromkeys(target.who for strike in each for target in strike.targets)),
            )
            for each in sorts.values()
        ]

    @property
    def attackers(self) -> list[Who | None]:
        return [strike.attack.sum.who for strike in self.strikes]

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        spare = 0
        for strike in self.strikes:
            yield from strike.needs(rolls, spare)
            spare = strike.impact.spare_dice(rolls)

    def spare_dice(self, rolls: Rolls) -> int:
        return self.strikes[-1].impact.spare_dice(rolls)

    def land(self, draft: Draft, rolls: Rolls) -> None:
        draft.events += [strike.land(draft, rolls) for strike in self.strikes]


def dealt(
    state: State, model: Strike, pairs: Sequence[tuple[str, str]], parrying: Container[str]
) -> tuple[Strike, ...]:
    """Copy `model` for each attacker and its target. A target in `parrying` parries its first strike, if it can."""
    strikes: list[Strike] = []
    for attacker, target in pairs:
        first = all(target not in strike.targets for strike in strikes)
        weapon = state.actor(attacker).carried(model.weapon) if model.weapon else state.actor(attacker).weapon
        parries = first and target in parrying and not parry_obstacle(state, state.actor(target), weapon)
        strikes.append(replace(model, attacker=attacker, targets=(target,), parry=parries))
    return tuple(strikes)


@dataclass(frozen=True)
class Attack(Plan):
    """Its strikes are simultaneous: each is made even if an earlier one has felled its target."""

    kind = "attack"

    strikes: Annotated[tuple[Strike, ...], Field(min_length=1, max_length=limits.PARTICIPANTS)]
    # The GM allows a parry that the rules do not.
    force: Flag = False
    # It was planned on the attacker's turn. If that has gone by since, it is refused rather than overruled.
    in_turn: Flag = False

    @property
    def characters(self) -> tuple[str, ...]:
        return tuple(key for strike in self.strikes for key in (strike.attacker, *strike.targets))

    @property
    def intents(self) -> tuple[Intent, ...]:
        attacks = (Intent(s.attacker, "attack", (), frozenset(s.targets), s.willpower) for s in self.strikes)
        return (*attacks, *(Intent(key, "parry") for s in self.strikes if s.parry for key in s.targets))

    def aimed(self, state: State) -> "Attack":
        """A player may ask to attack a mob: the blow falls on whoever is the most wounded when it is rolled."""
        aimed = (replace(one, targets=tuple(mobs.aimed_at(state, key) for key in one.targets)) for one in self.strikes)
        return replace(self, strikes=tuple(aimed))

    def pinned(self, state: State) -> "Attack":
        strikes = (replace(one, weapon=one.weapon or state.actor(one.attacker).weapon.key) for one in self.strikes)
        in_turn = self.in_turn or all(one.attacker in state.acting for one in self.strikes)
        return replace(self, strikes=tuple(strikes), in_turn=in_turn)

    def begin(self, draft: Draft) -> ReadyAttack:
        if not (self.strikes and all(strike.targets for strike in self.strikes)):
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
            draft.require_woundable(target)
        for attacker in attackers:
            draft.spend_action(attacker.key, obvious=True)
        suffixes = ["", *(f"-{number}" for number in range(2, len(self.strikes) + 1))]
        begun = zip(self.strikes, suffixes, strict=True)
        return ReadyAttack(tuple(strike.begin(draft, suffix, force=self.force) for strike, suffix in begun))


@dataclass(frozen=True)
class WishToParry(OwnPlan):
    """A player asks to parry the next attack."""

    kind = "parry"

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
