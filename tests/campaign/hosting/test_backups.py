"""Backups, on SQLite files of their own whatever database the suite uses."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest
from django.core.management import CommandError
from django.urls import reverse

from campaign.hosting.backups import automatic, restore, snapshots, sqlite_files
from campaign.hosting.backups.snapshots import Sort
from campaign.pictures.encoding import encode
from tests import real_server
from tests.pictures import png
from tests.real_server import MANAGE, OWNER, OWNER_PASSWORD, RealServer, template

FROM_THE_FUTURE = "INSERT INTO django_migrations (app, name, applied) VALUES ('rolls', '9999_later', '2100-01-01')"
ONE_MIGRATION_BEHIND = ("DELETE FROM django_migrations WHERE app = 'sessions'", "DROP TABLE django_session")


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def refusal(server, *arguments):
    result = subprocess.run(
        [*MANAGE, *arguments], env=server.environment, capture_output=True, text=True, check=False, timeout=60
    )
    assert result.returncode == 1
    [line] = (result.stdout + result.stderr).splitlines()
    return line


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """A database with the demo campaigns, and the path of the D10 screen."""
    server = template(demos=True, sqlite=True).copy_to(tmp_path_factory.mktemp("demo"))
    assert not (server.data_dir / "backups").exists(), "A new database needs no backup."
    sql(server.data_dir / "paravent.sqlite3", "PRAGMA journal_mode=DELETE")
    return server.data_dir / "paravent.sqlite3", server.add_demos()["d10"]["screen"]


@pytest.fixture
def database(demo, tmp_path, settings, monkeypatch):
    monkeypatch.setattr(automatic, "live_file", lambda: settings.DATA_DIR / demo[0].name)
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    return Path(shutil.copy(demo[0], settings.DATA_DIR))


@pytest.fixture
def server(database):
    server = RealServer(database.parent, sqlite=True)
    yield server
    server.stop()


@contextmanager
def logged_in(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        client.get("/accounts/login/")
        login = {"username": OWNER, "password": OWNER_PASSWORD}
        client.post("/accounts/login/", data=login, headers={"X-CSRFToken": client.cookies["csrftoken"]})
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        yield client


def play(server, screen, statuses, started, stop):
    with logged_in(server) as client:
        client.headers["HX-Request"] = "true"
        for number, line in enumerate(["bob dex+ath", "bob -1", "bob dex+ath", "bob +1"] * 1000):
            statuses.append(client.post(f"{screen}command/", data={"command": line, "token": f"n{number}"}).status_code)
            if number == 4:
                started.set()
            if stop.is_set():
                return


def test_a_backup_taken_during_play_restores_whole_into_an_empty_folder(demo, database, server, tmp_path):
    count = "SELECT count(*) FROM campaign_entry"
    sql(database, *ONE_MIGRATION_BEHIND)
    server.start()
    assert len(snapshots.listed(Sort.START)) == 1
    [before_migration] = snapshots.listed(Sort.MIGRATION)
    assert not sql(before_migration, "SELECT 1 FROM sqlite_master WHERE name = 'django_session'")

    statuses, started, stop = [], threading.Event(), threading.Event()
    player = threading.Thread(target=play, args=[server, demo[1], statuses, started, stop])
    player.start()
    try:
        assert started.wait(60)
        before = sql(database, count)
        backup = Path(server.manage("backup", str(tmp_path)).strip())
    finally:
        stop.set()
        player.join()
    assert max(statuses) < 300
    assert list(tmp_path.glob("*sqlite3*")) == [backup]
    assert os.name == "nt" or backup.stat().st_mode & 0o777 == 0o600

    RealServer(tmp_path / "empty", sqlite=True).manage("restore", str(backup))
    restored = tmp_path / "empty" / "paravent.sqlite3"
    assert before < sql(restored, count) <= sql(database, count)
    assert sql(restored, "PRAGMA foreign_key_check") == []
    [(on_sheet, in_journal)] = sql(
        restored,
        "SELECT vitality, json_extract(after, '$.vitality') FROM campaign_change JOIN campaign_character AS sheet"
        " ON sheet.id = row AND model LIKE '%character' ORDER BY campaign_change.id DESC LIMIT 1",
    )
    assert on_sheet == in_journal

    # A killed server leaves its log, which must be saved with the old database and kept out of the restored one.
    with pytest.raises(CommandError, match="is running"):
        restore.restore(demo[0], database)
    with closing(sqlite3.connect(database, isolation_level=None)) as writer:
        writer.execute("UPDATE campaign_campaign SET name = 'Only in the log'")
        server.process.kill()
        server.process.communicate()
        crashed = shutil.copytree(database.parent, tmp_path / "crashed", ignore=shutil.ignore_patterns("static"))
    for target in (database, crashed / database.name):
        former = restore.restore(demo[0], target)
        assert sql(former, "SELECT DISTINCT name FROM campaign_campaign") == [("Only in the log",)]
        assert sql(target, "SELECT name FROM campaign_campaign") == sql(demo[0], "SELECT name FROM campaign_campaign")


def test_restore_waits_for_the_last_of_two_servers(demo, database, server):
    server.start("--workers", "2")
    second = RealServer(database.parent, sqlite=True)
    second.start()
    second.stop()
    assert "is running" in refusal(server, "restore", str(demo[0]))
    assert snapshots.listed(Sort.RESTORE) == []


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "There is no file"),
        (lambda path: path.write_bytes(b""), "not an SQLite database"),
        (lambda path: path.write_text("name;vitality\n" * 50), "not an SQLite database"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-20480] + b"\xff" * 20480), "is damaged"),
        (lambda path: sql(path, "DROP TABLE django_migrations"), "not a Paravent database"),
        (lambda path: sql(path, FROM_THE_FUTURE), "newer version"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_touched(database, tmp_path, spoil, cause):
    content = database.read_bytes()
    backup = snapshots.save_as(database, tmp_path / "backup")
    spoil(backup)
    with pytest.raises(CommandError, match=cause):
        restore.restore(backup, database)
    assert database.read_bytes() == content
    assert list(database.parent.iterdir()) == [database]


def test_a_backup_brings_pictures_back(database, server, tmp_path):
    script = (
        "from campaign.models import Campaign; from campaign.pictures.store import add_picture;"
        f"add_picture(Campaign.objects.first(), {png()!r})"
    )
    server.manage("shell", "-c", script)
    backup = snapshots.save_as(database, tmp_path / "backup")
    sql(database, "DELETE FROM campaign_picturefile")
    restore.restore(backup, database)
    assert (encode(png()).content,) in sql(database, "SELECT content FROM campaign_picturefile")


ACCESS = """
from django.contrib.auth.models import User
from campaign.accounts.services import *
from campaign.models import *
from campaign.seats.services import renew
from rolls.models import *
from rolls.outbox.services import stop
campaign, owner = Campaign.objects.first(), User.objects.get(is_superuser=True)
"""
GRANT = """
for name in ("removed", "deleted", "kept"):
    member = Member.objects.create(campaign=campaign, user=User.objects.create(username=name), role="co-gm")
    Contact.objects.create(campaign=campaign, member=member, address="gm@club.example")
    member.user.user_permissions.add(newcomers_permission())
    issue_invitation(owner, campaign)
    Session.objects.create(session_key=name, expire_date=timezone.now())
