"""Gear that changes hands."""

from collections.abc import Iterable
from typing import NamedTuple

from campaign import journal
from campaign.models import Campaign, Carried, Character, Entry, Gear
from campaign.models.facts import Facts, Group
from campaign.models.gear import BARE_HANDS
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.stored import Names, Who
from rolls.play.table import Table


class HandedOver(Facts):
    KIND, GROUP, TOLD = "loot", Group.WOUNDS, True

    gear: Names
    # The players are not told of a hidden one.
    giver: Who | None = None
    receiver: Who


class Pile(NamedTuple):
    gear: Gear
    holders: list[Character]


def piles_of(campaign: Campaign, keys: Iterable[str]) -> list[Pile]:
    """Return what these characters carry. A fight's copies keep theirs once they are put away."""
    carried = Carried.objects.filter(character__campaign=campaign, character__key__in=keys).exclude(
        gear__key=BARE_HANDS
    )
    piles: dict[int, Pile] = {}
    for row in carried.select_related("gear", "character").order_by("gear", "character"):
        piles.setdefault(row.gear_id, Pile(row.gear, [])).holders.append(row.character)
    return list(piles.values())


def hand_over(author: journal.Author, givers: Iterable[str], gear: str, receiver: str) -> Entry:
    """Take it from the first giver who still has one. It arrives put away: readying it is the receiver's act."""
    with journal.record(author) as recording:
        table = Table(author.campaign)
        taker = table.sheet(receiver).character
        piles = {pile.gear.key: pile for pile in piles_of(author.campaign, givers)}
        pile = or_refuse(piles.get(gear), gettext_noop("That item has already changed hands."))
        if taker.carried.filter(gear=pile.gear).exists():
            raise Refusal(gettext_noop("%(name)s already has one: %(gear)s."), name=taker.name, gear=pile.gear.name)
        holder = pile.holders[0]
        holder.carried.get(gear=pile.gear).delete()
        Carried.objects.create(character=taker, gear=pile.gear)
        recording.facts = facts = HandedOver(gear=Names(**pile.gear.names), giver=holder.who, receiver=taker.who)
        # What passes between two NPCs is the GM's business.
        unseen = {actor.key for actor in table.state([taker.key, holder.key]).unseen_among([taker.key, holder.key])}
        if (taker.is_player or holder.is_player) and taker.key not in unseen:
            is_named = not holder.hidden and holder.key not in unseen
            recording.tell(facts if is_named else facts.model_copy(update={"giver": None}))
    return recording.entry
