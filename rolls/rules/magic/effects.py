"""What a successful spell does to its targets: it wounds, heals or gives a condition."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Who
from rolls.rules.adjustments import GiveCondition, amount_of
from rolls.rules.draft import Draft
from rolls.rules.events import Conferred, Thrown
from rolls.rules.magic.casting import Spell
from rolls.rules.plans import Aim, Attempt
from rolls.rules.state import Actor
from rolls.rules.vitality import Chances, DamageOdds, Harm, Vitality


def harm_of(spell: Spell) -> Harm:
    """Return the dice of a spell that wounds or heals."""
    if not spell.dice:
        raise Refusal(gettext_noop("A spell that wounds or heals needs both dice and a target."))
    return replace(Harm.given_by_gm(amount_of(spell.dice)), per_success=spell.per_success)


def condition_of(spell: Spell, targets: tuple[str, ...]) -> GiveCondition:
    return GiveCondition(targets, spell.condition, spell.modifier, spell.rounds, spell.against, spell.until)


def extras_of(attempt: Attempt, harm: Harm) -> Chances:
    """Return the chance that the spell lands with each extra, as `Vitality.damages` takes it."""
    return attempt.system.standings(attempt.check) if harm.per_success else {0: attempt.chance}


@dataclass(frozen=True)
class Effect:
    caster: str
    targets: tuple[Who, ...]
    harm: Harm | None = None
    heals: bool = False
    condition: GiveCondition | None = None
    # Only a wound has aims. They count a failed spell as no damage.
    aims: tuple[Aim, ...] = ()

    def land(self, draft: Draft, successes: int, throw: Thrown | None) -> None:
        if self.condition:
            self.condition.begin(draft)
            given = {name: value for name, value in self.condition.condition._asdict().items() if name != "key"}
            draft.events.append(Conferred(bearers=self.targets, **given))
        if self.harm and throw:
            times = successes if self.harm.per_success else 1
            throw = throw.model_copy(
                update={name: getattr(throw, name) * times for name in ("times", "constant", "total")}
            )
            draft.events.append(throw)
            for key in (who.key for who in self.targets):
                blow = (
                    draft.heal(key, throw.total)
                    if self.heals
                    else draft.wound(key, self.harm, throw.total, self.caster)
                )
                draft.events.append(blow)


def begin_effect(draft: Draft, spell: Spell, attempt: Attempt, targets: Sequence[Actor]) -> Effect:
    effect = Effect(attempt.roller, tuple(target.who for target in targets))
    if spell.effect == "condition":
        given = condition_of(spell, tuple(target.key for target in targets))
        given.begin(Draft(draft.state))  # Only for its refusals, which must come before the dice.
        return replace(effect, condition=given)
    harm = harm_of(spell)
    if spell.effect == "heal":
        draft.notice("revives", *(target for target in targets if draft.state.health(target.key) == "dead"))
        return replace(effect, harm=harm, heals=True)
    extras = extras_of(attempt, harm)

    @cache
    def odds(vitality: Vitality) -> DamageOdds:
        return vitality.odds_under([vitality.damages(harm, extras)])

    return replace(
        effect, harm=harm, aims=tuple(Aim(one.who, odds(one.vitality), one.vitality.survives) for one in targets)
    )
