"""Which seats have a page open."""

import time
from contextlib import suppress
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from campaign import journal, limits
from campaign.live.asgi import HEARTBEAT_SECONDS
from campaign.models import Campaign, OpenStream, Seat
from campaign.refusal import Refusal, gettext_noop

# A server that was killed leaves its rows behind: they lapse.
LEASE = timedelta(seconds=3 * HEARTBEAT_SECONDS)


class Presence:
    """One open stream. Those of a process renew their leases together, in one write."""

    _held: set[int] = set()
    _renewed_at = 0.0

    def __init__(self, seat: Seat, page: str) -> None:
        self._seat = seat
        self._page = page
        self._row = 0

    def arrive(self) -> None:
        streams, now = self._seat.streams, timezone.now()
        with journal.locked(self._seat.campaign):
            # A phone that lost its network is back before the server has noticed that it left.
            (streams.filter(expires__lt=now) | streams.filter(page=self._page).exclude(page="")).delete()
            if streams.count() >= limits.OPEN_STREAMS:
                raise Refusal(
                    gettext_noop("A seat can have at most %(limit)s pages open. Close one."), limit=limits.OPEN_STREAMS
                )
            self._row = streams.create(page=self._page, expires=now + LEASE).pk
        self._held.add(self._row)

    @classmethod
    def stay(cls) -> None:
        if time.monotonic() - cls._renewed_at > HEARTBEAT_SECONDS / 2:
            cls._renewed_at = time.monotonic()
            OpenStream.objects.filter(pk__in=list(cls._held)).update(expires=timezone.now() + LEASE)

    def leave(self) -> None:
        self._held.discard(self._row)
        _forget(self._seat.campaign, OpenStream.objects.filter(pk=self._row))


def connected(campaign: Campaign) -> list[Seat]:
    present = Seat.objects.filter(campaign=campaign, streams__expires__gt=timezone.now())
    return list(present.distinct().select_related("character").defer("notes"))


def forget_lapsed(campaign: Campaign) -> None:
    _forget(campaign, OpenStream.objects.filter(seat__campaign=campaign, expires__lt=timezone.now()))


def _forget(campaign: Campaign, streams: QuerySet[OpenStream]) -> None:
    if streams.exists():
        with suppress(Refusal), journal.locked(campaign):  # Refused if the campaign has just been deleted.
            streams.delete()
