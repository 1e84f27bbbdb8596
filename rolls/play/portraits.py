"""The faces at the table, and whose portrait a seat may fetch."""

from django.db.models import QuerySet

from campaign.models import Character, Seat
from campaign.pictures.access import SHOWN
from campaign.sheets.portraits import Face, face_of
from rolls.play.table import Table
from rolls.requests.asks import in_view


def face_at(table: Table, key: str) -> Face:
    return face_of(table.sheet(key), [one.pk for one in table.cast if one.is_player])


def _portrayed(seat: Seat) -> QuerySet[Character]:
    """Its own character, and those whom the players see at the table."""
    own = [seat.character_id] if seat.character_id else []
    return Character.objects.filter(pk__in=own + [one.pk for one in in_view(Table(seat.campaign))])


SHOWN.append(_portrayed)
