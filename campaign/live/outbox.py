"""What a stream has yet to send."""

import asyncio

# A reader this far behind is cut off; its page reconnects and gets the present state in one event.
BACKLOG = 200
BACKLOG_BYTES = 4 * 2**20


class Outbox:
    """Belongs to the event loop."""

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
