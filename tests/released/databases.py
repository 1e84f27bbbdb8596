"""Databases apart from the suite's own, since they must start from the release's schema."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from django.db import connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler

from tests import postgres

ROOT = Path(__file__).parents[2]
SQLITE_FILE = "paravent.sqlite3"


def python(environment, *arguments, check=True):
    """In a process of its own, with none of the suite's settings."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("PARAVENT_", "DJANGO_", "DATABASE_"))
    }
    done = subprocess.run(
        [sys.executable, *arguments],
        env=inherited | environment,
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
        timeout=120,
    )
    assert not (check and done.returncode), done.stderr
    return done


def manage(environment, *arguments, check=True):
    return python(environment, "manage.py", *arguments, check=check)


class Database:
    """A data folder's: its SQLite file, or a database of its own on the suite's PostgreSQL."""

    def __init__(self, folder, *, sqlite, copy_of=None):
        self.folder = folder
        self.url = None if sqlite else postgres.database_of(folder, copy_of=copy_of)
        self.environment = {"PARAVENT_DATA_DIR": str(folder)} | ({"DATABASE_URL": self.url} if self.url else {})

    def copy_to(self, folder):
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns("backups"))
        return Database(folder, sqlite=not self.url, copy_of=self.folder)

    @contextmanager
    def connected(self):
        """Meanwhile it is this thread's default database."""
        usual = connections["default"]
        if self.url:
            options = {name: value for name, value in usual.settings_dict["OPTIONS"].items() if name != "pool"}
            own = usual.settings_dict | {"NAME": urlsplit(self.url).path[1:], "OPTIONS": options}
        else:
            own = {"ENGINE": "django.db.backends.sqlite3", "NAME": self.folder / SQLITE_FILE}
            own["OPTIONS"] = {"init_command": "PRAGMA synchronous=OFF"}
        connections["default"] = ConnectionHandler({"default": own})["default"]
        try:
            yield connections["default"]
        finally:
            connections["default"].close()
            connections["default"] = usual

    @contextmanager
    def rolled_back(self):
        """A copy takes PostgreSQL longer than a test, so each worker makes only one."""
        copy = Database(self.folder / str(os.getpid()), sqlite=False, copy_of=self.folder)
        with copy.connected() as connection, transaction.atomic():
            yield
            connection.check_constraints()
            transaction.set_rollback(True)

    def load(self, released):
        """PostgreSQL is taken to the migrations that this SQLite file has, then given its rows."""
        if not self.url:
            shutil.copy(released, self.folder / SQLITE_FILE)
            return
        with self.connected() as connection, closing(sqlite3.connect(f"file:{released}?immutable=1", uri=True)) as rows:
            applied = rows.execute("SELECT app, name FROM django_migrations ORDER BY id")
            state = MigrationExecutor(connection).migrate(list(dict(applied).items()))
            models = state.apps.get_models(include_auto_created=True)
            with connection.connection.transaction(), connection.connection.cursor() as cursor:
                for model in models:
                    table = rows.execute(f"SELECT * FROM {model._meta.db_table}")
                    columns = ", ".join(f'"{column[0]}"' for column in table.description)
                    with cursor.copy(f"COPY {model._meta.db_table} ({columns}) FROM STDIN") as copy:
                        for row in table:
                            copy.write_row(row)
                # Undo puts deleted rows back under their old ids, so new rows must start past those too.
                for table, last in rows.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):
                    if table != "django_migrations":
                        cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
