import json
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaign.journal import Author
from campaign.journal.recorder import Interrupted
from campaign.management.arguments import campaign_named
from campaign.refusal import Refusal
from rolls.management.progress import finish_in_view
from rolls.vault import files
from rolls.vault.plans import VaultPlan
from rolls.vault.previews import report_of
from rolls.vault.services import Outdated, importing, planning


class Command(BaseCommand):
    help = "Import a vault of Markdown notes into a campaign, or show what would be read."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH", help="a folder, a zip or one note")
        parser.add_argument("--campaign", required=True, metavar="KEY", help="the key in its address, or its name")
        parser.add_argument("--replace", action="store_true", help="replace what was edited in Paravent too")
        parser.add_argument("--split", action="store_true", help="split a lone or long note at its headings")
        parser.add_argument("--dry-run", action="store_true", help="change nothing")
        parser.add_argument("--json", action="store_true", help="print all that the vault holds as JSON")

    def handle(self, *args: str, path: Path, replace: bool, split: bool, dry_run: bool, **options: Any) -> None:
        campaign = campaign_named(options["campaign"])
        try:
            with files.opened(path) as vault:
                if dry_run:
                    steps = planning(campaign, vault, split=split)
                else:
                    steps = importing(Author(campaign), vault, replaces=lambda _path: replace, split=split)
                plan = finish_in_view(steps, self.stderr)
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
        except Interrupted as interrupted:
            raise CommandError(str(interrupted)) from None
        except Refusal as refusal:
            raise CommandError(f"{refusal} Nothing was imported.") from None
        except Outdated:
            raise CommandError("The campaign changed meanwhile, so nothing was imported. Try again.") from None
        for verdict in plan:
            if verdict.state == "contested" and not replace:
                self.stderr.write(f"Kept as it is in Paravent, unless you give --replace: {verdict.item.path}")
        if options["json"]:
            self.stdout.write(json.dumps(report_of(plan)))
        else:
            self._report(plan, replace=replace, dry_run=dry_run)

    def _report(self, plan: VaultPlan, *, replace: bool, dry_run: bool) -> None:
        for item, _, _, state, *_ in plan:
            if state != "same":
                self.stdout.write(f"{item.path}: {item.kind or 'picture'}, {state}")
        if plan.vault.dangling:
            self.stdout.write(f"Links to nothing: {', '.join(plan.vault.dangling)}")
        for line in plan.unread:
            self.stdout.write(f"Not read: {line}")
        states = Counter(verdict.state for verdict in plan)
        changed = states["changed"] + (states["contested"] if replace else 0)
        outcome = "Dry run, nothing written" if dry_run else "Imported"
        self.stdout.write(f"{outcome}: {states['new']} new, {changed} changed, {states['same']} unchanged.")
