import pytest

from tests.durability.stage import Server, Tab
from tests.seated import amend
from tests.tables import named


@pytest.fixture
def table(transactional_db, d20):
    """Two characters who can take any number of blows."""
    for name in ("Thorveld", "Capitaine"):
        amend(named(d20, name), vitality=999, max_vitality=999)
    return d20


@pytest.fixture
def serve(table):
    started = []

    def start(**options):
        started.append(Server(**options))
        return started[-1]

    yield start
    for server in started:
        server.kill()
        server.listener.close()


@pytest.fixture
def open_tab(table, gm):
    opened = []

    def open_on(server):
        opened.append(Tab(server, table, gm))
        return opened[-1]

    yield open_on
    for tab in opened:
        tab.http.close()
