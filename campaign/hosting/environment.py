"""These functions read and check what the settings take from the machine and its environment variables."""

import os
import warnings
from importlib.util import find_spec
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
import tzlocal
from django.core.exceptions import ImproperlyConfigured

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"
DISCORD_HOSTS = ("discord.com", "discordapp.com", "ptb.discord.com", "canary.discord.com")
# Django's defaults lose concurrent writes to lock errors.
SQLITE_OPTIONS = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
    # On macOS a plain fsync stops at the drive's cache, which a power cut empties. Other systems ignore `fullfsync`.
    "init_command": "PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
}


def database(data_folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    default: dict[str, Any] = {"ENGINE": SQLITE, "NAME": data_folder / "paravent.sqlite3"}
    config = _parse_database_url(url) if url else default
    if config.get("ENGINE") == SQLITE:
        # A connection ends with its thread, as `live/threads` decides.
        kept = {"ENGINE": "campaign.hosting.sqlite", "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
        return config | kept | {"OPTIONS": SQLITE_OPTIONS | config.get("OPTIONS", {})}
    if config.get("ENGINE") != POSTGRESQL:
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host/name, or sqlite:////absolute/path."
        )
    if not (find_spec("psycopg") and find_spec("psycopg_pool")):
        raise ImproperlyConfigured('PostgreSQL needs its driver: pip install "psycopg[binary,pool]".')
    options = {"pool": {"min_size": 1, "max_size": 16, "timeout": 10}} | config.get("OPTIONS", {})
    return config | {"ENGINE": "campaign.hosting.postgresql", "CONN_HEALTH_CHECKS": True, "OPTIONS": options}


def _parse_database_url(url: str) -> dict[str, Any]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Its warning would print the password.
            return dict(environ.Env.db_url_config(url))
    except (ValueError, ImproperlyConfigured):
        return {}


def public_url() -> str:
    """Return PARAVENT_URL as an origin with no final slash, or nothing if it is not set."""
    url = os.environ.get("PARAVENT_URL", "").strip().rstrip("/")
    if not url:
        return ""
    try:
        parts = urlsplit(url)
        is_origin = parts.hostname and parts.port != 0 and not (parts.path or parts.query or parts.fragment)
        if is_origin and parts.scheme in {"http", "https"} and "@" not in parts.netloc:
            # Browsers leave the usual port out of the origin that they send.
            return url.lower().removesuffix(":443" if parts.scheme == "https" else ":80")
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"--url or PARAVENT_URL must look like https://paravent.example.org, with no path, not {url!r}."
    )


def proxies() -> list[str]:
    """Return PARAVENT_PROXY, which lists the only peers whose X-Forwarded-For and X-Forwarded-Proto are believed."""
    listed = os.environ.get("PARAVENT_PROXY", "").replace(",", " ").split()
    try:
        return [str(ip_network(each)) for each in listed]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"PARAVENT_PROXY must list addresses or networks, like 127.0.0.1: {error}."
        ) from None


def webhook_hosts() -> list[str]:
    """Set and empty, PARAVENT_WEBHOOK_HOSTS allows none."""
    return os.environ.get("PARAVENT_WEBHOOK_HOSTS", " ".join(DISCORD_HOSTS)).lower().replace(",", " ").split()


def is_loopback(url: str) -> bool:
    try:
        return host_of(url) == "localhost" or ip_address(urlsplit(url).hostname or "").is_loopback
    except ValueError:
        return False


def mail(site: str) -> dict[str, Any]:
    """Return Django's mail settings from EMAIL_URL, or none if it is not set."""
    if not (url := os.environ.get("EMAIL_URL", "").strip()):
        return {}
    try:
        config = dict(environ.Env.email_url_config(url))
    except (ValueError, ImproperlyConfigured):
        config = {}
    if not config.get("EMAIL_HOST"):
        raise ImproperlyConfigured("EMAIL_URL must look like smtp+tls://user:password@host:587.")
    user = config["EMAIL_HOST_USER"] or ""
    usual = user if "@" in user else f"paravent@{host_of(site) or 'localhost'}"
    usual_port = 465 if config.get("EMAIL_USE_SSL") else 587 if config.get("EMAIL_USE_TLS") else 25
    return {name: value for name, value in config.items() if name.startswith("EMAIL_")} | {
        "EMAIL_PORT": config["EMAIL_PORT"] or usual_port,
        "DEFAULT_FROM_EMAIL": os.environ.get("PARAVENT_EMAIL_FROM") or usual,
    }


def host_of(url: str) -> str:
    """Return the host as ALLOWED_HOSTS spells it."""
    host = urlsplit(url).hostname or ""
    return f"[{host}]" if ":" in host else host


def time_zone() -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ZoneInfo(tzlocal.get_localzone_name() or "UTC").key
    except (LookupError, OSError, ValueError):
        return "UTC"
