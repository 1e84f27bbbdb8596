"""Each release's data, opened by today's code."""

from contextlib import ExitStack
from functools import cache

import pytest

from tests import postgres
from tests.released.archive import RELEASES
from tests.released.databases import Database, manage
from tests.released.games import Game


@pytest.fixture(params=RELEASES, ids=lambda release: release.commit)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def files_of(tmp_path_factory):
    """Gives a folder of all that is in a release's archive. Read it only."""
    return cache(lambda release: release.unpack(tmp_path_factory.mktemp(release.commit)))


@pytest.fixture(scope="session")
def upgraded(tmp_path_factory, files_of, django_db_blocker):
    """Gives a release's database after `migrate`, on the suite's kind of database. Tests use copies of it."""

    @cache
    def upgraded(release):
        database = Database(tmp_path_factory.mktemp("upgraded"), sqlite=not postgres.suite_url())
        with django_db_blocker.unblock():
            database.load(files_of(release) / "paravent.sqlite3")
        manage(database.environment, "migrate")
        return database

    return upgraded


@pytest.fixture(scope="session")
def restored(tmp_path_factory, files_of):
    """Gives a new data folder, after `restore` of a release's backup and the migration that a start would make."""

    @cache
    def restored(release):
        database = Database(tmp_path_factory.mktemp("restored"), sqlite=True)
        manage(database.environment, "restore", files_of(release) / "backup.sqlite3")
        manage(database.environment, "migrate")
        return database

    return restored


@pytest.fixture
def use_database(tmp_path, release, settings, django_db_blocker):
    """Gives this process a copy of a database until the test ends, and the release's secret key."""
    settings.SECRET_KEY = release.files["secret-key"].decode().strip()
    with django_db_blocker.unblock(), ExitStack() as stack:
        yield lambda database: stack.enter_context(database.copy_to(tmp_path / "data").connected())


@pytest.fixture
def released_database(use_database, upgraded, release):
    use_database(upgraded(release))


@pytest.fixture(params=["database d10", "database d20"])
def game(request, release, use_database, upgraded, restored, files_of):
    """A campaign of the release, by one of the three ways in. `games.opened_from` chooses others than these."""
    way, system = request.param.split()
    use_database(restored(release) if way == "backup" else upgraded(release))
    game = Game(release, system)
    return game.imported(files_of(release) / f"{system}.json") if way == "file" else game
