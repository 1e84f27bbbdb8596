"""`manage.py` and the installed `paravent` command start here."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line

from campaign.hosting.backups import guard


def manage(argv: list[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        # Windows writes to files and pipes in a code page, which lacks most names and is not valid for JSON.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.config.settings")
    if argv[1:2] == ["serve"]:
        _take_url(argv[2:])
    try:
        # Django would hide a bad data folder or address behind "Unknown command", or show a traceback.
        _ = settings.INSTALLED_APPS
        load_for_good(django.setup)
        guard.before_command(argv[1:])
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(str(error))
    execute_from_command_line(argv)


def _take_url(options: list[str]) -> None:
    """The settings need `--url` before the command is parsed, and workers inherit only the environment."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--url", nargs="?")
    if url := parser.parse_known_args(options)[0].url:
        os.environ["PARAVENT_URL"] = url


def load_for_good(load: Callable[[], object]) -> None:
    """What Django loads is never garbage, yet the collector would spend a fifth of a command's time walking it."""
    gc.disable()
    load()
    gc.freeze()
    gc.enable()


def main() -> None:
    """Do as `manage.py` does, but serve when no command is named."""
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith("-"):
        arguments.insert(0, "serve")
    manage(["paravent", *arguments])
