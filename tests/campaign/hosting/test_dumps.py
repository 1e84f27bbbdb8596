import stat
import subprocess
from functools import partial
from types import SimpleNamespace

import psycopg
import pytest
from django.core.management import call_command
from django.db import connection

from campaign.hosting.backups import automatic, dumps, snapshots
from campaign.hosting.backups.snapshots import Sort
from campaign.models import Campaign
from tests.real_server import MANAGE, RealServer


def test_postgresql_is_dumped_before_a_migration_and_a_failed_dump_stops_it(cluster, tmp_path):
    server = RealServer(tmp_path, database_url=cluster.url)
    server.manage("migrate", "contenttypes")
    assert not (tmp_path / "backups").exists()

    server.environment["PATH"] = str(cluster.programs)
    printed = server.manage("migrate", "sessions")
    [dump] = (tmp_path / "backups").iterdir()
    assert f"Backed up to {dump}" in printed
    assert stat.S_IMODE(dump.stat().st_mode) == 0o600
    with psycopg.connect(cluster.url, autocommit=True) as database:
        database.execute("CREATE DATABASE spare")
    spare = cluster.url.removesuffix("postgres") + "spare"
    subprocess.run([cluster.programs / "pg_restore", "--single-transaction", "-d", spare, dump], check=True)
    with psycopg.connect(spare) as database:
        assert database.execute("SELECT DISTINCT app FROM django_migrations").fetchall() == [("contenttypes",)]

    server.environment["PATH"] = str(tmp_path)
    done = subprocess.run(
        [*MANAGE, "migrate", "axes"], env=server.environment, capture_output=True, text=True, check=False
    )
    [line] = done.stderr.splitlines()
    assert (done.returncode, "pg_dump cannot be run" in line, "migrate --no-backup" in line) == (1, True, True)
    assert "Applying axes.0001" in server.manage("migrate", "axes", "--no-backup")
    assert list((tmp_path / "backups").iterdir()) == [dump]


@pytest.mark.both_databases
def test_with_no_pg_dump_a_campaign_is_exported_before_it_is_deleted(
    d10, gm, gm_client, settings, tmp_path, monkeypatch
):
    settings.DATA_DIR = tmp_path
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(automatic, "connection", SimpleNamespace(vendor="postgresql"))
    monkeypatch.setattr(automatic, "live_file", lambda: None)
    names = set(d10.characters.values_list("name", flat=True))
    delete = partial(gm_client.post, f"{d10.get_absolute_url()}delete/", {"name": d10.name})
    snapshots.folder().touch()
    assert "Nothing was deleted" in delete().text
    snapshots.folder().unlink()
    assert delete().status_code == 302
    assert not Campaign.objects.filter(name=d10.name).exists()
    [backup] = snapshots.dated()
    call_command("import_campaign", backup.path, owner=gm.username)
    assert set(Campaign.objects.get(name=d10.name).characters.values_list("name", flat=True)) == names


def test_no_dump_goes_through_a_pooler(monkeypatch):
    monkeypatch.setattr(connection, "is_behind_pooler", True, raising=False)
    with pytest.raises(OSError, match="pooler"):
        dumps.dump(Sort.DELETION)


@pytest.mark.django_db
@pytest.mark.both_databases
def test_of_the_automatic_backups_postgresql_has_only_the_precautions(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    for sort in (Sort.START, Sort.DAILY, Sort.EVENING, Sort.DELETION):
        automatic.back_up(sort)
    dumped = [backup.sort for backup in snapshots.dated() if backup.path.suffix == ".dump"]
    assert dumped == [Sort.DELETION] * (connection.vendor == "postgresql")
