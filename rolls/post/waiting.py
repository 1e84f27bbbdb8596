"""Whom the table waits on. It is worked out from what all the players know, so anyone may be told."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from campaign.journal.notes import Note
from campaign.journal.reveals import Reveal
from campaign.models import Entry
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal
from campaign.stored import Who
from rolls.play.table import Table
from rolls.post.entries import Narration, Post
from rolls.requests.player_dice import HandedRoll

_OPEN = Q(audience=EVERYONE)
_IN_CHARACTER = _OPEN & ~Q(told__has_key="out_of_character")
# By kind, these are the entries in which the GM narrates.
_NARRATES = {
    Narration.KIND: _IN_CHARACTER,
    Note.KIND: _OPEN,
    "stage": _OPEN,
    Reveal.KIND: _OPEN & Q(told__kind__in=(Narration.KIND, Note.KIND)),
}
# By kind, these are the entries after which the players may have seen the turn move.
_MOVES_THE_TURN = {"turn": _OPEN | Q(facts__has_key="seen"), "attack": _OPEN, "fight": _OPEN, "roll": _OPEN}


class Awaited(NamedTuple):
    # It is a player's character, or None for the GM.
    who: Who | None
    since: datetime
    # It stays the same for as long as this person is awaited for the same thing, so that they need be told only once.
    # It is blank before the story has begun, when nobody need be told.
    occasion: str


def awaited(table: Table) -> list[Awaited]:
    """Return each person once, the longest awaited first. At the table, only a fight waits on anyone."""
    by_post = table.rules.by_post
    found = list(_for_requests(table)) if by_post else []
    if table.fight and (in_fight := list(_in_a_fight(table))):
        found += in_fight
    elif by_post:
        found += _in_the_story(table)
    away = {one.key for one in table.at_hand if one.away}
    first: dict[Who | None, Awaited] = {}
    for each in sorted(found, key=lambda each: each.since):
        who = None if each.who and each.who.key in away else each.who
        first.setdefault(who, each._replace(who=who))
    return list(first.values())


def _for_requests(table: Table) -> Iterator[Awaited]:
    for request in table.open_requests:
        if request.is_handed and not request.private:
            with suppress(Refusal):
                for sheet in table.found(HandedRoll(table, request).awaited):
                    if not sheet.character.hidden:
                        yield Awaited(sheet.character.who, request.created, request.key)
        elif request.is_posted:
            yield Awaited(None, request.created, request.key)


def _in_a_fight(table: Table) -> Iterator[Awaited]:
    """The GM plays the NPCs, and those who have said what they do."""
    seen = table.now.without_hidden()
    if not (seen.order and seen.acting):
        return
    moved = _newest(table, _MOVES_THE_TURN)
    since = moved.created if moved else table.campaign.created
    said = {each.character.key for each in table.open_requests if each.is_asked and (each.is_posted or each.is_orders)}
    said |= {who.key for who in spoken_for_their_turn(table)}
    occasion = f"{table.running_fight().key}.{seen.order.round}"
    for actor in map(seen.actor, seen.acting):
        if actor.is_player and actor.key not in said:
            yield Awaited(actor.who, since, occasion)
        else:
            yield Awaited(None, since, f"{occasion}.{seen.order.beat}")


def _in_the_story(table: Table) -> list[Awaited]:
    narrated = _newest(table, _NARRATES)
    if ended := _standing(table, "fight", narrated).filter(_OPEN, told__did="end").first():
        return [Awaited(None, ended.created, ended.key)]
    since = narrated.created if narrated else table.campaign.created
    # A player who has not answered one narration is awaited for the same thing after the next, until a fight.
    fought = _newest(table, {"fight": _OPEN})
    silent, posted = [], []
    for one in (one for one in table.party if not (one.away or one.hidden)):
        last = _posts_of(table, one.key, None).only("key", "created", "campaign").first()
        if last and last.pk > (narrated.pk if narrated else 0):
            posted.append(last.created)
        else:
            occasion = ".".join(each.key for each in (last or table.campaign, fought) if each)
            silent.append(Awaited(one.who, since, occasion if narrated else ""))
    occasion = (narrated or table.campaign).key if narrated or posted else ""
    return silent or [Awaited(None, max(posted, default=since), occasion)]


def spoken_for_their_turn(table: Table) -> list[Who]:
    """Return the players whose turn it is, and who have posted only words since it came and the GM last narrated."""
    if not (table.fight and table.rules.by_post):
        return []
    seen = table.now.without_hidden()
    players = [actor for actor in map(seen.actor, seen.acting) if actor.is_player]
    moved = _newest(table, _MOVES_THE_TURN | _NARRATES) if players else None
    return [one.who for one in players if _posts_of(table, one.key, moved).exclude(told__has_key="asks").exists()]


def _posts_of(table: Table, player: str, after: Entry | None) -> QuerySet[Entry]:
    return _standing(table, Post.KIND, after).filter(_IN_CHARACTER, told__who__key=player)


def _standing(table: Table, kind: str, after: Entry | None) -> QuerySet[Entry]:
    return table.campaign.entries.filter(kind=kind, undone_by=None, pk__gt=after.pk if after else 0).order_by("-pk")


def _newest(table: Table, conditions: dict[str, Q]) -> Entry | None:
    """One query for each kind follows the index, however long the journal is."""
    newest = None
    for kind, condition in conditions.items():
        newest = _standing(table, kind, newest).filter(condition).only("key", "created", "campaign").first() or newest
    return newest
