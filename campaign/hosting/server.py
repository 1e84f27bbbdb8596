"""uvicorn is set up here to serve endless streams."""

import asyncio
import contextlib
import errno
import signal
import socket
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.utils.module_loading import import_string
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import HANDLED_SIGNALS
from uvicorn.supervisors import Multiprocess

from campaign.hosting import lan
from campaign.hosting.backups import guard
from campaign.hosting.handler import worker_started

LOOPBACK = "127.0.0.1"
ALL_INTERFACES = "0.0.0.0"  # noqa: S104  It is used only with --lan.
MAX_CONNECTIONS = 500


def listen(host: str, port: int) -> socket.socket:
    try:
        if port and sys.platform != "linux":
            _try_binding(LOOPBACK if host == ALL_INTERFACES else ALL_INTERFACES, port)
        listener = socket.create_server((host, port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "it is in use, perhaps by another Paravent"
        else:
            # os.strerror knows no error of Windows' sockets.
            cause = (error.strerror or str(error)).partition(" (while")[0]
        raise CommandError(f"Cannot serve on port {port}: {cause}. Choose another with --port.") from error
    # Connections inherit it. asyncio does not set it on a socket made this way, and each answer would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _try_binding(host: str, port: int) -> None:
    """Windows and macOS let one server have a port on loopback while another has it on all interfaces. The GM would
    then talk to the first, and the phones to the second. They only refuse the very same address twice.
    """
    with socket.socket() as trial:
        if sys.platform != "win32":  # Connections that have just closed must not count, as in `create_server`.
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        trial.bind((host, port))


def configure(application: Any, **options: Any) -> uvicorn.Config:
    if sys.platform == "win32":
        options |= WINDOWS_OPTIONS
    return uvicorn.Config(
        application,
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=bool(settings.PARAVENT_PROXIES),
        forwarded_allow_ips=settings.PARAVENT_PROXIES,
        server_header=False,
        timeout_graceful_shutdown=5,
        **options,
    )


def run(listener: socket.socket, workers: int) -> None:
    """Serve until SIGINT or SIGTERM."""
    config = configure(f"{__name__}:start_worker", factory=True, workers=workers)
    with contextlib.suppress(KeyboardInterrupt):
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, [listener]).run()


def start_worker() -> Any:
    """uvicorn calls this in each process, once its own signal handlers are in place."""
    # It is imported by name, because a new process has not set Django up yet.
    application = import_string("campaign.config.asgi.application")
    guard.hold_until_exit()  # A worker can outlive a parent that was killed.
    hub = import_string("campaign.live.hub.hub")
    for number in HANDLED_SIGNALS:
        _precede_handler(number, hub.close)  # uvicorn waits for every response to end, and streams never do.
    worker_started.send(None)
    return lan.accepting_own_addresses(application)


def _precede_handler(number: int, action: Callable[[], None]) -> None:
    previous = signal.getsignal(number)

    def handler(received: int, frame: FrameType | None) -> None:
        action()
        if callable(previous):
            previous(received, frame)

    signal.signal(number, handler)


class BoundedProtocol(HttpToolsProtocol):
    """On Windows, the usual event loop closes the listening socket for good when a client vanishes as it is accepted:
    https://github.com/python/cpython/issues/93821. The selector loop does not, but it crashes beyond 512 sockets.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > MAX_CONNECTIONS:
            transport.abort()  # This must come before the loop starts to watch the socket.


WINDOWS_OPTIONS = {"loop": "asyncio:SelectorEventLoop", "http": BoundedProtocol}
