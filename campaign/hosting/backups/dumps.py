"""PostgreSQL's administrator schedules its backups. Paravent only dumps it before a deletion or a migration."""

import os
import subprocess
import tempfile
from pathlib import Path

from django.db import connection

from campaign.hosting.backups import snapshots
from campaign.hosting.backups.sqlite_files import DRAFT_PREFIX, publish


def dump(sort: snapshots.Sort) -> Path:
    """Raise an `OSError` that names the cause if no whole dump can be made."""
    if getattr(connection, "is_behind_pooler", False):
        # It would leave an empty search path on a session that the pooler then lends to the server.
        raise OSError("it is not safe behind a pooler")
    (_psql, *arguments), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    command = ["pg_dump", "--format=custom", "--no-password", "--lock-wait-timeout=20s", *arguments]
    snapshots.folder().mkdir(mode=0o700, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=snapshots.folder(), prefix=DRAFT_PREFIX)
    draft, path = Path(name), (snapshots.folder() / snapshots.new_name(sort)).with_suffix(".dump")
    try:
        with os.fdopen(descriptor, "wb") as file:
            subprocess.run(command, env=os.environ | (secrets or {}), stdout=file, stderr=subprocess.PIPE, check=True)  # noqa: S603
        publish(draft, path)
    except subprocess.CalledProcessError as error:
        raise OSError(error.stderr.decode(errors="replace")) from None
    finally:
        draft.unlink(missing_ok=True)
    return path
