from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.management.arguments import campaign_named
from rolls.management.progress import finish_in_view
from rolls.vault.exports import exporting


class Command(BaseCommand):
    help = "Write a campaign's scenes, pages, sheets and journal as a vault of Markdown notes."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", metavar="KEY", help="the key in the campaign's address, or its name")
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="a folder that is new or empty")

    def handle(self, *args: str, folder: Path, **options: Any) -> None:
        campaign = campaign_named(options["campaign"])

        def keep(path: str, content: bytes) -> None:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)

        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise CommandError(f"{folder} is not empty, and an export replaces no file. Name a new folder.")
            finish_in_view(exporting(campaign, keep), self.stderr)
        except OSError as error:
            raise CommandError(f"Cannot write {error.filename or folder}: {error.strerror}.") from None
        self.stdout.write(str(folder))
