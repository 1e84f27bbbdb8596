import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.urls import reverse

from campaign.management.arguments import account_named
from campaign.seats.services import seats_of
from rolls.demo.services import add_demos


class Command(BaseCommand):
    help = "Add the two demo campaigns to an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--owner", required=True, metavar="USER", help="the account that will be their GM")
        parser.add_argument("--json", action="store_true", help="print the paths as JSON")

    def handle(self, *args: str, owner: str, **options: Any) -> None:
        user = account_named(owner)
        paths: dict[str, Any] = {
            system: {
                "screen": campaign.get_absolute_url(),
                "overview": reverse("overview", args=[campaign.key]),
                "tv": seats_of(campaign)[-1].invite_path,
                "invites": {seat.character.name: seat.invite_path for seat in seats_of(campaign) if seat.character},
            }
            for system, campaign in add_demos(user).items()
        }
        if options["json"]:
            self.stdout.write(json.dumps(paths))
            return
        for system, demo in paths.items():
            self.stdout.write(f"{system.upper()} screen: {demo['screen']}")
            for name, path in demo["invites"].items():
                self.stdout.write(f"  {name}: {path}")
