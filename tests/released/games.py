"""A campaign of the release, and those at its table."""

from io import StringIO

import pytest
from django.core.management import call_command

from tests.released.archive import SEEN
from tests.released.pages import Visitor

# `hit` holds the faces of an attack that the hero lands.
ROLES = {
    "d10": {"hero": "Bob", "mage": "Maëlle", "foe": "Sbire", "boss": "Vesper", "hit": "7 7 7 2 2 2"},
    "d20": {"hero": "Thorveld", "mage": "Dalyrus", "foe": "Pirate", "boss": "Capitaine", "hit": "3"},
}


def opened_from(*ways):
    """Each way is "database", "backup" or "file", then a system. A database is also tried on PostgreSQL."""
    marks = {"database": pytest.mark.both_databases}
    cases = [pytest.param(way, marks=marks.get(way.split()[0], ())) for way in ways]
    return pytest.mark.parametrize("game", cases, indirect=True)


def command(*arguments):
    """What it prints."""
    printed = StringIO()
    call_command(*map(str, arguments), stdout=printed)
    return printed.getvalue().strip()


class Game:
    """`seen` is what the release's pages showed. The GM and the players come with the cookies that it gave them."""

    def __init__(self, system, screen=None):
        self.system, self.seen, self.is_imported = system, SEEN[system], bool(screen)
        self.hero, self.mage, self.foe, self.boss, self.hit = ROLES[system].values()
        self.gm = Visitor(screen or self.seen["screen"], SEEN["login"])
        self._readers = {"gm": self.gm}

    def reader(self, name, language="en"):
        """The GM, or a seat by its name. An imported campaign has no seats until its players are invited again."""
        if name not in self._readers:
            seat = self.seen["seats"][name]
            self._readers[name] = self.gm.seat(self.gm.invitations()[name]) if self.is_imported else Visitor(**seat)
        return Visitor(self._readers[name].home, self._readers[name].cookies, language)

    def imported(self, file):
        return Game(self.system, command("import_campaign", file, "--owner", "gm"))

    def vitality(self, name):
        return self.gm.table()["vitality"][name]


def assert_same_state(now, then):
    """The cast's CSV may have gained columns since the release."""
    columns = then["sheets"][0]
    assert now | {"sheets": [{name: row.get(name) for name in columns} for row in now["sheets"]]} == then
