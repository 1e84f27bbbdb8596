from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.management.arguments import campaign_named
from rolls.campaign_file.exports import export_campaign


class Command(BaseCommand):
    help = "Write a whole campaign to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", help="its name, or the key in its address")
        parser.add_argument("file", nargs="?", type=Path, help="a new file; by default, named after the campaign")

    def handle(self, *args: str, campaign: str, file: Path | None, **options: Any) -> None:
        export = export_campaign(campaign_named(campaign))
        path = file or Path(export.filename)
        try:
            with path.open("xb") as output:
                output.write(export.content)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        self.stdout.write(str(path))
        if export.obstacle:
            self.stderr.write(f"The file is complete, but the import would refuse it as it is. {export.obstacle}")
