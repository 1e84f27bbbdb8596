from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db.models import Q

from campaign.models import Campaign
from rolls.archive.exporting import export_campaign


class Command(BaseCommand):
    help = "Write a whole campaign to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", help="its name, or the key in its address")
        parser.add_argument("file", nargs="?", type=Path, help="a new file; by default, named after the campaign")

    def handle(self, *args: str, campaign: str, file: Path | None, **options: Any) -> None:
        found = list(Campaign.objects.filter(Q(key=campaign) | Q(name=campaign)))
        if len(found) != 1:
            known = "".join(f"\n  {each.key}  {each.name}" for each in found or Campaign.objects.order_by("name"))
            raise CommandError(f"{len(found) or 'No'} campaigns answer to {campaign!r}. Give a key:{known}")
        export = export_campaign(found[0])
        path = file or Path(export.filename)
        try:
            with path.open("xb") as output:
                output.write(export.content)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        self.stdout.write(str(path))
        if export.obstacle:
            self.stderr.write(f"The file is complete, but the import would refuse it as it is. {export.obstacle}")
