"""PostgreSQL's administrator schedules its backups. Paravent only dumps it before a deletion or a migration."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

from django.db import connection

from campaign.hosting.backups import snapshots
from campaign.hosting.backups.sqlite_files import DRAFT_PREFIX, cause_of, publish

Writer = Callable[[IO[bytes]], object]


def dump(sort: snapshots.Sort, export: Writer | None = None) -> Path:
    """Fall back on `export` if pg_dump fails. Raise an `OSError` that names the cause if no whole file can be made."""
    try:
        return _save(sort, ".dump", _pg_dump)
    except OSError:
        if export is None:
            raise
    return _save(sort, ".json", export)


def _pg_dump(file: IO[bytes]) -> None:
    if getattr(connection, "is_behind_pooler", False):
        # It would leave an empty search path on a session that the pooler then lends to the server.
        raise OSError("pg_dump is not safe behind a pooler")
    (_psql, *arguments), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    command = ["pg_dump", "--format=custom", "--no-password", "--lock-wait-timeout=20s", *arguments]
    try:
        subprocess.run(command, env=os.environ | (secrets or {}), stdout=file, stderr=subprocess.PIPE, check=True)  # noqa: S603
    except subprocess.CalledProcessError as error:
        raise OSError(error.stderr.decode(errors="replace")) from None
    except OSError as error:
        raise OSError(f"pg_dump cannot be run ({cause_of(error)})") from None


def _save(sort: snapshots.Sort, suffix: str, write: Writer) -> Path:
    snapshots.folder().mkdir(mode=0o700, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=snapshots.folder(), prefix=DRAFT_PREFIX)
    draft, path = Path(name), (snapshots.folder() / snapshots.new_name(sort)).with_suffix(suffix)
    try:
        with os.fdopen(descriptor, "wb") as file:
            write(file)
        publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    return path
