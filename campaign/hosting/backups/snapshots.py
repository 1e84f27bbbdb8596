"""Making backups, and the folder that keeps them."""

import sqlite3
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from campaign.hosting.backups.sqlite_files import Unreadable, cause_of, checked_copy, publish

KEPT = 10


class Sort(StrEnum):
    MANUAL = "manual"
    START = "start"
    MIGRATION = "before-migration"
    RESTORE = "before-restore"


def folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def new_name(sort: Sort) -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}Z-{sort}.sqlite3"


def listed(sort: Sort | None = None) -> list[Path]:
    """Oldest first."""
    return sorted(folder().glob(f"????-??-??T*Z-{sort}.sqlite3" if sort else "*.sqlite3"))


def save_as(database: Path, path: Path) -> Path:
    try:
        if path.parent == folder():
            path.parent.mkdir(mode=0o700, exist_ok=True)
        with checked_copy(database, path.parent) as draft:
            publish(draft, path)
    except Unreadable as error:
        raise CommandError(f"Cannot back up {database}, which cannot be read: {cause_of(error)}.") from error
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Cannot back up {database} into {path.parent}: {cause_of(error)}.") from error
    return path


def save(database: Path, sort: Sort) -> Path:
    return save_as(database, folder() / new_name(sort))


def save_and_prune(database: Path, sort: Sort) -> Path:
    """Older backups go only once a sound one has been written."""
    path = save(database, sort)
    others = [other for other in listed(sort) if other != path]  # A wrong clock can make the new one look oldest.
    for old in others[: -(KEPT - 1)]:
        try:
            old.unlink(missing_ok=True)
        except OSError:
            continue  # Open in another program, on Windows. The next backup tries again.
    return path
