"""A campaign of a release, and those at its table. What knows today's modules and routes is gathered here."""

import csv
import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from campaign.journal.readers import GM, Reader
from campaign.journal.undo import Blocked, undo
from campaign.models import Campaign, Condition
from campaign.seats.services import seats_of
from rolls.house_rules.services import settings_of
from rolls.models import Request
from rolls.play.table import Table
from rolls.requests.player_dice import HandedRoll
from rolls.rules.events import Rolled
from tests.released.adventure_rows import adventure_rows
from tests.tables import by_gm, named, render_entry
from tests.visitor import Visitor, parse

# `hit` holds the faces of an attack that the hero lands.
ROLES = {
    "d10": {"hero": "Bob", "mage": "Maëlle", "foe": "Sbire", "boss": "Vesper", "hit": "7 7 7 2 2 2"},
    "d20": {"hero": "Thorveld", "mage": "Dalyrus", "foe": "Pirate", "boss": "Capitaine", "hit": "3"},
}
RECORDED_CONDITIONS = ("dazed", "blessed", "cursed")
TV = "Shared screen"


def opened_from(*ways):
    """Each way is "database", "backup" or "file", then a system.

    Backups are SQLite's alone. On PostgreSQL, test_rows shows that a file gives the same campaign as the database.
    """
    cases = [pytest.param(way, marks=pytest.mark.both_databases if "database" in way else ()) for way in ways]
    return pytest.mark.parametrize("game", cases, indirect=True)


def of_release(release):
    return pytest.mark.parametrize("release", [release], ids=[release.commit], indirect=True)


def command(*arguments):
    """Gives what it prints."""
    printed = StringIO()
    call_command(*map(str, arguments), stdout=printed)
    return printed.getvalue().strip()


def campaign_at(screen):
    return Campaign.objects.get(key=screen.split("/")[2])


def table_of(visitor):
    """Who is on the page and how they are, the order of the fight, and whose beat it is, by the promised markup."""
    page = visitor.open()
    points = {
        card.attributes["data-character"]: card.attributes.get("data-vitality") for card in page.css("[data-character]")
    }

    def fighters(beat):
        return [fighter.attributes["data-fighter"] for fighter in page.css(f"{beat} [data-fighter]")]

    return {
        "vitality": {name: left and int(left) for name, left in points.items()},
        "order": fighters("[data-beat]"),
        "acting": fighters("[data-beat][aria-current=step]"),
    }


def assert_same_table(visitor, then):
    now = table_of(visitor)
    assert now == {name: then[name] for name in now}


def sheets_of(visitor, campaign):
    """The cast's CSV, as rows."""
    text = visitor.fetch(reverse("export_cast", args=[campaign.key])).content.decode("utf-8-sig")
    return list(csv.DictReader(StringIO(text), delimiter=re.search("[,;\t]", text)[0]))


def sides_of(entry):
    """Each roll of an entry, by the name of who made it."""
    return {side.who and side.who.name: side for side in entry.for_gm.find(Rolled)}


def faces_of(side):
    return " ".join(str(die.face) for die in side.dice)


class Game:
    """`seen` is what the release's pages showed. The GM and the players come with the cookies that it gave them."""

    def __init__(self, release, system, screen=None):
        self.release, self.system, self.seen, self.is_imported = release, system, release.seen[system], bool(screen)
        self.hero, self.mage, self.foe, self.boss, self.hit = ROLES[system].values()
        self.gm = Visitor(screen or self.seen["screen"], release.seen["login"])

    @property
    def campaign(self):
        return campaign_at(self.gm.home)

    def imported(self, file):
        return Game(self.release, self.system, command("import_campaign", file, "--owner", "gm"))

    def url(self, route, *keys):
        return reverse(route, args=[self.campaign.key, *keys])

    def phone(self, name):
        """An imported campaign has no seats until its players are invited again."""
        if not self.is_imported:
            return Visitor(**self.seen["seats"][name])
        seat = next(seat for seat in seats_of(self.campaign) if seat.character and seat.character.name == name)
        return self.gm.seat(seat.invite_path)

    def seat_url(self, name, route, *keys):
        return reverse(route, args=[self.phone(name).home.split("/")[2], *keys])

    def _reader(self, name):
        return GM if name == "gm" else Reader(character="" if name == TV else self.seen["keys"][name])

    def entries(self, name="gm"):
        """Those that the GM, or a seat, may read. The newest comes first."""
        return list(self._reader(name).entries(self.campaign))

    def drawn(self, name="gm"):
        """Each of them with its `[data-entry]`."""
        campaign, reader = self.campaign, self._reader(name)
        return [
            (entry, parse(render_entry(entry, campaign, reader)).css_first("[data-entry]"))
            for entry in self.entries(name)
        ]

    def found(self, name, **filters):
        """The keys of the entries that the journal's page lists, however many pages they take."""
        visitor = self.gm if name == "gm" else self.phone(name)
        address, keys = self.url("journal") if name == "gm" else self.seat_url(name, "seat_journal"), []
        answer = visitor.fetch(address, **filters)
        while True:
            keys += [each.attributes["data-entry"] for each in parse(answer.text).css("[data-entry]")]
            if not answer.context["older"]:
                return keys
            answer = visitor.client.get(answer.context["older"], headers={"HX-Request": "true"})

    def newest(self):
        return self.campaign.entries.latest("pk")

    def entry_with(self, words):
        return next(entry for entry in self.entries() if words in str(entry.facts))

    def undo(self, entry):
        undo(by_gm(self.campaign), entry.key)

    def undo_with_what_is_offered(self, entry):
        with pytest.raises(Blocked) as blocked:
            self.undo(entry)
        undo(by_gm(self.campaign), entry.key, frozenset(each.key for each in blocked.value.blockers))

    def waiting(self):
        """The open requests, by their reason."""
        requests = Request.objects.filter(campaign=self.campaign)
        return {each.planned.reason: each for each in requests if each.is_open}

    def answer(self, route, reason, /, **said):
        self.gm.do(self.url(route, self.waiting()[reason].key), **said)

    def roll_own_dice(self, name, reason, faces):
        request = self.waiting()[reason]
        part = HandedRoll(Table(self.campaign), request).awaited[named(self.campaign, name).key].part
        self.phone(name).do(self.seat_url(name, "seat_roll", request.key), part=part, typed=faces)

    def vitality(self, name):
        return named(self.campaign, name).vitality

    def conditions(self):
        rows = Condition.objects.filter(character__campaign=self.campaign, character__archived=False)
        return sorted([who, name.lower()] for who, name in rows.values_list("character__name", "name"))

    def assert_state_is(self, then):
        """`then` is all that an undo must put back, as the release showed it. The CSV may have gained columns."""
        campaign, columns = self.campaign, then["sheets"][0]
        assert_same_table(self.gm, then["table"])
        assert [each for each in self.conditions() if each[1] in RECORDED_CONDITIONS] == then["table"]["conditions"]
        assert [{name: row.get(name) for name in columns} for row in sheets_of(self.gm, campaign)] == then["sheets"]
        rules = settings_of((table := Table(campaign)).rules, table.catalog)
        # The release's form sent “on” for a ticked box, and nothing for another.
        for name, sent in then["rules"].items():
            assert rules[name] == (bool(sent) if isinstance(rules[name], bool) else sent[0]), name
        if "adventure" in then:
            assert adventure_rows(campaign) == then["adventure"]
