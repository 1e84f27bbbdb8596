"""A seat counts as present while one of its pages has a stream open."""

import time
from collections.abc import Hashable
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
POLL_LEASE = timedelta(seconds=15)


class Presence:
    """This marks one open stream. Those of a process renew their leases together, in one write."""

    _held: "dict[Hashable, Presence]" = {}
    _renewed_at = 0.0

    def __init__(self, seat: Seat, page: str) -> None:
        self._seat = seat
        self._page = page
        self._place = (seat.key, page) if page else self
        self._row = 0

    def arrive(self) -> None:
        self._take(LEASE)
        self._held[self._place] = self

    def look_in(self) -> None:
        """A page that polls never says that it leaves, so it has a short lease, which it renews itself."""
        now = timezone.now()
        own = self._seat.streams.filter(page=self._page, expires__gt=now)
        if not (own.filter(expires__gt=now + POLL_LEASE / 2).exists() or own.update(expires=now + POLL_LEASE)):
            with suppress(Refusal):
                self._take(POLL_LEASE)

    def _take(self, lease: timedelta) -> None:
        streams, now = self._seat.streams, timezone.now()
        with journal.locked(self._seat.campaign):
            # A phone that lost its network is back before the server has noticed that it left.
            (streams.filter(expires__lt=now) | streams.filter(page=self._page).exclude(page="")).delete()
            if streams.count() >= limits.OPEN_STREAMS:
                raise Refusal(
                    gettext_noop("A seat can have at most %(limit)s pages open. Close one."), limit=limits.OPEN_STREAMS
                )
            self._row = streams.create(page=self._page, expires=now + lease).pk

    @classmethod
    def stay(cls) -> None:
        if time.monotonic() - cls._renewed_at > HEARTBEAT_SECONDS / 2:
            cls._renewed_at, now = time.monotonic(), timezone.now()
            held = {presence._row: presence for presence in list(cls._held.values())}
            running = OpenStream.objects.filter(pk__in=list(held), expires__gt=now)
            if running.update(expires=now + LEASE) < len(held):
                for row in held.keys() - set(running.values_list("pk", flat=True)):
                    held[row]._come_back()

    def _come_back(self) -> None:
        """Every lease lapses while a laptop sleeps, though the streams stay open."""
        seat = Seat.objects.filter(pk=self._seat.pk, secret=self._seat.secret)
        replaced = self._page and seat.filter(streams__page=self._page, streams__expires__gt=timezone.now()).exists()
        if seat.exists() and not replaced:
            with suppress(Refusal):
                self.arrive()

    def leave(self) -> None:
        if self._held.get(self._place) is self:
            del self._held[self._place]
        _forget(self._seat.campaign, OpenStream.objects.filter(pk=self._row))


def connected(campaign: Campaign) -> list[Seat]:
    return list(_present(campaign).select_related("character").defer("notes"))


def connected_keys(campaign: Campaign) -> frozenset[str]:
    return frozenset(_present(campaign).values_list("key", flat=True))


def _present(campaign: Campaign) -> QuerySet[Seat]:
    return Seat.objects.filter(campaign=campaign, streams__expires__gt=timezone.now()).distinct()


def forget_lapsed(campaign: Campaign) -> None:
    _forget(campaign, OpenStream.objects.filter(seat__campaign=campaign, expires__lt=timezone.now()))


def _forget(campaign: Campaign, streams: QuerySet[OpenStream]) -> None:
    if streams.exists():
        with suppress(Refusal), journal.locked(campaign):  # The lock is refused if the campaign has just been deleted.
            streams.delete()
