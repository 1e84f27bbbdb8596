"""A page that stops reading its stream, against a real uvicorn whose buffers are small."""

import asyncio
import socket

import pytest
import uvicorn
from servestatic import ServeStaticASGI

from campaign.hosting import server
from campaign.hosting.static_files import with_static_files
from campaign.live import asgi
from campaign.live.hub import hub
from campaign.live.regions import Subscription


async def until(condition):
    async with asyncio.timeout(5):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@pytest.mark.parametrize("cause", ["backlog", "silence", "Ctrl-C"])
def test_it_is_cut_off_and_nothing_is_logged(transactional_db, empty_d10, monkeypatch, caplog, cause):
    drawn, closed = [], []
    if cause == "silence":
        monkeypatch.setattr(asgi, "PATIENCE_SECONDS", 0.1)

    def render(moment):
        drawn.append(moment)
        return {"region": [("part", f"{len(drawn)}".ljust(2**20))]}

    async def django(scope, receive, send):
        await receive()
        scope[asgi.SCOPE_KEY].append(Subscription(empty_d10.pk, "en", render, on_close=lambda: closed.append(True)))
        await send({"type": "http.response.start", "status": 200, "headers": []})

    async def play():
        listener = server.listen(server.LOOPBACK, 0)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        running = uvicorn.Server(server.configure(with_static_files(ServeStaticASGI, asgi.with_streams(django))))
        serving = asyncio.create_task(running.serve([listener]))
        with socket.socket() as page:
            page.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            page.connect(listener.getsockname())
            page.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            try:
                for count in range(8 if cause == "backlog" else 2):
                    hub.wake(empty_d10.pk)
                    await until(lambda count=count: len(drawn) > count or closed)
                if cause == "Ctrl-C":
                    hub.close()
                await until(lambda: closed and not running.server_state.connections)
            finally:
                running.should_exit = True
                await serving

    asyncio.run(play())
    assert caplog.text == ""
