import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from campaign import limits
from campaign.explain import explain
from campaign.journal import Author
from campaign.management.arguments import campaign_named
from campaign.refusal import Refusal
from campaign.sheet_files.decoding import code_page_of
from campaign.sheet_files.drafts import Briefing
from campaign.sheet_files.importing.planner import Arrival
from campaign.sheet_files.importing.plans import ImportPlan, SheetFile, plan_for_system, plan_import
from campaign.sheet_files.importing.preview import previews_of
from campaign.sheet_files.importing.services import import_sheets
from campaign.starters import STARTERS
from campaign.text.encodings import CODE_PAGES


class Command(BaseCommand):
    help = "Import the sheets of a file into a campaign, or show what would be read."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV, xlsx, forum text, YAML or JSON")
        parser.add_argument("--campaign", metavar="KEY", help="the key in the campaign's address, or its name")
        parser.add_argument("--system", choices=list(STARTERS), help="read with this system's starter traits")
        parser.add_argument("--npcs", action="store_true", help="new sheets that do not say are NPCs")
        parser.add_argument("--in-scene", action="store_true", help="new NPCs join the scene, where players see them")
        parser.add_argument("--encoding", choices=list(CODE_PAGES), help="for a text that is not in UTF; else guessed")
        parser.add_argument("--skip-bad", action="store_true", help="leave out unclear values instead of refusing")
        parser.add_argument("--dry-run", action="store_true", help="change nothing")
        parser.add_argument("--json", action="store_true", help="print what was read as JSON")
        parser.add_argument("--details", action="store_true", help="add lists and causes to the JSON")

    def handle(self, *args: str, file: Path, dry_run: bool, **options: Any) -> None:
        data = _contents(file)
        if code_page := code_page_of(data):
            code_page = options["encoding"] or code_page
            self.stderr.write(f"{file.name} is not in UTF, and is read as {code_page}. --encoding picks another.")
        briefing = Briefing(lenient=options["skip_bad"], code_page=code_page)
        source = SheetFile(
            data, file.name, as_players=not options["npcs"], npcs_in_scene=options["in_scene"], briefing=briefing
        )
        try:
            plan = _run(source, options["campaign"], options["system"], dry_run=dry_run)
        except Refusal as refusal:
            raise CommandError(" ".join(explain(refusal).split())) from refusal
        except DatabaseError as error:
            cause = " ".join(str(error).split())
            raise CommandError(f"Cannot use the database ({cause}). Has Paravent been started here?") from error
        if options["json"]:
            report = {
                "characters": [_as_json(arrival) for arrival in plan.arrivals],
                # Scripts look here for whatever is no trait, even if a list keeps it.
                "unread": list(map(str, [*plan.reading.set_aside, *plan.overflow])),
            }
            details = {
                "lines": {arrival.character.name: _lines(arrival, plan) for arrival in plan.arrivals},
                "dropped": list(map(str, [*plan.reading.unread, *plan.overflow])),
                "skipped": [doubt.why for doubt in plan.reading.doubts],
            }
            self.stdout.write(json.dumps(report | details if options["details"] else report))
            for remark in [*(guess.why for guess in plan.reading.guesses), *plan.reading.remarks]:
                self.stderr.write(remark)
        else:
            self._report(plan, dry_run=dry_run)

    def _report(self, plan: ImportPlan, *, dry_run: bool) -> None:
        for arrival, details, lists in previews_of(plan):
            character = arrival.character
            state = "new" if arrival.is_new else "changed" if arrival.differs else "no change"
            state += "" if character.is_player else ", NPC"
            self.stdout.write(f"{character.name} ({state}), vitality {character.vitality}/{character.max_vitality}")
            for title, texts in [*details, *lists]:
                self.stdout.write(f"  {title}: {texts}" if title else f"  {texts}")
        for guess in plan.reading.guesses:
            self.stdout.write(f"Guess: {guess.why}")
        for doubt in plan.reading.doubts:
            self.stdout.write(f"Skipped: {doubt.why}")
        for line in [*plan.reading.unread, *plan.overflow]:
            self.stdout.write(f"Not read: {line}")
        for remark in plan.reading.remarks:
            self.stdout.write(f"Remark: {remark}")
        outcome = "Dry run, nothing written" if dry_run else "Imported"
        self.stdout.write(f"{outcome}: {len(plan.created)} new, {len(plan.updated)} changed.")


def _run(source: SheetFile, wanted: str | None, system: str | None, *, dry_run: bool) -> ImportPlan:
    if wanted is None:
        if not (dry_run and system):
            raise CommandError("Give --campaign to import, or --system with --dry-run to see what would be read.")
        return plan_for_system(system, source)
    campaign = campaign_named(wanted)
    if system not in (None, campaign.system):
        raise CommandError(f"{campaign.name!r} is a {campaign.system} campaign, not a {system} one.")
    return plan_import(campaign, source) if dry_run else import_sheets(Author(campaign), source)


def _contents(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            # One byte past the limit is enough for the reader to refuse it.
            return opened.read(limits.SHEET_FILE_MB * 1024 * 1024 + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from error


def _as_json(arrival: Arrival) -> dict[str, Any]:
    character, stated = arrival.character, arrival.draft.values
    return {
        "name": character.name,
        "traits": {name.removeprefix("value."): value for name, value in stated.items() if name.startswith("value.")},
        "entelechie": character.entelechie,
        "vitality": character.vitality,
        "max_vitality": character.max_vitality,
    }


def _lines(arrival: Arrival, plan: ImportPlan) -> list[dict[str, Any]]:
    lines = arrival.draft.lines
    return [line._asdict() | {"heading": str(plan.headings.get(line.heading, line.heading))} for line in lines]
