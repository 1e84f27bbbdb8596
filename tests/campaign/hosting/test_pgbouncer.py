"""Behind a real PgBouncer. Its own cluster makes it slow, so it runs only where PgBouncer is installed."""

import shutil
import socket
import subprocess
import time
from contextlib import closing, suppress

import psycopg
import pytest
from django.db import OperationalError, connections, transaction
from django.db.utils import ConnectionHandler

from campaign.hosting import environment
from campaign.hosting.postgresql import base

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
CONFIGURATION = """
[databases]
session = host=127.0.0.1 port={server} dbname=postgres user=paravent pool_mode=session
transaction = host=127.0.0.1 port={server} dbname=postgres user=paravent pool_mode=transaction
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
; The worst case: nothing at all outlasts a transaction.
server_reset_query_always = 1
"""
pytestmark = pytest.mark.skipif(not PGBOUNCER, reason="This test needs PgBouncer. On Debian: apt install pgbouncer")


@pytest.fixture
def pooler(cluster):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (file := cluster.folder / "pgbouncer.ini").write_text(CONFIGURATION.format(server=cluster.port, port=port))
    with subprocess.Popen([PGBOUNCER, "-q", file], user=cluster.user) as process:
        for _ in range(200):
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.02)
        yield f"postgres://paravent@127.0.0.1:{port}"
        process.terminate()


def test_a_wait_for_a_lock_ends_and_long_lists_are_read(cluster, pooler, monkeypatch, django_db_blocker):
    monkeypatch.setattr(base, "LOCK_TIMEOUT", "50ms")
    for learnt in ("is_behind_pooler", "lock_timeout"):  # So that they are put back for the suite's own database.
        monkeypatch.setattr(base.DatabaseWrapper, learnt, getattr(base.DatabaseWrapper, learnt))
    with psycopg.connect(cluster.url) as rival, django_db_blocker.unblock():
        rival.execute("SELECT pg_advisory_lock(1)")
        for url in (cluster.url, f"{pooler}/session", f"{pooler}/transaction"):
            monkeypatch.setenv("DATABASE_URL", url)
            database = ConnectionHandler({"default": {}, "pooled": environment.database(cluster.folder)})["pooled"]
            connections["pooled"] = database
            try:
                with pytest.raises(OperationalError, match="lock timeout"), transaction.atomic("pooled"):
                    database.cursor().execute("SET LOCAL statement_timeout = '5s'; SELECT pg_advisory_xact_lock(1)")
                with closing(database.chunked_cursor()) as rows:
                    rows.execute("SELECT generate_series(1, 3)")
                    assert [rows.fetchmany(2), rows.fetchmany(2)] == [[(1,), (2,)], [(3,)]]
                assert database.is_behind_pooler == (url != cluster.url)
            finally:
                database.close()
                database.close_pool()
                del connections["pooled"]
