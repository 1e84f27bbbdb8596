"""Undoing an early wound, with 8,000 wounds of the same character after it."""

from contextlib import closing
from http.client import HTTPConnection

from django.urls import reverse

from campaign.models import Change, Entry
from tests.bench.bystander import Bystander
from tests.bench.stage import Table, body, headers
from tests.rolls.commands.box import run

LATER = 8000


def an_early_wound(server):
    table = Table()
    wound = run(table.campaign, "bob -1")
    (entry,) = Entry.objects.filter(pk=wound.pk).values("campaign_id", "kind", "actor", "facts", "uses", "undoable")
    (change,) = wound.changes.values("ref", "model", "row", "before", "after")
    later = Entry.objects.bulk_create(Entry(**entry) for _ in range(LATER))
    Change.objects.bulk_create(Change(entry=each, **change) for each in later)

    def refused(undone):
        with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
            address = reverse("undo", args=[table.campaign.key, undone.key])
            connection.request("POST", address, body({}), headers(table.cookies))
            answer = connection.getresponse()
            assert (answer.status, b"by hand" in answer.read()) == (422, True)

    # The first is out of reach. The second is nearly the oldest within it, and too many entries depend on it.
    yield Bystander(server).during("Undo of an early wound", lambda: list(map(refused, [wound, later[-4900]] * 5)))
