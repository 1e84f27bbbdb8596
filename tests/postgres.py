"""PostgreSQL for tests: databases on the suite's server, and a private cluster that a test may stop."""

import atexit
import hashlib
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from tests import once


def suite_url():
    """None when the suite runs on SQLite."""
    url = os.environ.get("DATABASE_URL", "")
    return url if url.startswith(("postgres", "psql", "pgsql")) else None


def database_of(folder, copy_of=None):
    """The URL of a data folder's own database. It is made at the first call, and dropped when the run ends."""
    name = name_for(folder)
    with _connect() as connection, suppress(psycopg.errors.DuplicateDatabase):
        connection.execute(f"CREATE DATABASE {name}" + (f" TEMPLATE {name_for(copy_of)}" if copy_of else ""))
    return urlsplit(suite_url())._replace(path=f"/{name}").geturl()


def name_for(folder):
    return f"test_paravent_{_digest(once.RUN)}_{_digest(folder)}"


def _digest(folder):
    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]


def _connect():
    return psycopg.connect(urlsplit(suite_url())._replace(scheme="postgresql").geturl(), autocommit=True)


@atexit.register
def _drop_databases():
    if once.IS_FIRST and suite_url():
        with _connect() as connection:
            for (name,) in connection.execute("SELECT datname FROM pg_database").fetchall():
                if _digest(once.RUN) in name:
                    connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def find_programs():
    """The folder of PostgreSQL's server programs, which Debian keeps off PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


class Cluster:
    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.name != "nt" and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"postgres://paravent@127.0.0.1:{self.port}/postgres"
        self.is_running = False
        self._run("initdb", "--username=paravent", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "--options", options)
        self.is_running = True

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash: the next start replays the log."""
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)
        self.is_running = False

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL, check=True, timeout=90)


@pytest.fixture
def cluster():
    """A running PostgreSQL, for this test alone."""
    programs = find_programs()
    if not programs:
        pytest.skip("This test needs PostgreSQL's server programs. On Debian: apt install postgresql")
    # Not in tmp_path, which the postgres user may not enter.
    with tempfile.TemporaryDirectory(prefix="paravent-cluster-") as folder:
        cluster = Cluster(programs, Path(folder))
        cluster.start()
        yield cluster
        if cluster.is_running:
            cluster.stop("immediate")
