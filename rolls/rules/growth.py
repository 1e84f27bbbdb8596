"""Buying the next dot of a trait with experience."""

from dataclasses import dataclass, replace

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.starters import EXPERIENCE
from campaign.stored import Count, KeyOrBlank
from rolls.rules.attempts import ENTELECHIE, willpower_of
from rolls.rules.dice.prices import Prices
from rolls.rules.draft import Draft
from rolls.rules.plans import Intent, OwnPlan, Ready
from rolls.rules.state import Actor, Game, Gauge, TraitFigures

# Arete is a field of the character, so it takes the one key that no trait can have.
ARETE = TraitFigures("", ENTELECHIE, "arete", maximum=limits.ENTELECHIE)


@dataclass(frozen=True)
class Dot(Ready):
    """This is the dot that comes after `rating`, at the table's price."""

    trait: TraitFigures
    rating: int
    price: int
    balance: int

    @property
    def missing(self) -> int:
        return max(0, self.price - self.balance)

    def added_to(self, actor: Actor) -> Actor:
        key = self.trait.key
        if self.trait == ARETE:
            return replace(actor, entelechie=self.rating + 1)
        if gauge := actor.gauges.get(key):
            actor = replace(actor, gauges={**actor.gauges, key: Gauge(gauge.points + 1, gauge.maximum + 1)})
        return replace(actor, ratings={**actor.ratings, key: self.rating + 1})


def on_sale(game: Game) -> dict[str, TraitFigures]:
    """Return by key the traits that experience can raise. There are none in a campaign without experience."""
    traits = [each for each in game.traits.values() if each.kind != "gauge" and not each.retired]
    everything = (
        [ARETE, willpower_of(game), *sorted(traits, key=lambda each: each.kind)] if game.gauge(EXPERIENCE) else []
    )
    return {trait.key: trait for trait in everything if trait}


def prices_in_use(game: Game) -> dict[str, int]:
    sorts = set(map(_sort, on_sale(game).values()))
    return {name: getattr(game.prices, name) for name in Prices._fields if name.removeprefix("first_") in sorts}


def next_dot(game: Game, actor: Actor, key: str) -> Dot:
    if not (game.gauge(EXPERIENCE) and actor.is_player):
        raise Refusal(gettext_noop("%(name)s earns no experience."), name=actor.name)
    if (trait := on_sale(game).get(key)) is None:
        raise Refusal(gettext_noop("Experience cannot raise that trait."))
    if (dot := _dot(game, actor, trait)).rating >= trait.maximum:
        raise Refusal(gettext_noop("%(trait)s is already at its maximum."), trait=trait.names)
    return dot


def next_dots(game: Game, actor: Actor) -> list[Dot]:
    """Spheres are offered to a caster, or to someone who has one already. Where there are none, so is Arete."""
    dots = [_dot(game, actor, trait) for trait in on_sale(game).values() if actor.is_player]
    spheres = actor.entelechie or any(dot.rating for dot in dots if dot.trait.kind == "sphere")
    arcane = "sphere" if any(dot.trait.kind == "sphere" for dot in dots) else ARETE.kind
    return [dot for dot in dots if dot.rating < dot.trait.maximum and (spheres or dot.trait.kind != arcane)]


def _dot(game: Game, actor: Actor, trait: TraitFigures) -> Dot:
    rating = actor.entelechie if trait == ARETE else actor.ratings[trait.key]
    return Dot(trait, rating, game.prices.of(_sort(trait), rating), actor.gauges[EXPERIENCE].points)


def _sort(trait: TraitFigures) -> str:
    return trait.key if trait.kind == "gauge" else trait.kind


@dataclass(frozen=True)
class BuyDot(OwnPlan):
    """It names the rating that it starts from, so it can never buy a second dot."""

    kind = "dot"

    trait: KeyOrBlank
    rating: Count
    price: Count

    @property
    def intents(self) -> tuple[Intent, ...]:
        return (Intent(self.who, "dot", (self.trait,), frozenset([f"{self.trait} {self.rating}"])),)

    def dot(self, game: Game, actor: Actor) -> Dot:
        """Return the dot to buy, or refuse if the sheet has changed since it was asked for."""
        dot = next_dot(game, actor, self.trait)
        if dot.rating != self.rating:
            message = gettext_noop("The sheet has changed: %(trait)s is now at %(now)s, not %(then)s.")
            raise Refusal(message, trait=dot.trait.names, now=dot.rating, then=self.rating)
        return dot

    def begin(self, draft: Draft) -> Dot:
        game, actor = draft.state.game, draft.state.actor(self.who)
        dot = self.dot(game, actor)
        if self.price > dot.balance:
            message = gettext_noop("This dot costs %(price)s, and %(name)s has only %(balance)s.")
            raise Refusal(message, price=self.price, name=actor.name, balance=dot.balance)
        grown = dot.added_to(actor)
        draft.change(self.who, ratings=grown.ratings, gauges=grown.gauges, entelechie=grown.entelechie)
        draft.move_gauge(self.who, game.trait(EXPERIENCE), -self.price)
        return dot
