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

from campaign.hosting import static_files
from tests import postgres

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
        self._demos = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self, *options):
        """On a free port at first, and on the same one after that."""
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
        self._demos = self._demos or json.loads(self.manage("shell", "--no-imports", "-c", ADD_DEMOS))
        return self._demos

    def copy_to(self, folder):
        """A server, not yet started, on a copy of this one's data."""
        shutil.copytree(self.data_dir, folder, dirs_exist_ok=True)
        url = postgres.database_of(folder, copy_of=self.data_dir) if "DATABASE_URL" in self.environment else None
        copy = RealServer(folder, sqlite=not url, database_url=url)
        copy._demos = self._demos
        return copy


@pytest.fixture(scope="session")
def collected_static():
    """Copied into a data folder as `static`, it spares a server the slowest part of a first start."""
    static_files.collect_if_changed()
    return settings.STATIC_ROOT


@pytest.fixture(scope="session")
def server_template(tmp_path_factory, collected_static):
    template = RealServer(tmp_path_factory.mktemp("template"))
    shutil.copytree(collected_static, template.data_dir / "static")
    template.add_demos()
    return template


@pytest.fixture
def idle_server(server_template, tmp_path):
    """Has its owner and the demos, and is not yet started."""
    server = server_template.copy_to(tmp_path / "data")
    yield server
    server.stop()


@pytest.fixture
def real_server(idle_server):
    idle_server.start()
    return idle_server
