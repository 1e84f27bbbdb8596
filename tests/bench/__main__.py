"""`python3 run.py bench [--json] [PART ...]`: the real server on loopback, on a temporary data folder."""

import argparse
import json
import os
import sys
import tempfile

import django
from django.core.management import call_command
from django.utils.module_loading import import_string

from tests.real_server import RealServer

# By name, because they can be imported only once Django is set up.
PARTS = {
    "requests": "requests.rolls_and_attacks",
    "browser": "key_to_phone.key_press_to_phones",
    "screen": "requests.crowded_screen",
    "search": "search.first_searches",
    "pages": "pages.acts_in_a_long_story",
    "routes": "every_route.as_a_campaign_grows",
    "odds": "odds.pool_odds_uncached",
    "task": "odds.largest_task",
    "conclusions": "conclusions.two_hundred",
    "maps": "maps.reveals",
    "forecast": "forecast.forecasts",
    "invite": "invite.wounds_while_inviting",
    "club": "club.a_club_evening",
    "big-club": "big_club.a_big_club_evening",
    "undo": "old_undo.an_early_wound",
    "sheets": "sheets.a_full_cast",
    "vault": "vault.a_large_vault",
    "heavy": "heavy.heavy_jobs",
    "heavy-cpu": "against_django.heavy_jobs",
}


def measure(parts, folder):
    os.environ.pop("DATABASE_URL", None)  # Never a real database.
    os.environ.pop("PARAVENT_URL", None)
    os.environ.update(PARAVENT_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="tests.bench.settings")
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    server = RealServer(folder)
    server.environment["DJANGO_SETTINGS_MODULE"] = "tests.bench.settings"
    server.start()
    try:
        for part in parts:
            for figure in import_string(f"tests.bench.{PARTS[part]}")(server):
                verdict = "met" if figure.value <= figure.at_most else "MISSED"
                yield figure, f"{figure.name}: {figure.value} (at most {figure.at_most}: {verdict}) {figure.detail}"
    finally:
        server.stop()


def main():
    parser = argparse.ArgumentParser(prog="run.py bench", description="Measure Paravent. It takes about 45 minutes.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    figures = []
    with tempfile.TemporaryDirectory(prefix="paravent-bench-") as folder:
        for figure, line in measure(options.parts or PARTS, folder):
            print(line, file=sys.stderr if options.json else sys.stdout, flush=True)
            figures.append({"name": figure.name, "value": figure.value, "at_most": figure.at_most})
    if options.json:
        print(json.dumps(figures))  # noqa: T201


main()
