"""`manage.py serve` in a process of its own, on a temporary data folder."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
OWNER, OWNER_PASSWORD = "owner", "correct horse"
NOT_INHERITED = {"DATABASE_URL", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE"}


class RealServer:
    def __init__(self, data_dir):
        inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        self.environment = inherited | {"PARAVENT_DATA_DIR": str(data_dir), "DJANGO_SUPERUSER_PASSWORD": OWNER_PASSWORD}
        self.port = 0
        self.process = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self, *options):
        """On a free port at first, and on the same one after that."""
        command = [*MANAGE, "serve", "--no-browser", "--port", str(self.port), *options]
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)
        for line in self.process.stdout:
            if address := re.match(r"Paravent is at http://[\d.]+:(\d+)/", line):
                self.port = int(address[1])
                return
        pytest.fail(f"The server ended with status {self.process.wait()}.")

    def stop(self):
        self.process.terminate()
        try:
            self.process.communicate(timeout=10)
        finally:
            self.process.kill()

    def manage(self, *arguments):
        """Runs a command in yet another process, and gives what it printed."""
        return subprocess.check_output([*MANAGE, *arguments], env=self.environment, text=True, timeout=60)

    def add_demos(self):
        """Creates the owner too. Gives the paths of the screens and invitations."""
        self.manage("createsuperuser", "--noinput", "--username", OWNER, "--email", "")
        return json.loads(self.manage("demo", "--owner", OWNER, "--json"))


@pytest.fixture
def real_server(tmp_path):
    server = RealServer(tmp_path / "data")
    server.start()
    yield server
    if server.process.poll() is None:
        server.stop()
