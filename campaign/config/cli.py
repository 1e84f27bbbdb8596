"""Entry points: `manage.py`, and the installed `paravent` command."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def manage(argv: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.config.settings")
    try:
        # Django would hide a bad data folder or address behind "Unknown command", or show a traceback.
        _ = settings.INSTALLED_APPS
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(argv)


def main() -> None:
    """Like `manage.py`, but serves when no command is named."""
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith("-"):
        arguments.insert(0, "serve")
    manage(["paravent", *arguments])
