"""Each release's data, opened by today's code."""

from contextlib import ExitStack
from functools import partial

import pytest

from tests import postgres
from tests.once import made_once
from tests.released.archive import RELEASES
from tests.released.databases import Database, manage
from tests.released.games import Game


@pytest.fixture(params=RELEASES, ids=lambda release: release.commit)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def files_of():
    """Gives a folder of all that is in a release's archive. Read it only."""
    return lambda release: made_once(release.commit, release.unpack)


@pytest.fixture(scope="session")
def upgraded(files_of, django_db_blocker):
    """Gives a release's database after `migrate`, on the suite's kind of database. Reach it by `use_database`."""
    sqlite = not postgres.suite_url()

    def upgrade(release, folder):
        database = Database(folder, sqlite=sqlite)
        with django_db_blocker.unblock():
            database.load(files_of(release) / "paravent.sqlite3")
        manage(database.environment, "migrate")

    return lambda release: Database(made_once(f"upgraded-{release.commit}", partial(upgrade, release)), sqlite=sqlite)


@pytest.fixture(scope="session")
def restored(files_of):
    """Gives a new data folder, after `restore` of a release's backup and the migration that a start would make."""

    def restore(release, folder):
        database = Database(folder, sqlite=True)
        manage(database.environment, "restore", files_of(release) / "backup.sqlite3")
        manage(database.environment, "migrate")

    return lambda release: Database(made_once(f"restored-{release.commit}", partial(restore, release)), sqlite=True)


@pytest.fixture
def use_database(tmp_path, release, settings, django_db_blocker):
    """Gives this process a database as it was made until the test ends, and the release's secret key."""
    settings.SECRET_KEY = release.files["secret-key"].decode().strip()
    with django_db_blocker.unblock(), ExitStack() as stack:
        yield lambda database: stack.enter_context(
            database.rolled_back() if database.url else database.copy_to(tmp_path / "data").connected()
        )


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
