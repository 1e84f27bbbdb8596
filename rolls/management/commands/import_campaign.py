from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.management import BaseCommand, CommandError

from campaign import limits
from campaign.journal.invariants import to_mend
from campaign.management.arguments import account_named
from campaign.refusal import Refusal
from rolls.campaign_file.deletion import sweeping
from rolls.campaign_file.imports import importing
from rolls.campaign_file.steps import finish
from rolls.management.progress import finish_in_view


@contextmanager
def _rereadable(file: Path) -> Iterator[IO[bytes]]:
    """A pipe, such as /dev/stdin, can be read only once."""
    with file.open("rb") as source:
        if source.seekable():
            yield source
            return
        with TemporaryFile() as copy:
            copyfileobj(source, copy)
            yield copy


class Command(BaseCommand):
    help = "Make a new campaign from a campaign file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--owner", required=True, metavar="USER", help="the account that will be its GM")
        parser.add_argument("--any-size", action="store_true", help=f"read a file over {limits.CAMPAIGN_FILE_MB} MB")

    def handle(self, *args: str, file: Path, owner: str, any_size: bool, **options: Any) -> None:
        user = account_named(owner)
        finish(sweeping())
        try:
            with _rereadable(file) as source:
                campaign = finish_in_view(importing(user, source, any_size=any_size), self.stderr)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except Refusal as refusal:
            raise CommandError(f"{refusal} Nothing was imported.") from None
        for problem in to_mend(campaign):
            self.stderr.write(f"To mend: {problem.sentence}", self.style.WARNING)
        self.stdout.write(campaign.get_absolute_url())
