"""Streams run here, after Django has authorised them and let go of its thread and its database connection."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from campaign.live.hub import DISMISSED, hub
from campaign.live.regions import Subscription

SCOPE_KEY = "paravent.subscriptions"
HEARTBEAT_SECONDS = 15
# A reader this far behind is cut off; its page reconnects and gets the present state in one event.
BACKLOG = 200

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

        await django({**scope, SCOPE_KEY: subscriptions}, receive, send_unless_streaming)
        if subscriptions:
            await _stream(subscriptions[0], receive, send)

    return application


async def _stream(subscription: Subscription, receive: Receive, send: Send) -> None:
    outbox = hub.subscribe(subscription)

    async def await_departure() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        outbox.put_nowait(None)

    async def beat() -> None:
        # On a clock of its own: its timing must not tell that something secret happened.
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            outbox.put_nowait(b"event: beat\ndata: {}\n\n")
            await hub.write(subscription.on_heartbeat)

    tasks = [asyncio.create_task(await_departure()), asyncio.create_task(beat())]
    try:
        while (event := await outbox.get()) and outbox.qsize() < BACKLOG:
            await send({"type": "http.response.body", "body": event, "more_body": True})
            if event == DISMISSED:
                break
        await send({"type": "http.response.body", "body": b""})
    finally:
        for task in tasks:
            task.cancel()
        await hub.unsubscribe(subscription)