Newcomer.objects.create(campaign=campaign, link=OpenLink.objects.create(campaign=campaign))
Posted.objects.create(webhook=Webhook.objects.create(campaign=campaign, address="old"))
"""
REVOKE = """
User.objects.filter(pk=owner.pk).update(password="new")
User.objects.get(username="removed").user_permissions.clear()
remove_co_gm(campaign, "removed")
withdraw_invitation(campaign, Invitation.objects.first().key)
stop(Contact.objects.last())
for seat in campaign.seats.all():
    renew(seat)
for rows in (OpenLink.objects, Webhook.objects, Session.objects.filter(pk="removed")):
    rows.all().delete()
"""


def access_in(path):
    tables = (
        "auth_user auth_user_user_permissions django_session campaign_seat campaign_invitation campaign_member"
        " rolls_openlink rolls_newcomer rolls_webhook rolls_posted"
    )
    found = {table: sql(path, f"SELECT * FROM {table} ORDER BY 1") for table in tables.split()}
    return found | {"contacts": sql(path, "SELECT id, address FROM rolls_contact")}


def test_what_was_revoked_stays_revoked_whichever_backups_are_tried(demo, database, server, tmp_path):
    server.manage("shell", "-c", ACCESS + GRANT)
    backup = snapshots.save_as(database, tmp_path / "backup")
    server.manage("shell", "-c", ACCESS + REVOKE)
    revoked = access_in(database)
    assert all(rows != revoked[table] for table, rows in access_in(backup).items())
    restore.restore(backup, database)
    assert access_in(database) == revoked
    restore.restore(demo[0], database)
    assert access_in(database)["campaign_seat"] == revoked["campaign_seat"]
    restore.restore(backup, database)
    assert access_in(database) | {"django_session": revoked["django_session"]} == revoked
    assert sql(database, "PRAGMA foreign_key_check") == []

    saved_by_the_admin_site = "UPDATE auth_user SET date_joined = substr(date_joined, 1, 19)"
    sql(database, saved_by_the_admin_site, "DELETE FROM auth_user WHERE username = 'deleted'")
    restore.restore(backup, database)
    assert sql(database, "SELECT username FROM auth_user WHERE NOT is_active") == [("deleted",)]


HAND_OVER = """
heir = User.objects.create(username="heir", is_superuser=True)
Member.objects.create(campaign=campaign, user=heir, read_through=10**6)
Member.objects.create(campaign=campaign, user=User.objects.create(username="guest"), role="co-gm")
campaign.members.filter(user=owner).delete()
User.objects.filter(pk=owner.pk).update(is_active=False)
"""


def test_what_was_handed_over_since_is_not_left_to_nobody(demo, database, server):
    server.manage("shell", "-c", ACCESS + HAND_OVER)
    restore.restore(demo[0], database)
    gms = "SELECT username, role, read_through FROM campaign_member JOIN auth_user ON auth_user.id = user_id"
    assert sql(database, f"{gms} WHERE is_active") == [("heir", "owner", 0)]
    assert sql(database, "SELECT username FROM auth_user WHERE is_active") == [("heir",)]
    assert sql(database, "PRAGMA foreign_key_check") == []


def test_a_deleted_campaign_comes_back_with_its_last_links(demo, database):
    sql(database, "UPDATE campaign_seat SET secret = 'new' || id")
    last = access_in(snapshots.save(database, Sort.DELETION))
    sql(database, *(f"DELETE FROM campaign_{table}" for table in ("seat", "member", "campaign")))
    restore.restore(demo[0], database)
    assert access_in(database) == last


@pytest.mark.parametrize(
    "difference", ["campaign_campaign SET revision = revision + 1", "django_migrations SET applied = '2001-01-01'"]
)
def test_a_stale_or_unrelated_database_passes_nothing_on(database, tmp_path, difference):
    backup = snapshots.save_as(database, tmp_path / "backup")
    sql(backup, "UPDATE auth_user SET password = 'new'", f"UPDATE {difference}")
    restore.restore(backup, database)
    assert access_in(database) == access_in(backup)


def test_a_damaged_database_is_kept_as_it_was_and_pushes_no_backup_out(database):
    backup = snapshots.save(database, Sort.START)
    database.write_bytes(b"damaged" * 1000)
    with pytest.raises(CommandError, match="Cannot back up"):
        automatic.back_up(Sort.START)
    assert list(snapshots.folder().iterdir()) == [backup]
    former = restore.restore(backup, database)
    assert (former / database.name).read_bytes() == b"damaged" * 1000
    assert sql(database, "SELECT username FROM auth_user") == [(OWNER,)]


def test_restarts_push_out_only_other_restarts(database, server):
    others = [snapshots.save(database, sort) for sort in (Sort.MANUAL, Sort.DAILY, Sort.MIGRATION, Sort.DELETION)]
    starts = [automatic.back_up(Sort.START) for _ in range(12)]
    assert [Path(line.rsplit("  ")[0]) for line in server.manage("restore").splitlines()] == others + starts[2:]


def test_a_backup_sweeps_abandoned_drafts_and_spares_a_renamed_backup(database):
    renamed = snapshots.save(database, Sort.START).rename(snapshots.folder() / "2020-finale-start.sqlite3")
    abandoned, in_progress = snapshots.folder() / ".unfinished-a", snapshots.folder() / ".unfinished-b"
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    in_progress.touch()
    made = automatic.back_up(Sort.START)
    assert set(snapshots.folder().iterdir()) == {renamed, in_progress, made}


def test_a_backup_does_not_take_the_last_room_on_the_disk(database, monkeypatch):
    crowded = shutil.disk_usage(database)._replace(free=database.stat().st_size + 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: crowded)
    with pytest.raises(CommandError, match="too full"):
        automatic.back_up(Sort.DAILY)
    assert snapshots.listed() == []


def test_a_write_does_not_wait_for_a_backup_nor_show_in_it(database, monkeypatch):
    sql(database, "PRAGMA journal_mode=WAL")
    monkeypatch.setattr(sqlite_files, "PAGES_AT_ONCE", 20)
    with closing(sqlite3.connect(database, isolation_level=None, timeout=0)) as writer:
        # Each step of the copy ends with a flush.
        monkeypatch.setattr(os, "fsync", lambda file: writer.execute("UPDATE campaign_campaign SET name = name || '!'"))
        backup = automatic.back_up(Sort.DAILY)
    changed = "SELECT count(*) FROM campaign_campaign WHERE name LIKE '%!'"
    assert (sql(database, changed), sql(backup, changed)) == ([(2,)], [(0,)])
    assert sql(database, "SELECT name FROM campaign_campaign")[0][0].count("!") > 5


def appears(sort):
    deadline = time.monotonic() + 30
    while not snapshots.listed(sort) and time.monotonic() < deadline:
        time.sleep(0.05)
    return snapshots.listed(sort)


def test_two_workers_back_up_each_day_each_evening_and_before_a_deletion(demo, database, server, monkeypatch):
    hurried = "from campaign.hosting import cli; from campaign.hosting.backups import automatic as a; import sys;"
    monkeypatch.setattr(real_server, "MANAGE", [sys.executable, "-c", f"{hurried} a.CHECK_SECONDS = 0.1; cli.main()"])
    server.start("--workers", "2")
    [start] = snapshots.listed()
    start.rename(start.with_name("2020" + start.name[4:]))
    assert appears(Sort.DAILY)
    with logged_in(server) as client:
        key = demo[1].split("/")[2]
        closed = client.post(reverse("close_evening", args=[key]), data={"recap": "A last word", "days": 0})
        assert closed.status_code == 302
        [evening] = appears(Sort.EVENING)
        assert sql(evening, "SELECT count(*) FROM campaign_entry WHERE facts LIKE '%A last word%'") == [(1,)]

        [(name,)] = sql(database, f"SELECT name FROM campaign_campaign WHERE key = '{key}'")
        assert client.post(f"{demo[1]}delete/", data={"name": name}).status_code == 302
        [before] = snapshots.listed(Sort.DELETION)
        assert [sql(each, "SELECT count(*) FROM campaign_campaign") for each in (before, database)] == [[(2,)], [(1,)]]
        assert "Backed up just now" in client.get("/").text
        assert client.get(reverse("newest_backup")).content == before.read_bytes()
    assert len(snapshots.listed(Sort.DAILY)) == 1


def test_a_failed_backup_stops_a_migration(database, server):
    sql(database, *ONE_MIGRATION_BEHIND)
    snapshots.folder().touch()
    assert "Nothing was migrated" in refusal(server, "migrate")
    assert not sql(database, "SELECT 1 FROM sqlite_master WHERE name = 'django_session'")


@pytest.mark.parametrize("command", ["serve --no-browser --port 0", "migrate", f"demo --owner {OWNER}"])
def test_a_newer_database_is_refused_untouched(database, server, command):
    sql(database, FROM_THE_FUTURE)
    content = database.read_bytes()
    assert "newer version" in refusal(server, *command.split())
    assert database.read_bytes() == content


@pytest.mark.parametrize(
    ("command", "advice"),
    [("backup", "pg_dump"), ("restore", "pg_dump"), ("serve --no-browser --port 0", "connection failed")],
)
def test_a_postgresql_that_is_down_gets_one_line(server, command, advice):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server.environment["DATABASE_URL"] = f"postgres://gm:hunter2@127.0.0.1:{deaf.getsockname()[1]}/paravent"
        line = refusal(server, *command.split())
    assert advice in line
    assert "hunter2" not in line


def test_a_database_on_a_full_disk_is_backed_up_to_another(database, server, tmp_path):
    if not shutil.which("unshare") or subprocess.call(["unshare", "-rm", "true"]):
        pytest.skip("This test needs to mount a small disk of its own.")
    # Copied as a crash would leave it, with the last commit still in the log.
    with closing(sqlite3.connect(database, isolation_level=None)) as live:
        live.executescript("PRAGMA journal_mode=WAL; UPDATE campaign_campaign SET name = 'Last word'")
        shutil.copytree(database.parent, tmp_path / "crashed", ignore=shutil.ignore_patterns("*-shm"))
    (tmp_path / "crashed" / "secret-key").write_text("k" * 64)
    script = 'mount -t tmpfs -o size=8m none data && cp crashed/* data && { cat /dev/zero >data/fill; exec "$@"; }'
    command = ["unshare", "-rm", "sh", "-c", script, "sh", *MANAGE, "backup", "saved.sqlite3"]
    result = subprocess.run(command, cwd=tmp_path, env=server.environment, capture_output=True, text=True, check=False)
    if result.stderr.startswith("mount:"):
        pytest.skip(result.stderr)
    assert result.returncode == 0, result.stderr
    assert sql(tmp_path / "saved.sqlite3", "SELECT DISTINCT name FROM campaign_campaign") == [("Last word",)]


def test_a_failed_backup_blames_the_side_at_fault(database, tmp_path):
    with pytest.raises(CommandError, match=r"into .*nowhere: No such file"):
        snapshots.save_as(database, tmp_path / "nowhere" / "saved.sqlite3")
    with pytest.raises(CommandError, match="which cannot be read") as failure:
        snapshots.save_as(database.with_name("gone.sqlite3"), tmp_path / "saved.sqlite3")
    assert " into " not in str(failure.value)
