"""These backups are made unasked. They only read the database, so no roll waits for one."""

import logging
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from django.utils import timezone
from filelock import FileLock

from campaign.hosting.backups import dumps, retention, snapshots
from campaign.hosting.backups.snapshots import Sort
from campaign.hosting.backups.sqlite_files import DRAFT_PREFIX, beside, cause_of, live_file

# The clock is read this often, since a laptop's sleep would stretch a wait of one day.
CHECK_SECONDS = 600.0
_ABANDONED_SECONDS = 3600

logger = logging.getLogger(__name__)


def back_up(sort: Sort, export: dumps.Writer | None = None) -> Path | None:
    """Make a backup and return its path. Older backups go only once a sound one exists.

    `export` writes what is about to be lost, for a PostgreSQL that is out of pg_dump's reach.
    """
    database = live_file()
    if database is None and not (connection.vendor == "postgresql" and sort in retention.PRECAUTIONS):
        return None
    try:
        with FileLock(beside(snapshots.folder(), ".lock")):
            _drop_abandoned_drafts()
            if database and shutil.disk_usage(snapshots.folder().parent).free < 2 * database.stat().st_size:
                raise CommandError(f"Cannot back up {database}: the disk would be left too full to play.")
            path = snapshots.save(database, sort) if database else dumps.dump(sort, export)
            _prune(path)
    except OSError as error:
        raise CommandError(f"Cannot back up {database or 'PostgreSQL'}: {cause_of(error)}.") from error
    return path


def back_up_meanwhile(sort: Sort) -> None:
    """The thread is no daemon, so a Ctrl-C just after the evening's close lets it finish."""
    threading.Thread(target=_back_up_or_log, args=[sort], name="backup", daemon=False).start()


def back_up_daily() -> None:
    """Call it from the process that starts the workers, so that there is one backup however many they are."""

    def watch() -> None:
        while True:
            time.sleep(CHECK_SECONDS)
            if all(backup.made.date() != timezone.localdate() for backup in snapshots.dated()):
                _back_up_or_log(Sort.DAILY)

    threading.Thread(target=watch, name="daily backup", daemon=True).start()


def _back_up_or_log(sort: Sort) -> None:
    try:
        back_up(sort)
    except CommandError as error:
        logger.warning("%s", error)


def _prune(newest: Path) -> None:
    backups = [backup for backup in snapshots.dated() if backup.sort not in {Sort.MANUAL, Sort.RESTORE}]
    backups.sort(key=lambda backup: backup.path == newest)  # A wrong clock can make the new one look oldest.
    disk = shutil.disk_usage(snapshots.folder())
    room = retention.room_for(backups, disk.total, disk.free)
    for old in set(backups) - retention.kept(backups, timezone.localtime(), room):
        with suppress(OSError):  # Windows cannot delete a file that is open. The next backup tries again.
            old.path.unlink()


def _drop_abandoned_drafts() -> None:
    """A process that is killed in the middle of a backup leaves its draft."""
    for draft in snapshots.folder().glob(f"{DRAFT_PREFIX}*"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()
