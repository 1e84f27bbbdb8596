import pytest

from tests.released.games import Game


@pytest.fixture(params=["d10", "d20"])
def system(request):
    return request.param


@pytest.fixture
def game(released_database, system):
    """A campaign of the release's database."""
    return Game(system)


@pytest.fixture(params=[pytest.param("database", marks=pytest.mark.both_databases), "backup", "file"])
def any_game(request, system, use_database, released_files):
    """The same campaign, by each of the three ways in."""
    use_database(request.getfixturevalue("restored_release" if request.param == "backup" else "upgraded_release"))
    game = Game(system)
    return game.imported(released_files / f"{system}.json") if request.param == "file" else game
