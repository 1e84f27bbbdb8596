import pytest

from tests.released.games import Game


@pytest.fixture(params=["database d10", "database d20"])
def game(request, use_database, released_files):
    """A campaign of the release, by one of the three ways in. `games.opened_from` chooses others than these."""
    way, system = request.param.split()
    use_database(request.getfixturevalue("restored_release" if way == "backup" else "upgraded_release"))
    return Game(system).imported(released_files / f"{system}.json") if way == "file" else Game(system)
