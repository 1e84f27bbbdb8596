"""`manage.py serve` in a process of its own, on a temporary data folder and the suite's kind of database."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection

from campaign.hosting import static_files
from tests import postgres
from tests.once import made_once

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
OWNER, OWNER_PASSWORD = "owner", "correct horse"
NOT_INHERITED = {"DATABASE_URL", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE"}
ADD_DEMOS = f"""
from django.core.management import call_command
call_command("migrate", verbosity=0)
call_command("createsuperuser", interactive=False, username="{OWNER}", email="", verbosity=0)
call_command("demo", owner="{OWNER}", json=True)
"""


class RealServer:
    """Servers on one folder share their database. `sqlite` or `database_url` overrule the suite's."""

    def __init__(self, data_dir, *, sqlite=False, database_url=None):
        self.data_dir = Path(data_dir)
        inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        self.environment = inherited | {"PARAVENT_DATA_DIR": str(data_dir), "DJANGO_SUPERUSER_PASSWORD": OWNER_PASSWORD}
        if database_url or (postgres.suite_url() and not sqlite):
            self.environment["DATABASE_URL"] = database_url or postgres.database_of(self.data_dir)
        self.port = 0
        self.process = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self, *options):
        """On a free port at first, and on the same one after that."""
        static_files.collect_if_changed()
        if not (self.data_dir / "static").exists():  # A copy is much quicker than the server's own collection.
            shutil.copytree(settings.STATIC_ROOT, self.data_dir / "static")
        command = [*MANAGE, "serve", "--no-browser", "--port", str(self.port), *options]
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)
        for line in self.process.stdout:
            if address := re.match(r"(?:Paravent is at|Listening on) http://127\.0\.0\.1:(\d+)/", line):
                self.port = int(address[1])
                return
        pytest.fail(f"The server ended with status {self.process.wait()}.")

    def stop(self):
        """Does nothing if it is not running."""
        if not self.process or self.process.poll() is not None:
            return
        self.process.terminate()
        try:
            self.process.communicate(timeout=30)
        finally:
            self.process.kill()

    def kill(self):
        """kill -9, for a server of one process."""
        self.process.kill()
        self.process.communicate(timeout=30)

    def manage(self, *arguments):
        """Runs a command in yet another process, and gives what it printed."""
        return subprocess.check_output([*MANAGE, *arguments], env=self.environment, text=True, timeout=120)

    def add_demos(self):
        """Creates the owner and the demos, unless they are there. Gives the paths of the screens and invitations."""
        paths = self.data_dir / "demos.json"
        if not paths.exists():
            paths.write_text(self.manage("shell", "--no-imports", "-c", ADD_DEMOS))
        return json.loads(paths.read_text())

    def copy_to(self, folder):
        """A server, not yet started, on a copy of this one's data."""
        shutil.copytree(self.data_dir, folder, dirs_exist_ok=True)
        url = postgres.database_of(folder, copy_of=self.data_dir) if "DATABASE_URL" in self.environment else None
        return RealServer(folder, sqlite=not url, database_url=url)


def template(*, demos=False, sqlite=False):
    """A server to copy, whose database is migrated, which takes seconds."""
    sqlite = sqlite or not postgres.suite_url()

    def fill(folder):
        if demos:
            template(sqlite=sqlite).copy_to(folder).add_demos()
        else:
            RealServer(folder, sqlite=sqlite).manage("migrate", "--skip-checks", "--verbosity=0")

    name = f"{'demos' if demos else 'empty'}-{'sqlite' if sqlite else 'postgresql'}"
    return RealServer(made_once(name, fill), sqlite=sqlite)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings):
    """The suite's own database begins as a copy too."""
    test, folder = connection.settings_dict["TEST"], template().data_dir
    if postgres.suite_url():
        test["NAME"], test["TEMPLATE"] = postgres.name_for(settings.DATA_DIR), postgres.name_for(folder)
    else:
        shutil.copy(folder / "paravent.sqlite3", test["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Or Django would erase that copy. No run finds another's."""
    return True


@pytest.fixture
def idle_server(tmp_path):
    """Has its owner and the demos, and is not yet started."""
    server = template(demos=True).copy_to(tmp_path / "data")
    yield server
    server.stop()


@pytest.fixture
def real_server(idle_server):
    idle_server.start()
    return idle_server
