import os
import sys
import threading
import webbrowser
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connections
from django.urls import get_resolver, reverse

from campaign.accounts import owner
from campaign.hosting import lan as network
from campaign.hosting import risky_folders, server, static_files
from campaign.hosting.backups import automatic, guard, snapshots, sqlite_files
from campaign.hosting.cli import load_for_good

MAX_PORT = 65535
MAX_WORKERS = 64


class Command(BaseCommand):
    help = "Bring the database up to date, then serve Paravent until Ctrl-C."
    requires_system_checks = []  # They would run before a busy port is reported.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N", help="default 8000; 0 takes any free port")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
        parser.add_argument("--lan", action="store_true", help="also serve the local network, for players' phones")
        parser.add_argument("--url", metavar="URL", help="the public address of a tunnel or proxy in front")
        parser.add_argument("--workers", type=int, default=1, metavar="N", help="server processes, default 1")

    def handle(self, *args: str, port: int, no_browser: bool, lan: bool, workers: int, **options: Any) -> None:
        if not 0 <= port <= MAX_PORT:
            raise CommandError(f"--port must be between 0 and {MAX_PORT}.")
        if not 1 <= workers <= MAX_WORKERS:
            raise CommandError(f"--workers must be between 1 and {MAX_WORKERS}.")
        with server.listen(server.ALL_INTERFACES if lan else server.LOOPBACK, port) as listener:
            network.switch(on=lan)
            if (database := sqlite_files.live_file()) and (warning := risky_folders.warning(database.parent)):
                if not (os.environ.get("PARAVENT_DATA_DIR") or os.environ.get("DATABASE_URL")):
                    raise CommandError(f"{warning} To choose the place yourself, set PARAVENT_DATA_DIR.")
                self.stderr.write(f"Warning: {warning}")
            load_for_good(lambda: get_resolver().url_patterns)
            is_new = not guard.claim_database()
            token = prepare_data()
            if not is_new:
                try:
                    automatic.back_up(snapshots.Sort.START)
                except CommandError as error:  # A full disk must not call off the evening's game.
                    self.stderr.write(f"{error} Starting without a new backup.")
            automatic.back_up_daily()
            first_page = self.announce(listener.getsockname()[1], token)
            if not no_browser:
                open_browser(first_page)
            server.run(listener, workers)

    def announce(self, port: int, token: str | None) -> str:
        """Print where everything is, and return the page to open first."""
        site = settings.PARAVENT_URL or f"http://{server.LOOPBACK}:{port}"
        first_page = site + (reverse("welcome", args=[token]) if token else "/")
        lines = [f"Data folder: {settings.DATA_DIR}", f"Paravent is at {site}/"]
        if settings.PARAVENT_URL:
            lines.append(f"Listening on http://{server.LOOPBACK}:{port}/")
        addresses = network.addresses()
        lines += [f"On your network: http://{address}:{port}/ ({adapter})" for address, adapter in addresses.items()]
        if network.is_on() and not addresses:
            lines.append("This machine has no network address. Connect it, then open Invite.")
        if network.is_on():
            lines.append("On your network this is plain HTTP: others on it can read passwords and links as they pass.")
        if token and writes_to_system_log():
            link = first_page.replace(token, "TOKEN")
            lines.append(f"Create your account at {link}, with the TOKEN that is in {owner.token_file()}")
        elif token:
            lines.append(f"Create your account with this one-time link: {first_page}")
        self.stdout.write("\n".join([*lines, "Press Ctrl-C to stop."]))
        self.stdout.flush()
        return first_page


def prepare_data() -> str | None:
    """Bring the data folder and the database up to date. Return the owner's token while there is no owner."""
    try:
        call_command("migrate", interactive=False, verbosity=0)
        static_files.collect_if_changed()
        return owner.issue_token()
    except DatabaseError as error:
        name = settings.DATABASES["default"]["NAME"]
        raise CommandError(f"Cannot use the database {name}: {' '.join(str(error).split())}") from error
    except OSError as error:
        raise CommandError(f"Cannot write to the data folder {settings.DATA_DIR}: {error}") from error
    finally:
        connections.close_all()


def writes_to_system_log() -> bool:
    """systemd names the stream that it logs. A terminal may inherit the variable, but has another stream."""
    named = os.environ.get("JOURNAL_STREAM")
    return bool(named) and named == "{0.st_dev}:{0.st_ino}".format(os.fstat(1))


def open_browser(url: str) -> None:
    # With no display, Python would start a text browser in this very terminal.
    has_display = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    if has_display or sys.platform in {"darwin", "win32"}:
        # Some browsers return only when they are closed. The port is already open, so the page just waits.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
