from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.hosting.backups import guard, snapshots, sqlite_files


class Command(BaseCommand):
    help = "Copy the SQLite database into one file, even during a game, and print that file's path."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", type=Path, metavar="FILE", help="a new file, or a folder; by default the backups folder"
        )

    def handle(self, *args: str, file: Path | None, **options: Any) -> None:
        database = sqlite_files.live_file()
        if database is None:
            raise CommandError('This command is for SQLite. On PostgreSQL: pg_dump -Fc -f FILE "$DATABASE_URL"')
        if not database.exists():
            raise CommandError(f"There is nothing to back up: {database} does not exist.")
        guard.hold_until_exit()
        path = snapshots.save_as(database, new_file(file)) if file else snapshots.save(database, snapshots.Sort.MANUAL)
        self.stdout.write(str(path))


def new_file(wanted: Path) -> Path:
    try:
        if wanted.is_dir():
            return wanted.absolute() / snapshots.new_name(snapshots.Sort.MANUAL)
        if wanted.exists():
            raise CommandError(f"{wanted} already exists. Choose another name, or give a folder.")
    except OSError as error:
        raise CommandError(f"Cannot write to {wanted}: {sqlite_files.cause_of(error)}.") from error
    return wanted.absolute()
