import random
import secrets
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from time import sleep

import httpx
import pytest
from django.apps import apps
from django.db import connection

from campaign.models import Change
from tests.rolls.commands.box import run

pytestmark = pytest.mark.both_databases

KILLS = 12
LINES = ["thorveld -1", "thorveld,capitaine -1d4", "thorveld > capitaine", "capitaine > thorveld", "undo", "undo"]


def play_until_cut_off(tab, chance, playing, killed):
    """Gives the tokens that were acknowledged, those that were refused, and the request left with no answer."""
    answered = {204: [], 422: []}
    while not killed.is_set():
        line, token = chance.choice(LINES), secrets.token_hex(8)
        try:
            answered[tab.type(line, token).status_code].append(token)
        except httpx.TransportError:
            return answered, (line, token)
        playing.set()
    return answered, None


def assert_sheets_and_journal_agree(campaign, first_vitality):
    """The standing entries, replayed, lead to the rows as they are: by what they say, and by what they changed."""
    standing = campaign.entries.filter(undone_by=None).exclude(kind="undo").order_by("pk")
    vitality = dict(first_vitality)
    for entry in standing:
        parts = (entry.facts, *entry.facts.get("strikes", []))
        for blow in (blow for part in parts for blow in part.get("blows", [])):
            assert blow["before"] == vitality[blow["who"]["key"]]
            vitality[blow["who"]["key"]] = blow["after"]
    assert dict(campaign.characters.values_list("key", "vitality")) == vitality

    rows = defaultdict(dict)
    for change in Change.objects.filter(entry__in=standing).exclude(model="").order_by("pk"):
        row = rows[change.model, change.row]
        assert all(row.get(name, value) == value for name, value in (change.before or {}).items())
        row.update(change.after)
    for (model, pk), values in rows.items():
        assert apps.get_model(model).objects.values(*values).get(pk=pk) == values

    undoings = set(campaign.entries.exclude(undone_by=None).values_list("undone_by", flat=True))
    assert undoings == set(campaign.entries.filter(kind="undo").values_list("pk", flat=True))


def test_a_killed_server_loses_nothing_that_it_acknowledged(table, serve, open_tab):
    first_vitality = dict(table.characters.values_list("key", "vitality"))
    run(table, "fight thorveld,capitaine")
    table.entries.update(actor="someone else")  # So that no "undo" calls the fight off.
    server, chance = serve(), random.Random(7)
    tabs = [open_tab(server), open_tab(server)]
    acknowledged, refused, cut_off = set(), set(), []

    with ThreadPoolExecutor(len(tabs)) as threads:
        for _ in range(KILLS):
            playing, killed = [Event() for _ in tabs], Event()
            players = [
                threads.submit(play_until_cut_off, tab, random.Random(chance.random()), begun, killed)
                for tab, begun in zip(tabs, playing, strict=True)
            ]
            have_begun = all(begun.wait(30) for begun in playing)
            sleep(chance.uniform(0, 0.12))
            server.kill()
            killed.set()
            server.start()
            for answered, unanswered in (player.result() for player in players):
                acknowledged.update(answered[204])
                refused.update(answered[422])
                cut_off += [unanswered] if unanswered else []
            assert have_begun
            stored = set(table.entries.values_list("token", flat=True))
            assert acknowledged <= stored
            assert not refused & stored
            assert_sheets_and_journal_agree(table, first_vitality)

    # A browser sends again what got no answer, not knowing whether it arrived.
    assert len(cut_off) >= KILLS // 2
    for line, token in cut_off:
        status = tabs[0].type(line, token).status_code
        assert (status, table.entries.filter(token=token).count()) in {(204, 1), (422, 0)}
    assert_sheets_and_journal_agree(table, first_vitality)
    assert {"vitality", "attack", "undo"} <= set(table.entries.values_list("kind", flat=True))
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            assert cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
