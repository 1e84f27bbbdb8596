"""Streams run here, after Django has authorised them and let go of its thread and its database connection."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from campaign.live import threads
from campaign.live.hub import DISMISSED, hub
from campaign.live.regions import Subscription

SCOPE_KEY = "paravent.subscriptions"
HEARTBEAT_SECONDS = 15
PROBE_SECONDS = 0.5
BEAT = b"event: beat\ndata: {}\n\n"
# A page that takes nothing for this long, though something waits for it, is cut off.
PATIENCE_SECONDS = 60
FAREWELL_SECONDS = 0.5

Receive = Callable[[], Awaitable[Mapping[str, Any]]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]
Application = Callable[[dict[str, Any], Receive, Send], Awaitable[None]]


def with_streams(django: Application) -> Application:
    async def application(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        subscriptions: list[Subscription] = []

        async def send_unless_streaming(message: Mapping[str, Any]) -> None:
            if not subscriptions:
                await send(message)
            elif message["type"] == "http.response.start":
                headers = [pair for pair in message["headers"] if pair[0].lower() != b"content-length"]
                await send({**message, "headers": headers})

        async with threads.borrowed():
            await django({**scope, SCOPE_KEY: subscriptions}, receive, send_unless_streaming)
        try:
            if subscriptions:
                await _stream(subscriptions[0], receive, send)
        finally:
            # With no connection left, SQLite folds its log into the one file.
            if not hub.has_streams:
                await threads.end_idle()

    return application


async def _stream(subscription: Subscription, receive: Receive, send: Send) -> None:
    outbox = hub.subscribe(subscription)

    async def await_departure() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    async def beat() -> None:
        # The beat has a clock of its own: its timing must not tell that something secret happened.
        if subscription.is_probed:
            await asyncio.sleep(PROBE_SECONDS)
            outbox.put(BEAT)
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            outbox.put(BEAT)
            await hub.write(subscription.on_heartbeat)

    async def forward() -> None:
        event = b""
        with suppress(TimeoutError):
            while event != DISMISSED:
                event = await outbox.get()
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await send({"type": "http.response.body", "body": event, "more_body": True})

    # They run side by side, because `send` waits for as long as the page does not read.
    tasks = [asyncio.create_task(job) for job in (forward(), beat(), await_departure(), outbox.closed.wait())]
    try:
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        for task in ended:
            task.result()
        await _hang_up(receive, send)
    finally:
        await hub.unsubscribe(subscription)


async def _hang_up(receive: Receive, send: Send) -> None:
    """ASGI cannot drop a connection, and uvicorn keeps one until its page has read everything, even at Ctrl-C.

    So this reaches for the transport of uvicorn's request, of which `send` is a method.
    """
    transport = getattr(getattr(send, "__self__", None), "transport", None)
    with suppress(TimeoutError):
        async with asyncio.timeout(FAREWELL_SECONDS):
            if transport and not transport.is_closing() and transport.get_write_buffer_size():
                transport.abort()
                await receive()  # Once uvicorn has seen the connection go, it expects no end to the response.
            await send({"type": "http.response.body", "body": b""})
