import shutil
import sqlite3
import tempfile
from pathlib import Path

from django.core.management import CommandError

from campaign.hosting.backups import guard, revocations, snapshots, sqlite_files
from campaign.hosting.backups.sqlite_files import SIDE_FILES, beside, cause_of

SQLITE_HEADER = b"SQLite format 3\0"


def restore(backup: Path, database: Path) -> Path | None:
    """Put a backup in the place of the database. Return where the former one was saved, if there was one."""
    try:
        _refuse_other_files(backup)
        # The copy is what gets checked, so the file cannot change between the check and its use.
        with sqlite_files.checked_copy(backup, database.parent, read_only=True) as draft:
            applied = sqlite_files.applied_migrations(draft)
            if ("campaign", "0001_initial") not in applied:
                raise CommandError(f"{backup} is not a Paravent database. Nothing was changed.")
            guard.refuse_newer(applied, str(backup))
            with guard.alone_with(database):
                former = _save_former(database)
                earlier = [each.path for each in snapshots.dated() if each.path.suffix == ".sqlite3"]
                revocations.carry_over(draft, earlier, former if former and former.is_file() else database)
                sqlite_files.remove_side_files(database)  # SQLite would replay them into the restored file.
                sqlite_files.publish(draft, database)
    except (OSError, sqlite3.OperationalError) as error:
        raise CommandError(f"Cannot restore {backup}: {cause_of(error)}.") from error
    except sqlite3.DatabaseError as error:
        raise CommandError(f"{backup} is damaged ({cause_of(error)}). Nothing was changed.") from error
    return former


def _refuse_other_files(backup: Path) -> None:
    if not backup.is_file():
        raise CommandError(f"There is no file {backup}. Run restore alone to list the backups.")
    with backup.open("rb") as file:
        if file.read(len(SQLITE_HEADER)) != SQLITE_HEADER:
            raise CommandError(f"{backup} is not an SQLite database. Nothing was changed.")


def _save_former(database: Path) -> Path | None:
    if not database.exists():
        return None
    # The files are copied before SQLite opens them: it may discard the log of a database that it cannot read.
    raw = _copy_bytes(database)
    try:
        saved = snapshots.save(database, snapshots.Sort.RESTORE)
    except CommandError:
        return raw
    shutil.rmtree(raw)
    return saved


def _copy_bytes(database: Path) -> Path:
    """Copy the database and its log into a private folder, for whoever tries to repair it."""
    snapshots.folder().mkdir(mode=0o700, exist_ok=True)
    prefix = Path(snapshots.new_name(snapshots.Sort.RESTORE)).stem + "-raw-"
    folder = Path(tempfile.mkdtemp(dir=snapshots.folder(), prefix=prefix))
    try:
        for file in (beside(database, suffix) for suffix in ("", *SIDE_FILES)):
            if file.exists():
                sqlite_files.publish(shutil.copyfile(file, folder / ".unfinished"), folder / file.name)
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder
