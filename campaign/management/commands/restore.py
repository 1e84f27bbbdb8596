from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.hosting.backups import restore, snapshots, sqlite_files


class Command(BaseCommand):
    help = "Replace the SQLite database with a backup, saving it first. With no FILE, list the backups."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="the backup to restore")

    def handle(self, *args: str, file: Path | None, **options: Any) -> None:
        database = sqlite_files.live_file()
        if database is None:
            raise CommandError("This command is for SQLite. On PostgreSQL, give pg_restore a file made by pg_dump.")
        if file is None:
            lines = [f"{path}  {path.stat().st_size / 1e6:.1f} MB" for path in snapshots.listed()]
            self.stdout.write("\n".join(lines) or f"There is no backup in {snapshots.folder()}.")
            return
        if former := restore.restore(file, database):
            self.stdout.write(f"The database that was replaced is saved in {former}")
        self.stdout.write(f"Restored {file} into {database}")
