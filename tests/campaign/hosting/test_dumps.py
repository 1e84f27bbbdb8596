import stat
import subprocess

import psycopg
import pytest
from django.db import connection

from campaign.hosting.backups import automatic, dumps, snapshots
from campaign.hosting.backups.snapshots import Sort
from tests.real_server import MANAGE, RealServer


def test_postgresql_is_dumped_before_a_migration_and_a_failed_dump_stops_nothing(cluster, tmp_path):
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

    environment = server.environment | {"PATH": str(tmp_path)}
    done = subprocess.run([*MANAGE, "migrate", "axes"], env=environment, capture_output=True, text=True, check=True)
    assert "Going on with no backup" in done.stderr
    assert list((tmp_path / "backups").iterdir()) == [dump]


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
