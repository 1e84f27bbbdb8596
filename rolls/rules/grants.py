"""A request that the GM grants barely succeeds, with no roll. It takes the action, but no point of any gauge."""

from dataclasses import dataclass, replace

from rolls.rules.adjustments import ChangeVitality, ReadyVitality
from rolls.rules.checks import Roll
from rolls.rules.combat.attacks import Attack
from rolls.rules.combat.strikes import Strike
from rolls.rules.combat.turns import TakeTurn
from rolls.rules.draft import Draft
from rolls.rules.magic.effects import condition_of, harm_of
from rolls.rules.plans import Plan
from rolls.rules.state import State


@dataclass(frozen=True)
class SureHit(Plan):
    """It takes the action, as an attack does."""

    kind = "hit"

    strike: Strike

    @property
    def characters(self) -> tuple[str, ...]:
        return (self.strike.attacker, *self.strike.targets)

    def begin(self, draft: Draft) -> ReadyVitality:
        attack = Attack((replace(self.strike, willpower=False),), secret=self.secret)
        harm = attack.begin(draft).strikes[0].harm
        return ReadyVitality.wounding(draft.state.chosen(self.strike.targets), harm, self.strike.attacker)


def outcome_of(asked: Plan, state: State) -> Plan | None:
    """Return what granting the request plays, or None where the GM's yes is all there is to it."""
    if isinstance(asked, Attack):
        return SureHit(asked.strikes[0])
    if not (isinstance(asked, Roll) and asked.sides[0].magic):
        return None
    spell, caster = asked.spell, asked.sides[0].who
    if not asked.targets:
        return TakeTurn((caster,), "brief") if caster in state.acting else None
    if spell.effect == "condition":
        return replace(condition_of(spell, asked.targets), caster=caster)
    harm = harm_of(state.game, spell)
    return ChangeVitality(asked.targets, str(harm.dice), spell.effect == "heal", harm.kind, caster=caster)
