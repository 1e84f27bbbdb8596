from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign import limits
from campaign.invariants import to_mend
from campaign.management.arguments import account_named
from campaign.refusal import Refusal
from rolls.campaign_file.imports import import_campaign
from rolls.campaign_file.parser import MEGABYTE


class Command(BaseCommand):
    help = "Make a new campaign from a campaign file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--owner", required=True, metavar="USER", help="the account that will be its GM")
        parser.add_argument("--any-size", action="store_true", help=f"read a file over {limits.CAMPAIGN_FILE_MB} MB")

    def handle(self, *args: str, file: Path, owner: str, any_size: bool, **options: Any) -> None:
        user = account_named(owner)
        try:
            with file.open("rb") as source:
                data = source.read(-1 if any_size else limits.CAMPAIGN_FILE_MB * MEGABYTE + 1)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        try:
            campaign = import_campaign(user, data, any_size=any_size)
        except Refusal as refusal:
            raise CommandError(f"{refusal} Nothing was imported.") from None
        for problem in to_mend(campaign):
            self.stderr.write(f"To mend: {problem.sentence}", self.style.WARNING)
        self.stdout.write(campaign.get_absolute_url())
