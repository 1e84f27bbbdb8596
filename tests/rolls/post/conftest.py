import pytest

from rolls.house_rules.services import change_settings
from tests.tables import by_gm


@pytest.fixture
def forum(d10):
    change_settings(by_gm(d10), {"pace": "post"})
    return d10
