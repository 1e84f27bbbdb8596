"""A dot is asked for by its player, and paid when the GM approves it or buys it outright."""

from dataclasses import replace
from typing import Self

from campaign import journal
from campaign.models.facts import Group
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.experience import PURCHASE
from campaign.stored import Count, Names
from rolls.play import acts, life_cycle
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.play.table import Table
from rolls.requests import asks
from rolls.rules.events import GaugeMoved
from rolls.rules.growth import BuyDot, Dot


class PurchaseEntry(Played):
    KIND, GROUP, PLANS = PURCHASE, Group.WOUNDS, (BuyDot,)

    trait: Names
    # This is the rating before the purchase.
    rating: Count
    usual_price: Count
    paid: GaugeMoved

    @classmethod
    def of(cls, plan: BuyDot, story: Story) -> Self:
        dot, paid = plan.dot(story.before.game, story.before.actor(plan.who)), story.gauge_moves[0]
        return cls(trait=dot.trait.names, rating=dot.rating, usual_price=dot.price, paid=paid, reason=plan.reason)

    @property
    def price(self) -> int:
        return -self.paid.move.points


def dot_of(table: Table, plan: BuyDot) -> Dot:
    return plan.dot(table.game, table.state(plan.characters).actor(plan.who))


def ask_for(author: journal.Author, plan: BuyDot) -> None:
    """The plan's price is the one that the player was shown."""
    with journal.locked(author.campaign):
        life_cycle.refuse_repeat(author)
        if (price := dot_of(Table(author.campaign), plan).price) != plan.price:
            raise Refusal(gettext_noop("This dot now costs %(price)s. Choose it again."), price=price)
        asks.ask(author, plan)


def approve(author: journal.Author, key: str, price: int | None = None, shown: str = "") -> None:
    """Approve a dot at the price that was asked, unless the GM names another."""
    with journal.locked(author.campaign):
        table = Table(author.campaign)
        plan = life_cycle.find_open(table, author, key).planned
        if not isinstance(plan, BuyDot):
            raise Refusal(gettext_noop("That request is not for a dot."))
        buy(author, plan if price is None else replace(plan, price=price), shown, answering=key)


def buy(author: journal.Author, plan: BuyDot, shown: str = "", answering: str = "") -> None:
    """`shown` is the fingerprint of the dot, which leaves the GM free to change its price."""
    with journal.record(author) as recording:
        table = Table(author.campaign)
        acts.require_as_shown(dot_of(table, plan), shown)
        acts.play(recording, table, plan, answering=answering)
