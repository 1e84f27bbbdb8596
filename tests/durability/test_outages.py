"""A full disk, a lock that is never released, and a database that is gone."""

import resource
import sqlite3
from contextlib import contextmanager
from html import unescape
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from django.db import OperationalError, connection, transaction
from django.test import Client
from django.utils import translation

from campaign import journal
from campaign.web import outages
from tests.durability.stage import APPLICATION_NAME, Editor
from tests.tables import named

pytestmark = pytest.mark.both_databases

# PostgreSQL's own error for a full disk, raised at an action's last insertion.
NO_ROOM = """
CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
CREATE TRIGGER no_room BEFORE INSERT ON campaign_change EXECUTE FUNCTION no_room()"""


@contextmanager
def full_disk(server, campaign):
    if connection.vendor == "sqlite":
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        log = Path(f"{connection.settings_dict['NAME']}-wal")
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        # Room for the first pages of a transaction, and not for the last.
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (log.stat().st_size + 10_000, limits[1]))
        yield outages.UNWRITABLE
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        return
    with connection.cursor() as cursor:
        cursor.execute(NO_ROOM)
        try:
            yield outages.FULL
        finally:
            cursor.execute("DROP FUNCTION no_room CASCADE")


@contextmanager
def lock_held(server, campaign):
    with journal.locked(campaign):
        yield outages.BUSY


@contextmanager
def database_gone(server, campaign):
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        file = Path(name)
        moved = file.rename(file.with_suffix(".away"))
        file.mkdir()  # Or SQLite would make a new, empty file.
        try:
            yield outages.DOWN
        finally:
            file.rmdir()
            moved.rename(file)
        return
    with connection._nodb_cursor() as cursor:
        cursor.execute(f'ALTER DATABASE "{name}" ALLOW_CONNECTIONS false')
        try:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s AND application_name = %s",
                [name, APPLICATION_NAME],
            )
            yield outages.DOWN
        finally:
            cursor.execute(f'ALTER DATABASE "{name}" ALLOW_CONNECTIONS true')


def once_it_is_back(act):
    """The pool waits a little before it connects again."""
    return next(answer for answer in (act() for _ in range(40)) if answer.status_code != 503)


@pytest.mark.parametrize("outage", [full_disk, lock_held, database_gone])
def test_an_outage_is_named_leaves_nothing_half_done_and_play_resumes(table, serve, open_tab, outage):
    server = serve(patience=0.4)
    tab, hero = open_tab(server), named(table, "Thorveld")
    once_it_is_back(lambda: tab.http.get("/healthz"))
    editor = Editor(tab, hero)
    with tab.http.stream("GET", tab.url("screen_stream")) as stream:
        events = stream.iter_lines()
        assert "Thorveld" in next(events)

        with outage(server, table) as cause:
            in_place = tab.type("thorveld,capitaine -5 # falling-mast", "retried")
            tab.http.headers["Accept-Language"] = "fr"
            page = editor.send(description="Soaked")
            health = tab.http.get("/healthz")

        assert (in_place.status_code, page.status_code) == (503, 503)
        assert unescape(in_place.text).strip() == f'<p class="alert" role="alert" data-refusal>{cause}</p>'
        assert '<html lang="fr">' in page.text
        with translation.override("fr"):
            assert translation.gettext(cause) in unescape(page.text)
        if outage is database_gone:
            assert (health.status_code, health.text) == (503, "database unavailable\n")
        assert not table.entries.exists()
        assert (named(table, "Thorveld").vitality, named(table, "Capitaine").vitality) == (999, 999)
        assert named(table, "Thorveld").description == hero.description

        assert once_it_is_back(lambda: tab.type("thorveld,capitaine -5 # falling-mast", "retried")).status_code == 204
        assert any("falling-mast" in next(events) for _ in range(8))
    assert editor.send(description="Soaked").status_code == 302
    hero.refresh_from_db()
    assert (hero.vitality, hero.description) == (994, "Soaked")
    assert tab.http.get("/healthz").text == "ok\n"


def test_sqlite_out_of_room_is_a_full_disk():
    database = sqlite3.connect(":memory:")
    database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.OperationalError) as driver:
        database.execute("CREATE TABLE more (room)")
    database.close()
    error = OperationalError()
    error.__cause__ = driver.value
    assert outages.cause_of(error) == outages.FULL


@pytest.mark.django_db
def test_the_health_check_notices_a_full_disk_under_sqlite(client):
    with patch("shutil.disk_usage", return_value=SimpleNamespace(free=0)):
        answer = client.get("/healthz")
    expected = (503, "disk full\n") if connection.vendor == "sqlite" else (200, "ok\n")
    assert (answer.status_code, answer.text) == expected


@pytest.mark.django_db
def test_a_bug_is_not_passed_off_as_an_outage(d20, gm):
    def faulty(campaign):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM no_such_table")

    client = Client(raise_request_exception=False)
    client.force_login(gm)
    with patch("rolls.screen.views.Moment", faulty):
        answer = client.get(d20.get_absolute_url())
    assert answer.status_code == 500
    assert "Something went wrong" in answer.text
