"""A backup is one dated file in the data folder's `backups`."""

import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from campaign.hosting.backups.sqlite_files import UnreadableDatabase, cause_of, checked_copy, publish

_TIME = "%Y-%m-%dT%H%M%S.%fZ"


class Sort(StrEnum):
    MANUAL = "manual"
    START = "start"
    DAILY = "daily"
    EVENING = "evening"
    DELETION = "before-deletion"
    MIGRATION = "before-migration"
    RESTORE = "before-restore"


class Backup(NamedTuple):
    path: Path
    # This is in the server's time zone.
    made: datetime
    sort: Sort
    size: int


def folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def new_name(sort: Sort) -> str:
    return f"{datetime.now(UTC):{_TIME}}-{sort}.sqlite3"


def listed(sort: Sort | None = None) -> list[Path]:
    """Return the files of the backups folder, oldest first."""
    return sorted(folder().glob(f"????-??-??T*Z-{sort}.sqlite3" if sort else "*.sqlite3"))


def dated() -> list[Backup]:
    """Return the backups that still bear the name that Paravent gave them, oldest first."""
    found = []
    for path in sorted([*listed(), *folder().glob("*.dump"), *folder().glob("*.json")]):
        time, _, sort = path.stem.partition("Z-")
        with suppress(ValueError, OSError):
            made = timezone.localtime(datetime.strptime(f"{time}Z", _TIME).replace(tzinfo=UTC))
            found.append(Backup(path, made, Sort(sort), path.stat().st_size))
    return found


def save_as(database: Path, path: Path) -> Path:
    try:
        if path.parent == folder():
            path.parent.mkdir(mode=0o700, exist_ok=True)
        with checked_copy(database, path.parent) as draft:
            publish(draft, path)
    except UnreadableDatabase as error:
        raise CommandError(f"Cannot back up {database}, which cannot be read: {cause_of(error)}.") from error
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Cannot back up {database} into {path.parent}: {cause_of(error)}.") from error
    return path


def save(database: Path, sort: Sort) -> Path:
    return save_as(database, folder() / new_name(sort))
