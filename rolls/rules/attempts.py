"""One side of a roll, read against its sheet: the sum, the odds, then the dice."""

from collections.abc import Sequence

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Names
from rolls.rules.dice.system import Check
from rolls.rules.draft import Draft
from rolls.rules.events import Addend, Modifier, Sum
from rolls.rules.plans import Attempt, Side
from rolls.rules.state import Actor, Game, State, TraitFigures

MOST_TRAITS = 3
ENTELECHIE = Names(fr="Entéléchie", en="Arete")


def attempt(draft: Draft, side: Side, targets: Sequence[Actor] = ()) -> Attempt:
    """Read a side against its sheet and pay its Willpower. An attack suffers the best cover among its `targets`."""
    game = draft.state.game
    actor = draft.state.actor(side.who) if side.who else None
    system, traits = game.system_for(magic=side.magic), tuple(map(game.trait, side.traits))
    terms = _terms(side, actor, traits)
    if abs(side.bonus) > limits.MODIFIER:
        raise Refusal(gettext_noop("A modifier goes from −%(limit)s to +%(limit)s."), limit=limits.MODIFIER)
    covers = (_modifiers(target, against=True) for target in targets)
    conditions = _modifiers(actor) + min(covers, key=lambda each: sum(one.value for one in each), default=())
    rating, wounds = sum(term.value for term in terms) + sum(one.value for one in conditions) + side.bonus, 0
    if actor and not side.magic:
        # Whether an attacker may still act is for the order of the fight to say.
        whole_pool = rating if not targets and draft.state.is_felled(actor.key) else None
        of_gauge = {trait.kind for trait in traits} == {"gauge"}
        wounds = -actor.vitality.penalty(system.wound_penalty, of_gauge=of_gauge, whole_pool=whole_pool)
    speciality = speciality_of(game, actor, side.traits) if actor and side.speciality else ""
    check = Check(
        rating=rating + wounds,
        difficulty=system.usual_difficulty if side.difficulty is None else side.difficulty,
        needed=side.needed,
        bought=int(side.willpower),
        doubles=bool(speciality),
    )
    system.verify(check)
    if side.willpower:
        _spend_willpower(draft, actor, check)
    summed = Sum(
        who=actor.who if actor else None,
        system=system.name,
        magic=side.magic,
        terms=terms,
        conditions=conditions,
        wounds=wounds,
        bonus=side.bonus,
        size=system.size(check),
        difficulty=check.difficulty,
        needed=check.needed,
        bought=check.bought,
        speciality=speciality,
    )
    return Attempt(system, check, traits, summed)


def speciality_of(game: Game, actor: Actor, traits: Sequence[str]) -> str:
    """Return the speciality that a roll of these traits may use, if any."""
    known = (actor.specialities.get(key, "") for key in traits if game.actions.counts_successes)
    return next(filter(None, known), "")


def require_speciality(attempts: Sequence[Attempt]) -> None:
    """Refuse unless at least one roller has a speciality. In a party, it serves those who have one."""
    if not any(each.sum.speciality for each in attempts):
        raise Refusal(gettext_noop("No speciality applies to this roll."))


def wound_modifier(game: Game, actor: Actor) -> int:
    return -actor.vitality.penalty(game.actions.wound_penalty)


def _modifiers(actor: Actor | None, *, against: bool = False) -> tuple[Modifier, ...]:
    """A sum is read by the whole table and must add up, so a secret condition is in it without its name."""
    borne, known = (actor.conditions, actor.open_conditions) if actor else ((), ())
    counted = (one for one in borne if one.modifier and one.against == against)
    return tuple(
        Modifier(name=one.name, value=one.modifier)
        if one in known
        else Modifier(name="?", value=one.modifier, secret_name=one.name)
        for one in counted
    )


def require_in_use(state: State, keys: tuple[str, ...]) -> None:
    """Refuse a retired trait that someone chose. A weapon goes on using its skill, even a retired one."""
    for trait in map(state.game.trait, keys):
        if trait.retired:
            raise Refusal(gettext_noop("%(name)s is retired: it is no longer rolled."), name=trait.names)


def willpower_of(game: Game) -> TraitFigures | None:
    return game.gauge("willpower")


def _terms(side: Side, actor: Actor | None, traits: tuple[TraitFigures, ...]) -> tuple[Addend, ...]:
    if side.bare is not None:
        if not 0 <= side.bare <= limits.RATING:
            raise Refusal(gettext_noop("Bare dice or chances go from 0 to %(limit)s."), limit=limits.RATING)
        return (Addend(name="", value=side.bare),)
    if actor is None:
        raise Refusal(gettext_noop("Give a number of dice or chances, or choose a character."))
    if side.magic:
        if not actor.entelechie:
            raise Refusal(gettext_noop("%(name)s has no Arete, and cannot cast."), name=actor.name)
        return (Addend(name=ENTELECHIE, value=actor.entelechie),)
    figure = actor.figure_for(side.traits)
    if not (traits or figure):
        raise Refusal(gettext_noop("Choose at least one trait."))
    if len(traits) > MOST_TRAITS:
        raise Refusal(gettext_noop("A roll adds at most %(limit)s traits."), limit=MOST_TRAITS)
    for trait in traits:
        if trait.kind == "sphere":
            raise Refusal(gettext_noop("%(name)s is a sphere: it is never added to a roll."), name=trait.names)
        if traits.count(trait) > 1:
            raise Refusal(gettext_noop("%(name)s counts only once in a roll."), name=trait.names)
    if figure:
        names = [trait.names for trait in traits]
        together = Names(fr=" + ".join(name.fr for name in names), en=" + ".join(name.en for name in names))
        return (Addend(name=together if names else "", value=figure),)
    return tuple(Addend(name=trait.names, value=actor.rating(trait)) for trait in traits)


def _spend_willpower(draft: Draft, actor: Actor | None, check: Check) -> None:
    willpower = willpower_of(draft.state.game)
    if not (actor and willpower and actor.gauges[willpower.key].points):
        raise Refusal(gettext_noop("There is no point of Willpower to spend."))
    if check.rating <= 0:
        raise Refusal(gettext_noop("With no dice left to roll, Willpower cannot help."))
    draft.move_gauge(actor.key, willpower, -1)
