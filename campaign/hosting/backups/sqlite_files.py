"""SQLite files, reached without Django: its connection would switch them to WAL, and so write to them."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection

SIDE_FILES = ("-wal", "-shm", "-journal")
Migration = tuple[str, str]


def live_file() -> Path | None:
    """None when the database is on PostgreSQL, or in memory."""
    name = str(connection.settings_dict["NAME"])
    if connection.vendor != "sqlite" or name == ":memory:" or "mode=memory" in name:
        return None
    return Path(name).resolve()


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def remove_side_files(path: Path) -> None:
    for suffix in SIDE_FILES:
        beside(path, suffix).unlink(missing_ok=True)


def applied_migrations(path: Path) -> set[Migration]:
    if not path.exists():
        return set()
    with _opened(path) as database:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_migrations'").fetchone():
            return set()
        return set(database.execute("SELECT app, name FROM django_migrations"))


@contextmanager
def checked_copy(source: Path, folder: Path, *, read_only: bool = False) -> Iterator[Path]:
    """A private, sound, self-contained copy of one instant of `source`. It is deleted unless it gets published."""
    descriptor, name = tempfile.mkstemp(dir=folder, prefix=".unfinished-")
    os.close(descriptor)
    draft = Path(name).absolute()
    try:
        with _opened(source, read_only=read_only) as original, _opened(draft) as copy:
            original.execute("SELECT 1 FROM sqlite_master").fetchall()  # It times out on a lock; `backup` never does.
            original.backup(copy)  # In one step, so that writers neither wait for it nor make it start again.
            copy.execute("PRAGMA journal_mode=DELETE")
            if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("the database fails SQLite's integrity check")
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        remove_side_files(draft)


def publish(draft: Path, path: Path) -> None:
    """After a power cut, `path` is either what it was or the whole draft."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def cause_of(error: Exception) -> str:
    return " ".join(str(getattr(error, "strerror", None) or error).split())


def _opened(path: Path, *, read_only: bool = False) -> "closing[sqlite3.Connection]":
    address = f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rw'}"
    return closing(sqlite3.connect(address, uri=True, timeout=20))
