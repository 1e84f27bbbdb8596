"""A request takes over the thread of the one before it, with its connection to SQLite.

Django would start a thread for each, which must connect, read the schema and prepare every statement again.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from asgiref.sync import ThreadSensitiveContext
from django.db import connections

# Each holds a copy of the schema and a cache of pages: a second would take a club over its memory budget.
MOST_IDLE = 1
_idle: list[ThreadPoolExecutor] = []


@asynccontextmanager
async def borrowed() -> AsyncIterator[None]:
    """Run a request's synchronous code in the thread that was free last, or in a new one: no request waits."""
    thread = _idle.pop() if _idle else ThreadPoolExecutor(1, "request")
    try:
        async with ThreadSensitiveContext(executor=thread):
            yield
    except BaseException:
        _end(thread)  # A request that was cancelled may still be running in it.
        raise
    _idle.append(thread)
    if len(_idle) > MOST_IDLE:
        await _end(_idle.pop(0))


async def end_idle() -> None:
    while _idle:
        await _end(_idle.pop())


def _end(thread: ThreadPoolExecutor) -> Awaitable[None]:
    closed = thread.submit(connections.close_all)
    thread.shutdown(wait=False)
    return asyncio.shield(asyncio.wrap_future(closed))
