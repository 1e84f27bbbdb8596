import pytest

from tests.rolls.play.script import Scene


@pytest.fixture(params=["empty_d10", "empty_d20"])
def scene(request, db):
    return Scene(request.getfixturevalue(request.param))
