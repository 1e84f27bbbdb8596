"""This machine's addresses on the local network change with the Wi-Fi, so they are read afresh each time."""

import os
import re
from collections.abc import Awaitable, Callable
from ipaddress import IPv4Interface
from typing import Any

import ifaddr
from django.conf import settings
from django.http import HttpRequest

# The switch is in the environment, which is all that a worker process inherits.
SWITCH = "PARAVENT_LAN"
# Linux and macOS give short names such as `utun3`; Windows describes: "TAP-Windows Adapter V9".
VIRTUAL = re.compile(
    r"^(br-|bridge|docker|feth|ipsec|lx[cd]|ppp|tap|tun|utun|vbox|veth|vir|vm|wg|zt)"
    r"|virtual|vethernet|hyper-v|vpn|tunnel|\btap\b|wintun|wireguard|tailscale|zerotier|hamachi|anyconnect|bluetooth",
    re.IGNORECASE,
)
WIRELESS = re.compile(r"^wl|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
CHOSEN_ADDRESS = "lan_address"
Application = Callable[..., Awaitable[None]]


def switch(*, on: bool) -> None:
    os.environ[SWITCH] = "1" if on else ""


def is_on() -> bool:
    return bool(os.environ.get(SWITCH))


def addresses() -> dict[str, str]:
    """Return each IPv4 address and its adapter's name, starting with the one that a phone is most likely to reach."""
    found = []
    for adapter in ifaddr.get_adapters() if is_on() else ():
        for ip in adapter.ips:
            if isinstance(ip.ip, str):
                interface = IPv4Interface((ip.ip, ip.network_prefix))
                if not (interface.ip.is_loopback or interface.ip.is_link_local or interface.ip.is_unspecified):
                    found.append((_drawbacks(interface, f"{adapter.nice_name} {ip.nice_name}"), ip.ip, ip.nice_name))
    return {address: name for _, address, name in sorted(found)}


def _drawbacks(interface: IPv4Interface, names: str) -> tuple[bool, ...]:
    """List the reasons to think that no phone is on this network, the strongest first."""
    return (
        bool(VIRTUAL.search(names)) or interface.network.num_addresses == 1,
        not interface.ip.is_private,
        not WIRELESS.search(names),
        str(interface.ip).endswith(".1"),  # A laptop is seldom the router of a real network.
        not str(interface.ip).startswith("192.168."),
    )


def accepting_own_addresses(application: Application) -> Application:
    """The address on which a connection arrived is this machine's, so it may be named as the host."""

    async def accept(scope: dict[str, Any], *channels: Any) -> None:
        if scope.get("server") and (address := scope["server"][0]) not in settings.ALLOWED_HOSTS:
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, address]
        await application(scope, *channels)

    return accept if is_on() else application


def public_address(request: HttpRequest) -> tuple[str, bool]:
    """Return where players' phones find this server, and whether they can."""
    if settings.PARAVENT_URL:
        return settings.PARAVENT_URL, True
    if offered := addresses_to_offer(request):
        return f"http://{chosen_address(request, offered)}:{request.get_port()}", True
    return f"{request.scheme}://{request.get_host()}", not request.get_host().startswith(LOOPBACK_HOSTS)


def addresses_to_offer(request: HttpRequest) -> dict[str, str]:
    """A GM who is not on loopback has already found an address that works."""
    return addresses() if request.get_host().startswith(LOOPBACK_HOSTS) and not settings.PARAVENT_URL else {}


def chosen_address(request: HttpRequest, offered: dict[str, str]) -> str:
    chosen: str = request.session.get(CHOSEN_ADDRESS, "")
    return chosen if chosen in offered else next(iter(offered), "")
