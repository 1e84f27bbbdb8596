from argparse import ArgumentParser
from contextlib import suppress
from errno import EEXIST
from os import strerror
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.management.arguments import campaign_named
from campaign.models.keys import new_key
from campaign.refusal import Refusal
from rolls.campaign_file.exports import exporting, filename_of
from rolls.management.progress import finish_in_view


class Command(BaseCommand):
    help = "Write a whole campaign to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", help="its name, or the key in its address")
        parser.add_argument("file", nargs="?", type=Path, help="a new file; by default, named after the campaign")

    def handle(self, *args: str, campaign: str, file: Path | None, **options: Any) -> None:
        chosen = campaign_named(campaign)
        path = file or Path(filename_of(chosen))
        # It has another name until it is whole, so that a killed export cannot pass for a good one.
        draft = Path(f"{path}.{new_key()}.partial")
        try:
            if path.exists():
                raise FileExistsError(EEXIST, strerror(EEXIST))
            with draft.open("xb") as output:
                obstacle = finish_in_view(exporting(chosen, output), self.stderr)
            draft.rename(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        except Refusal as refusal:
            raise CommandError(str(refusal)) from None
        finally:
            with suppress(OSError):
                draft.unlink()
        self.stdout.write(str(path))
        if obstacle:
            self.stderr.write(f"The file is complete, but the import would refuse it as it is. {obstacle}")
