"""What uvicorn needs on Windows.

Its usual event loop there closes the listening socket for good when a client vanishes while being accepted:
https://github.com/python/cpython/issues/93821. The selector loop does not, but it crashes beyond 512 sockets.
"""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_CONNECTIONS = 500


class BoundedProtocol(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > MAX_CONNECTIONS:
            transport.abort()  # Before the loop starts to watch it.


OPTIONS = {"loop": "asyncio:SelectorEventLoop", "http": BoundedProtocol}
