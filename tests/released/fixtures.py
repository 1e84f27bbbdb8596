"""The release's data, opened by today's code."""

from contextlib import ExitStack

import pytest

from tests import postgres
from tests.released.archive import unpack
from tests.released.databases import Database, manage


@pytest.fixture(scope="session")
def released_files(tmp_path_factory):
    """A folder of all that is in the archive. Read it only."""
    return unpack(tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="session")
def upgraded_release(tmp_path_factory, released_files, django_db_blocker):
    """The release's database after `migrate`, on the suite's kind of database. Tests use copies of it."""
    database = Database(tmp_path_factory.mktemp("upgraded_release"), sqlite=not postgres.suite_url())
    with django_db_blocker.unblock():
        database.load(released_files / "paravent.sqlite3")
    manage(database.environment, "migrate")
    return database


@pytest.fixture(scope="session")
def restored_release(tmp_path_factory, released_files):
    """A new data folder, after `restore` of the release's backup and the migration that a start would make."""
    database = Database(tmp_path_factory.mktemp("restored_release"), sqlite=True)
    manage(database.environment, "restore", released_files / "backup.sqlite3")
    manage(database.environment, "migrate")
    return database


@pytest.fixture
def use_database(tmp_path, released_files, settings, django_db_blocker):
    """Gives this process a copy of a database until the test ends, and the release's secret key."""
    settings.SECRET_KEY = (released_files / "secret-key").read_text().strip()
    with django_db_blocker.unblock(), ExitStack() as stack:
        yield lambda database: stack.enter_context(database.copy_to(tmp_path / "data").connected())


@pytest.fixture
def released_database(use_database, upgraded_release):
    use_database(upgraded_release)
