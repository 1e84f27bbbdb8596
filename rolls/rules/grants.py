"""What a request does to its targets when the GM grants it: it barely succeeds, with no roll and at no cost."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rolls.rules.adjustments import ChangeVitality, GiveCondition
from rolls.rules.checks import Roll
from rolls.rules.combat.attacks import Attack
from rolls.rules.combat.strikes import ReadyStrike, Strike
from rolls.rules.dice.faces import DAMAGE
from rolls.rules.draft import Draft
from rolls.rules.plans import Need, Plan, Ready, Rolls, thrown


@dataclass(frozen=True)
class ReadyHit(Ready):
    strike: ReadyStrike

    @property
    def at_risk(self) -> list[str]:
        return [target.who.key for target in self.strike.targets]

    def needs(self, rolls: Rolls) -> Iterator[Need]:
        yield Need(DAMAGE, "", notation=self.strike.harm.dice)

    def land(self, draft: Draft, rolls: Rolls) -> None:
        throw = thrown(rolls, DAMAGE)
        assert throw
        draft.events += [throw] if throw.dice else []
        for target in self.strike.targets:
            draft.events.append(draft.wound(target.who.key, self.strike.harm, throw.total, self.strike.attack.roller))


@dataclass(frozen=True)
class SureHit(Plan):
    """It takes the action, as an attack does."""

    kind = "hit"

    strike: Strike

    @property
    def characters(self) -> tuple[str, ...]:
        return (self.strike.attacker, *self.strike.targets)

    def begin(self, draft: Draft) -> ReadyHit:
        attack = Attack((replace(self.strike, willpower=False),), secret=self.secret)
        return ReadyHit(attack.begin(draft).strikes[0])


def outcome_of(asked: Plan) -> Plan | None:
    """None where the GM's yes is all there is to it."""
    if isinstance(asked, Attack):
        return SureHit(asked.strikes[0])
    if not (isinstance(asked, Roll) and asked.targets):
        return None
    spell = asked.spell
    if spell.effect == "condition":
        return GiveCondition(asked.targets, spell.condition, spell.modifier, spell.rounds, spell.against, spell.until)
    return ChangeVitality(asked.targets, spell.dice, heals=spell.effect == "heal")
