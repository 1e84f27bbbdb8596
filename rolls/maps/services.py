"""Drawing rooms, and revealing them."""

from collections.abc import Sequence
from typing import Literal

from campaign import journal
from campaign.codex.services import find_page
from campaign.journal import Author, Recording
from campaign.journal.recorder import require_open
from campaign.journal.revisions import Revision
from campaign.models import Campaign, Character, Room, RoomKnowledge
from campaign.models.facts import Facts, Group
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.stored import Flag, Name, Who

Action = Literal["created", "edited", "deleted"]


class RoomEdit(Facts):
    KIND, GROUP = "room", Group.UPKEEP

    action: Action
    name: Name
    title: Name


class RoomShown(Facts):
    """Players get no entry, which would keep the name of a room that is hidden again. They see the map change."""

    KIND, GROUP = "room-shown", Group.CLUES

    name: Name
    # It is empty if it is for everyone.
    to: tuple[Who, ...] = ()
    hidden: Flag = False


def find_room(campaign: Campaign, key: str) -> Room:
    return or_refuse(campaign.rooms.filter(key=key).first(), gettext_noop("This room no longer exists."))


def blank_room(campaign: Campaign, page: str) -> Room:
    return Room(campaign=campaign, page=find_page(campaign, page))


def save_room(author: Author, edit: Revision, key: str = "", page: str = "") -> Room:
    """A new room has no `key`, and goes on that `page`."""
    with journal.record(author) as recording:
        room = find_room(author.campaign, key) if key else blank_room(author.campaign, page)
        edit.apply(room)
        room.save()
        _note(recording, room, "edited" if key else "created")
    return room


def delete_room(author: Author, key: str) -> None:
    with journal.record(author) as recording:
        room = find_room(author.campaign, key)
        room.delete()
        _note(recording, room, "deleted")


def _note(recording: Recording, room: Room, action: Action) -> None:
    recording.facts = RoomEdit(action=action, name=room.name, title=room.page.title)
    recording.discard_if_unchanged()
    # Each room hides a part of the picture, so whatever shows the map to players relies on them all.
    if recording.changes:
        recording.claim(room.page.ref)


def concerned(room: Room, keys: Sequence[str], *, on: bool, secret: bool) -> list[Character]:
    """Return those of these players for whom it would change. With no key it is for everyone, and the list is empty."""
    require_open(secret and not keys)
    players = list(room.campaign.characters.filter(key__in=keys, is_player=True, archived=False).order_by("pk"))
    if len(players) < len(set(keys)):
        raise Refusal(gettext_noop("A room is revealed only to player characters."))
    knowers = set(room.knowledge.values_list("knower", flat=True))
    if None in knowers and (on or players):
        raise Refusal(gettext_noop("Everyone sees “%(name)s”. It can only be hidden from all."), name=room.name)
    changed = [one for one in players if (one.pk in knowers) != on]
    if on and players and not changed:
        raise Refusal(gettext_noop("%(name)s already sees this room."), name=players[0].name)
    if not on and not (changed if players else knowers):
        raise Refusal(gettext_noop("“%(name)s” is already hidden."), name=room.name)
    return changed


def show_room(author: Author, key: str, to: Sequence[str] = (), *, on: bool = True) -> None:
    """`to` holds the keys of characters. With none, the room is revealed to everyone, or hidden from everyone."""
    with journal.record(author) as recording:
        room = find_room(author.campaign, key)
        players = concerned(room, to, on=on, secret=author.secret)
        # Otherwise, undoing an old hiding could bring back what a later one took away.
        recording.claim(f"who sees {room.ref}")
        if on:
            recording.rely_on_wording(room, room.page)
            for knower in [one.pk for one in players] or (None,):
                RoomKnowledge.objects.create(campaign=author.campaign, room=room, knower_id=knower)
        else:
            RoomKnowledge.delete_all(list(room.knowledge.filter(**{"knower__in": players} if players else {})))
        recording.facts = RoomShown(name=room.name, to=tuple(one.who for one in players), hidden=not on)
