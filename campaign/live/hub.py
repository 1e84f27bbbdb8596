"""The hub wakes the open streams of a campaign when it changes, in this process or in another."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from functools import partial
from typing import TypeVar

from django.db import Error as DatabaseError
from django.db import connections
from django.utils import translation

from campaign.live.regions import Dismissed, Moment, Subscription
from campaign.models import Campaign, direct

POLL_SECONDS = 0.1
# A writer stands aside for this long at most while the pages are served.
COURTESY_SECONDS = 0.015
DISMISSED = b"event: dismissed\ndata: {}\n\n"

Value = TypeVar("Value")
logger = logging.getLogger(__name__)


# A reader this far behind is cut off; its page reconnects and gets the present state in one event.
BACKLOG = 200
BACKLOG_BYTES = 4 * 2**20


class Outbox:
    """This holds what a stream has yet to send. Only the event loop may touch it."""

    def __init__(self) -> None:
        self.closed = asyncio.Event()
        self._events: asyncio.Queue[bytes] = asyncio.Queue()
        self._bytes = 0

    def put(self, event: bytes | None) -> None:
        """None ends the stream. The backlog is weighed without the new event, which may be of any size."""
        if event is None or self._events.qsize() >= BACKLOG or self._bytes >= BACKLOG_BYTES:
            self.closed.set()
        elif not self.closed.is_set():
            self._bytes += len(event)
            self._events.put_nowait(event)

    async def get(self) -> bytes:
        event = await self._events.get()
        self._bytes -= len(event)
        return event


class Hub:
    """All state belongs to the event loop. One thread, with one connection, does the rendering for every stream."""

    def __init__(self) -> None:
        self._streams: dict[int, dict[Subscription, Outbox]] = {}
        self._moments: dict[int, Moment] = {}
        # Each stale campaign comes with the writers who wait for its pages to be served.
        self._stale: dict[int, list[threading.Event]] = {}
        self._renderer = ThreadPoolExecutor(1, "live")
        # Writes have their own thread, because one may wait long for a lock, and would hold up every table's updates.
        self._writer = ThreadPoolExecutor(1, "presence")
        self._loop: asyncio.AbstractEventLoop | None = None
        self._watcher: asyncio.Task[None] | None = None
        self._alarm = asyncio.Event()

    @property
    def has_streams(self) -> bool:
        return bool(self._streams)

    def wake(self, campaign_id: int, *, wait: bool = False) -> None:
        """Have the campaign's streams rendered again. Any thread may call this.

        With `wait`, it stands aside meanwhile: Python runs one thread at a time, and phones come before the answer.
        """
        if campaign_id in self._streams:
            served = threading.Event()
            self._on_loop(lambda: self._mark_stale(campaign_id, served))
            served.wait(COURTESY_SECONDS if wait else 0)

    def close(self) -> None:
        """End every stream, or the server would wait for ever. Any thread or signal handler may call this."""

        def end_all() -> None:
            for streams in self._streams.values():
                for outbox in streams.values():
                    outbox.put(None)

        self._on_loop(end_all)

    def subscribe(self, subscription: Subscription) -> Outbox:
        loop = asyncio.get_running_loop()
        if self._watcher is None or self._loop is not loop:
            self._loop, self._alarm = loop, asyncio.Event()
            self._watcher = loop.create_task(self._watch(), context=Context())
        outbox = Outbox()
        self._streams.setdefault(subscription.campaign_id, {})[subscription] = outbox
        self._mark_stale(subscription.campaign_id)
        return outbox

    async def unsubscribe(self, subscription: Subscription) -> None:
        streams = self._streams.get(subscription.campaign_id, {})
        streams.pop(subscription, None)
        if not streams:
            self._streams.pop(subscription.campaign_id, None)
            self._moments.pop(subscription.campaign_id, None)
        await self.write(subscription.on_close)
        if not self._streams:
            await self._attempt(connections.close_all, self._renderer)

    async def write(self, job: Callable[[], None]) -> None:
        await self._attempt(job, self._writer)

    async def _attempt(self, job: Callable[[], Value], thread: ThreadPoolExecutor) -> Value | None:
        """Run a job in a thread. If it fails, streams stay open and the next poll tries again."""

        def guarded() -> Value | None:
            try:
                return job()
            except DatabaseError as error:
                logger.debug("Live pages are waiting for the database: %s", error)
                connections.close_all()
            except Exception:
                logger.exception("A job for the live pages failed.")
            finally:
                if not self._streams:
                    connections.close_all()
            return None

        return await asyncio.get_running_loop().run_in_executor(thread, guarded)

    def _on_loop(self, callback: Callable[[], None]) -> None:
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed, and its streams with it.
                self._loop.call_soon_threadsafe(callback)

    def _mark_stale(self, campaign_id: int, *waiting: threading.Event) -> None:
        self._stale.setdefault(campaign_id, []).extend(waiting)
        self._alarm.set()

    async def _watch(self) -> None:
        loop = asyncio.get_running_loop()
        next_poll = loop.time() + POLL_SECONDS
        while self._streams:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(next_poll):
                    await self._alarm.wait()
            self._alarm.clear()
            if loop.time() >= next_poll:
                await self._poll()
                next_poll = loop.time() + POLL_SECONDS
            stale, self._stale = self._stale, {}
            for campaign_id, waiting in stale.items():
                await self._refresh(campaign_id)
                for served in waiting:
                    served.set()
        self._watcher = None

    async def _poll(self) -> None:
        watched = list(self._streams)
        found = await self._attempt(lambda: dict(direct.values(Campaign, "id revision", id=watched)), self._renderer)
        if found is not None:
            shown = {pk: moment.campaign.revision for pk, moment in self._moments.items()}
            self._stale = {pk: [] for pk in watched if found.get(pk) != shown.get(pk, -1)} | self._stale

    async def _refresh(self, campaign_id: int) -> None:
        streams = dict(self._streams.get(campaign_id, {}))

        # It is put back only after a whole rendering, so that the next poll tries again after a failed one.
        previous = self._moments.pop(campaign_id, None)

        moment, events = None, dict[Outbox, bytes | None]()

        def render(last: bool) -> bool:
            nonlocal moment
            if not moment and (found := direct.select(Campaign, id=campaign_id)):
                moment = Moment(found[0], previous)
            for subscription, outbox in streams.items():
                if subscription.served_last == last and (event := _event(subscription, moment)) != b"":
                    events[outbox] = event
            return True

        for last in sorted({subscription.served_last for subscription in streams}):
            is_whole = await self._attempt(partial(render, last), self._renderer)
            for outbox in list(events):
                outbox.put(events.pop(outbox))
            if not is_whole:
                return
            # The streams write now, before the renderer takes the interpreter again.
            await asyncio.sleep(0)
        if moment and campaign_id in self._streams:
            self._moments[campaign_id] = moment


def _event(subscription: Subscription, moment: Moment | None) -> bytes | None:
    try:
        with translation.override(subscription.language):
            return subscription.news(moment) if moment else DISMISSED
    except Dismissed:
        return DISMISSED
    except DatabaseError:
        raise
    except Exception:
        # The other pages of the table must still be served. This one is cut off, and connects again.
        logger.exception("A live page could not be rendered.")
        return None


hub = Hub()
