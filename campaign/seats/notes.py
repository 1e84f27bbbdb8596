"""A player's private notes, which several devices may be writing."""

from zlib import crc32

from campaign import journal
from campaign.models import Seat


def version_of(notes: str) -> str:
    """static/js/notes.js works out the same, to name a text whose answer it never got."""
    return str(crc32(notes.encode()))


def save_notes(seat: Seat, notes: str, seen: list[str]) -> bool:
    """False, and nothing is saved, if that would replace a version that the sender has not seen."""
    with journal.locked(seat.campaign):
        seat.refresh_from_db(fields=["notes"])
        if seat.notes != notes and version_of(seat.notes) not in seen:
            return False
        seat.notes = notes
        seat.save(update_fields=["notes"])
    return True
