"""uvicorn, set up for endless streams."""

import contextlib
import errno
import os
import signal
import socket
from collections.abc import Callable
from ipaddress import IPv4Address
from types import FrameType
from typing import Any

import ifaddr
import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.utils.module_loading import import_string
from uvicorn.server import HANDLED_SIGNALS
from uvicorn.supervisors import Multiprocess

from campaign.hosting.backups import lock

LOOPBACK = "127.0.0.1"
ALL_INTERFACES = "0.0.0.0"  # noqa: S104  Only with --lan.
VIRTUAL_ADAPTERS = ("br-", "bridge", "docker", "hyper-v", "lxc", "tap", "tun", "utun", "vbox", "veth", "vir", "vm")


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, starting with the one that a phone is most likely to reach."""
    ranks: dict[str, tuple[bool, ...]] = {}
    for adapter in ifaddr.get_adapters():
        is_virtual = adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS)
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str)):
            if not (address.is_loopback or address.is_link_local):
                ranks[str(address)] = (is_virtual, not address.is_private, not str(address).startswith("192.168."))
    return sorted(ranks, key=lambda address: ranks[address])


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "it is in use, perhaps by another Paravent"
        else:
            cause = os.strerror(error.errno) if error.errno else str(error)
        raise CommandError(f"Cannot serve on port {port}: {cause}. Choose another with --port.") from error
    # Connections inherit it. asyncio does not set it on a socket made this way, and each answer would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def configure(application: Any, **options: Any) -> uvicorn.Config:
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
    """Called by uvicorn in each process, once its own signal handlers are in place."""
    # By name, because a new process has not set Django up yet.
    application = import_string("campaign.config.asgi.application")
    lock.hold_until_exit()  # A worker can outlive a parent that was killed.
    hub = import_string("campaign.live.hub.hub")
    for number in HANDLED_SIGNALS:
        _precede_handler(number, hub.close)  # uvicorn waits for every response to end, and streams never do.
    return application


def _precede_handler(number: int, action: Callable[[], None]) -> None:
    previous = signal.getsignal(number)

    def handler(received: int, frame: FrameType | None) -> None:
        action()
        if callable(previous):
            previous(received, frame)

    signal.signal(number, handler)
