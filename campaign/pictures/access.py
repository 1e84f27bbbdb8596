"""A picture is seen by its campaign's GMs, and by a seat once something that it may know shows that picture."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from campaign.access.seats import held_seats
from campaign.models import Picture, Room, Seat

# Each gives the rows whose `picture` a seat may see. A picture that none of them shows is for the GMs alone.
# The codex adds what the seat knows, and `rolls` the portraits of those at the table.
SHOWN: list[Callable[[Seat], QuerySet[Any]]] = []


def visible_picture(request: HttpRequest, key: str) -> Picture | None:
    """Several campaigns may hold the same picture: the right to see any one of them is enough."""
    pictures = Picture.objects.filter(key=key)
    if request.user.is_authenticated and (own := pictures.filter(campaign__members__user=request.user).first()):
        return own
    shown = Q()
    for seat in held_seats(request):
        for rows in SHOWN:
            shown |= Q(pk__in=rows(seat).values("picture"))
    return pictures.filter(shown).first() if shown else None


def with_rooms(pictures: Iterable[Picture]) -> set[int]:
    """Return the ids of those that are maps with rooms, which players get only masked, whatever else shows them."""
    return set(Room.objects.filter(page__picture__in=pictures).values_list("page__picture", flat=True))


def is_withheld(request: HttpRequest, picture: Picture) -> bool:
    if not with_rooms([picture]):
        return False
    return not (request.user.is_staff or picture.campaign.members.filter(user=request.user.pk).exists())
