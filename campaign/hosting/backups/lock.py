"""Keeps a restore apart from whatever uses the database. The system frees the lock when a process dies."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.core.management import CommandError
from filelock import ReadWriteLock, Timeout

from campaign.hosting.backups.sqlite_files import beside, cause_of, live_file


@cache  # Which also keeps the lock alive.
def hold_until_exit() -> ReadWriteLock | None:
    """Any number of processes can hold it together."""
    database = live_file()
    if database is None:
        return None
    try:
        lock = ReadWriteLock(beside(database, ".lock"))
        lock.acquire_read(timeout=2)
    except Timeout as error:
        raise CommandError("A backup is being restored. Try again when that has ended.") from error
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Cannot lock {beside(database, '.lock')}: {cause_of(error)}.") from error
    return lock


@contextmanager
def alone_with(database: Path) -> Iterator[None]:
    lock = ReadWriteLock(beside(database, ".lock"), is_singleton=False)
    try:
        try:
            lock.acquire_write(blocking=False)
        except Timeout as error:
            raise CommandError(f"Paravent is running on {database}. Stop it, then restore again.") from error
        yield
    finally:
        lock.close()
