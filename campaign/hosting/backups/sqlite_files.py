"""SQLite files are opened here without Django, whose connection would switch them to WAL, and so write to them."""

import os
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from django.db import connection

SIDE_FILES = ("-wal", "-shm", "-journal")
DRAFT_PREFIX = ".unfinished-"
PAGES_AT_ONCE = 256
NO_ROOM = {sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_FULL}
Migration = tuple[str, str]


class UnreadableDatabase(sqlite3.OperationalError):
    """The fault is with the database or its disk, not with the place that it is copied to."""


def live_file() -> Path | None:
    """Return the database's file, or None when it is on PostgreSQL or in memory."""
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
    with opened(path) as database:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_migrations'").fetchone():
            return set()
        return set(database.execute("SELECT app, name FROM django_migrations"))


@contextmanager
def checked_copy(source: Path, folder: Path, *, read_only: bool = False) -> Iterator[Path]:
    """Yield a private, sound, self-contained copy of one instant of `source`. It is deleted unless it is published."""
    descriptor, name = tempfile.mkstemp(dir=folder, prefix=DRAFT_PREFIX)
    draft = Path(name).absolute()
    try:
        with (
            os.fdopen(descriptor, "wb"),
            _opened_to_read(source, read_only=read_only) as original,
            opened(draft) as copy,
        ):
            # Left to the system, the whole copy would reach the disk at once, and a commit would queue behind it.
            original.backup(copy, pages=PAGES_AT_ONCE, progress=lambda *_: os.fsync(descriptor))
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
        _flush(file.fileno())
    draft.replace(path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _flush(folder)
        finally:
            os.close(folder)


def cause_of(error: Exception) -> str:
    return " ".join(str(getattr(error, "strerror", None) or error).split())


def uri_of(path: PurePath) -> str:
    """`as_uri` would make a host of the server in a Windows network path, and SQLite refuses any host."""
    text = path.as_posix()
    return "file://" + quote(os.fsencode(text if text.startswith("/") else f"/{text}"), safe="/:")


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There fsync stops at the drive's cache.
        import fcntl  # noqa: PLC0415  Windows has none.

        with suppress(OSError):  # Some file systems cannot do more.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


@contextmanager
def _opened_to_read(path: Path, *, read_only: bool) -> Iterator[sqlite3.Connection]:
    """SQLite makes a `-shm` file even to read. On a full disk it cannot, but one that locks others out needs none."""
    for locking in ("NORMAL", "EXCLUSIVE"):
        with ExitStack() as stack:
            try:
                database = stack.enter_context(opened(path, read_only=read_only))
                database.execute(f"PRAGMA locking_mode={locking}")
                # One transaction holds one instant, so writers neither wait for a copy nor make it start again.
                database.execute("BEGIN")
                # A query times out on a lock, where `backup` would wait for ever.
                database.execute("SELECT 1 FROM sqlite_master").fetchall()
            except sqlite3.OperationalError as error:
                if locking == "NORMAL" and error.sqlite_errorcode in NO_ROOM:
                    continue
                raise UnreadableDatabase(*error.args) from error
            yield database
            return


def opened(path: Path, *, read_only: bool = False) -> "closing[sqlite3.Connection]":
    address = f"{uri_of(path.absolute())}?mode={'ro' if read_only else 'rw'}"
    return closing(sqlite3.connect(address, uri=True, timeout=20))
