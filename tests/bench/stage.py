"""The campaigns that are measured, and a client for them."""

import secrets
import time
from http.client import HTTPConnection
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client

from campaign import journal
from campaign.access.seats import COOKIE_PREFIX, fingerprint
from campaign.models import Entry
from campaign.models.keys import new_key
from campaign.seats.services import seats_of
from campaign.sheets.services import copy_character
from rolls.demo.casts import add_casts
from tests.rolls.commands.box import run
from tests.tables import named

CSRF = "b" * 32
PLAYERS = 5


class Table:
    """The D10 demo with a GM of its own and five players."""

    def __init__(self):
        user = User.objects.create(username=new_key())
        self.campaign = add_casts(user)["d10"]
        with journal.unrecorded():
            copy_character(named(self.campaign, "Bob"), "Zoé")
        client = Client()
        client.force_login(user)
        self.cookies = {"csrftoken": CSRF, settings.SESSION_COOKIE_NAME: client.session.session_key}
        self.seats = [seat for seat in seats_of(self.campaign) if seat.character]
        self.path = self.campaign.get_absolute_url()
        assert len(self.seats) == PLAYERS
        self.climb = {"mode": "action", "who": self.key("Bob"), "trait_0": "dexterity", "trait_1": "athletics"}

    def key(self, name):
        return named(self.campaign, name).key

    def grow(self, characters, entries):
        """The journal is real entries, repeated."""
        with journal.locked(self.campaign), journal.unrecorded():
            thug = named(self.campaign, "Sbire")
            for number in range(characters - self.campaign.characters.count()):
                copy_character(thug, f"Extra {number}")
        samples = [
            run(self.campaign, line) for line in ("bob dex+ath", "maelle magic", "all per+alert", "2d6", "bob -1")
        ]
        copied = ("campaign_id", "kind", "format", "actor", "audience", "facts", "told", "facts_index", "told_index")
        samples = [{name: getattr(entry, name) for name in copied} for entry in samples]
        for start in range(len(samples), entries, 5000):
            Entry.objects.bulk_create(
                Entry(**samples[n % len(samples)]) for n in range(start, min(start + 5000, entries))
            )
        return self


def seat_cookies(seat):
    return {COOKIE_PREFIX + seat.key: fingerprint(seat.secret)}


def headers(cookies):
    return {
        "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
        "X-CSRFToken": CSRF,
        "Content-Type": "application/x-www-form-urlencoded",
    }


def body(fields):
    return urlencode(fields | {"token": secrets.token_hex(8)})


class Stopwatch:
    """Times requests on one kept-alive connection."""

    def __init__(self, port):
        self.connection = HTTPConnection("127.0.0.1", port, timeout=30)

    def time(self, table, path, fields=None):
        sent = ("GET", path, None) if fields is None else ("POST", path, body(fields))
        start = time.perf_counter()
        self.connection.request(*sent, headers(table.cookies))
        response = self.connection.getresponse()
        text = response.read()
        assert response.status in (200, 204), (path, response.status, text[:300])
        return (time.perf_counter() - start) * 1000
