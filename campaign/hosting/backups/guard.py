"""These checks come before a command writes to the database."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast

from django.core.management import CommandError, get_commands
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from filelock import ReadWriteLock, Timeout

from campaign.hosting.backups import sqlite_files
from campaign.hosting.backups.sqlite_files import Migration, beside, cause_of, live_file

CHECK_FOR_THEMSELVES = {"backup", "migrate", "restore", "serve"}
WRITE_NO_ROWS = {
    "check", "collectstatic", "compilemessages", "diffsettings", "dumpdata", "findstatic", "inspectdb",
    "makemessages", "makemigrations", "showmigrations", "sqlmigrate", "test", "translations",
}  # fmt: skip


def before_command(arguments: list[str]) -> None:
    """A command that is not listed above is taken to write."""
    writers = get_commands().keys() - CHECK_FOR_THEMSELVES - WRITE_NO_ROWS
    if arguments and arguments[0] in writers and not {"-h", "--help"} & set(arguments):
        claim_database()


def claim_database() -> set[Migration]:
    """Keep restores away, refuse a database that is out of reach or too new, and return its applied migrations."""
    hold_until_exit()
    name = connection.settings_dict["NAME"]
    try:
        applied = _applied_migrations()
    except (DatabaseError, _driver().Error, OSError) as error:
        raise CommandError(f"Cannot use the database {name}: {sqlite_files.cause_of(error)}") from error
    refuse_newer(applied, f"The database {name}")
    return applied


def refuse_newer(applied: set[Migration], subject: str) -> None:
    on_disk = MigrationLoader(None, ignore_no_migrations=True).disk_migrations
    squashed = {tuple(old) for migration in on_disk.values() for old in migration.replaces}
    if unknown := applied - on_disk.keys() - squashed:
        app, name = min(unknown)
        raise CommandError(
            f"{subject} is from a newer version of Paravent (unknown migration {app}.{name}). "
            "Nothing was changed. Upgrade Paravent to use it."
        )


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def _applied_migrations() -> set[Migration]:
    if path := sqlite_files.live_file():
        return sqlite_files.applied_migrations(path)
    if connection.vendor == "postgresql":
        # The pool would retry a dead server until its timeout, logging each attempt, and then hide the cause.
        _driver().connect(**{"connect_timeout": 3} | connection.get_connection_params()).close()
    return set(MigrationRecorder(connection).applied_migrations())


def _driver() -> Any:
    """Return sqlite3 or psycopg, which is an optional dependency."""
    return cast("Any", connection).Database


@cache  # The cache also keeps the lock alive.
def hold_until_exit() -> ReadWriteLock | None:
    """Keep restores away. Any number of processes can hold this lock, and the system frees it when one dies."""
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
