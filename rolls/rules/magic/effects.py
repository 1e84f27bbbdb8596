"""What a successful spell does to its targets: it wounds, heals or gives a condition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from campaign.stored import Who
from rolls.rules.adjustments import GiveCondition, amount_of
from rolls.rules.dice import opposition
from rolls.rules.dice.faces import DAMAGE
from rolls.rules.draft import Draft
from rolls.rules.events import Conferred
from rolls.rules.health.vitality import Chances, DamageOdds, Harm, Vitality
from rolls.rules.impacts import Impact
from rolls.rules.magic.casting import Spell
from rolls.rules.plans import Aim, Attempt, Need, Rolls, thrown
from rolls.rules.state import Actor, Game


def harm_of(game: Game, spell: Spell) -> Harm:
    """Return the dice of a spell that wounds or heals."""
    amount = amount_of(spell.dice) if spell.dice else None
    return game.wounds.spell_harm(amount, spell.damage_kind, per_success=spell.per_success)


def condition_of(spell: Spell, targets: tuple[str, ...]) -> GiveCondition:
    return GiveCondition(targets, spell.condition, spell.modifier, spell.rounds, spell.against, spell.until)


def extras_of(attempt: Attempt, harm: Harm, opponents: Sequence[Attempt] = ()) -> Chances:
    """Return the chance that the spell lands with each extra, as `Vitality.damages` takes it."""
    if opponents:
        leads = opposition.leads([each.system.standings(each.check) for each in (attempt, *opponents)])
        return leads if harm.per_success else {0: sum(leads.values(), Fraction())}
    return attempt.system.standings(attempt.check) if harm.per_success else {0: attempt.chance}


@dataclass(frozen=True)
class Effect:
    targets: tuple[Who, ...]
    impact: Impact | None = None
    heals: bool = False
    condition: GiveCondition | None = None
    # Only a wound has aims. They count a failed spell as no damage.
    aims: tuple[Aim, ...] = ()

    @property
    def harm(self) -> Harm | None:
        return self.impact.harm if self.impact else None

    def needs(self, rolls: Rolls, successes: int) -> Iterator[Need]:
        if self.impact:
            yield from self.impact.needs(rolls, successes * self.impact.harm.per_success)

    def land(self, draft: Draft, rolls: Rolls, successes: int) -> None:
        if self.condition:
            self.condition.begin(draft)
            draft.events.append(Conferred(bearers=self.targets, **self.condition.condition.terms))
        if self.impact and (throw := thrown(rolls, DAMAGE)):
            extra = successes * self.impact.harm.per_success
            multiplied = {name: getattr(throw, name) * (extra or 1) for name in ("times", "constant", "total")}
            draft.events.append(throw := throw.model_copy(update=multiplied))
            if self.heals:
                draft.events += [draft.heal(who.key, throw.total) for who in self.targets]
            else:
                draft.events += self.impact.land(draft, rolls, extra)


def begin_effect(
    draft: Draft, spell: Spell, attempts: Sequence[Attempt], targets: Sequence[Actor], *, secret: bool
) -> Effect:
    """The first attempt is the caster's, and the others oppose it."""
    attempt, *opponents = attempts
    effect = Effect(tuple(target.who for target in targets))
    if spell.effect == "condition":
        given = condition_of(spell, tuple(target.key for target in targets)).kept_secret(secret)
        given.begin(Draft(draft.state))  # Only for its refusals, which must come before the dice.
        return replace(effect, condition=given)
    harm = harm_of(draft.state.game, spell)
    if spell.effect == "heal":
        draft.notice("revives", *(target for target in targets if draft.state.health(target.key) == "dead"))
        return replace(effect, impact=Impact(harm, by=attempt.roller), heals=True)
    extras = extras_of(attempt, harm, opponents)

    @cache
    def odds(vitality: Vitality) -> DamageOdds:
        return vitality.odds_under([(harm, vitality.damages(harm, extras))])

    aims = tuple(Aim(one.who, odds(one.vitality), one.vitality.falls_alive) for one in targets)
    return replace(effect, impact=Impact.on(targets, harm, attempt.roller), aims=aims)
