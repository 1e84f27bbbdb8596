"""Each player character has a seat, with a link and private notes. One more seat is for a shared screen."""

from collections.abc import Hashable
from zlib import crc32

from campaign import journal
from campaign.access.seats import usable_seats
from campaign.models import Campaign, Character, Seat, direct
from campaign.models.seats import new_secret
from campaign.names import sort_key


def seats_of(campaign: Campaign) -> list[Seat]:
    """Return the seats by name, with the shared screen last. Those that are missing are made."""
    unseated = campaign.characters.filter(is_player=True, archived=False, seat=None)
    if unseated.exists() or not campaign.seats.filter(character=None).exists():
        with journal.locked(campaign):
            Seat.objects.bulk_create(Seat(campaign=campaign, character=character) for character in unseated)
            Seat.objects.get_or_create(campaign=campaign, character=None)
    seats = usable_seats().filter(campaign=campaign).select_related("character")
    return sorted(seats, key=lambda seat: (seat.character is None, sort_key(str(seat))))


def roll_call(campaign: Campaign) -> Hashable:
    """Return a value that changes whenever the names or links of `seats_of` would, at a tenth of its cost."""
    players = direct.values(Character, "id name", campaign_id=campaign.pk, is_player=True, archived=False)
    secrets = dict(direct.values(Seat, "character secret", campaign_id=campaign.pk))
    if not secrets.keys() >= {None, *dict(players)}:
        secrets = {seat.character_id: seat.secret for seat in seats_of(campaign)}
    return secrets[None], tuple((name, secrets.get(pk)) for pk, name in players)


def renew(seat: Seat) -> None:
    """End the old link, the logins that came from it and their open streams."""
    with journal.locked(seat.campaign):
        seat.secret = new_secret()
        seat.save(update_fields=["secret"])
        seat.streams.all().delete()


def version_of(notes: str) -> str:
    """static/js/notes.js works out the same, to name a text whose answer it never got."""
    return str(crc32(notes.encode()))


def save_notes(seat: Seat, notes: str, seen: list[str]) -> bool:
    """Save the notes and return True, unless that would replace a version that the sender has not seen."""
    with journal.locked(seat.campaign):
        seat.refresh_from_db(fields=["notes"])
        if seat.notes != notes and version_of(seat.notes) not in seen:
            return False
        seat.notes = notes
        seat.save(update_fields=["notes"])
    return True
