"""Discord's side of a webhook: https://discord.com/developers/docs/resources/webhook"""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from ssl import SSLContext
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from django.conf import settings

from campaign.hosting.environment import DISCORD_HOSTS, is_loopback
from campaign.refusal import Refusal, gettext_noop
from rolls.models.outbox import SendingProblem
from rolls.outbox.delivery import TIMEOUT_SECONDS, Failure

_ADDRESS = re.compile(r"(https?)://([^/]+)(/[\w./~-]*)(?:\?[\w=&]*)?", re.ASCII)
_DISCORDS_PATH = re.compile(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?")
# A message holds its own text, and three times as much in embeds.
PIECES_IN_A_MESSAGE = 4
_UNKNOWN_WEBHOOK = 10015
_LONGEST_WAIT_SECONDS = 24 * 3600


class MessageRefused(Failure):
    """Discord refuses this one message, as its moderation may."""


class Receipt(NamedTuple):
    message: str
    # Discord would refuse another request for so many seconds.
    pause: float


def check_address(address: str) -> None:
    """No refusal quotes the address, which is a secret."""
    found, hosts = _ADDRESS.fullmatch(address), settings.PARAVENT_WEBHOOK_HOSTS
    if found and found[2].lower() not in hosts:
        raise Refusal(gettext_noop("This server only allows webhooks at: %(hosts)s."), hosts=", ".join(hosts))
    if not found or (found[2].lower() in DISCORD_HOSTS and not _DISCORDS_PATH.fullmatch(found[3])):
        raise Refusal(gettext_noop("This is not a webhook’s address. In Discord, use “Copy Webhook URL”."))
    if found[1] != "https" and not is_loopback(address):
        raise Refusal(gettext_noop("A webhook’s address must begin with https://."))


@cache
def _authorities() -> SSLContext:
    """Loading the certificates takes longer than all the rest of a message."""
    import httpx  # noqa: PLC0415

    return httpx.create_ssl_context()


def call(
    address: str, text: str | None, message: str = "", pings: Sequence[str] = (), more: Sequence[str] = ()
) -> Receipt:
    """Post the text or, given a message, edit it and show `more` under it. With no text, delete the message."""
    import httpx  # noqa: PLC0415  Most servers never need it, and it would slow every start.

    try:
        check_address(address)
    except Refusal:
        raise Failure(SendingProblem.FORBIDDEN) from None
    base = address.partition("?")[0].rstrip("/")
    thread = {name: value for name, value in parse_qsl(urlsplit(address).query) if name == "thread_id"}
    embeds = {"embeds": [{"description": each} for each in more]} if message else {}
    try:
        response = httpx.request(
            "POST" if not message else "PATCH" if text else "DELETE",
            f"{base}/messages/{message}" if message else base,
            params=thread if message else thread | {"wait": "true"},
            json={"content": text, "allowed_mentions": {"parse": [], "users": list(pings)}} | embeds if text else None,
            timeout=TIMEOUT_SECONDS,
            follow_redirects=False,
            trust_env=not is_loopback(address),
            verify=_authorities(),
        )
    except httpx.HTTPError:
        raise Failure(SendingProblem.SILENT) from None
    status, headers, body = response.status_code, response.headers, dict[str, Any]()
    with suppress(ValueError, TypeError):
        body = dict(response.json())
    # A moderator may have deleted the message, which leaves nothing to do.
    if response.is_success or (status == 404 and message and body.get("code") != _UNKNOWN_WEBHOOK):
        is_spent = headers.get("X-RateLimit-Remaining") == "0"
        named = str(body.get("id", ""))
        pause = _seconds(headers.get("X-RateLimit-Reset-After")) if is_spent else 0
        return Receipt(named if re.fullmatch(r"\w{1,30}", named, re.ASCII) else "", pause)
    if status == 429:
        raise Failure(SendingProblem.BUSY, _seconds(body.get("retry_after")) or _seconds(headers.get("Retry-After")))
    if status in (401, 404):
        raise Failure(SendingProblem.GONE)
    raise (MessageRefused if status == 400 else Failure)(
        SendingProblem.MOVED if 300 <= status < 400 else SendingProblem.FAILING
    )


def _seconds(said: Any) -> float:
    with suppress(ValueError, TypeError):
        return min(max(0.0, float(said)), _LONGEST_WAIT_SECONDS)
    return 0
