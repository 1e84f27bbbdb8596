"""400 tables on PostgreSQL, with two workers. Django has one database, so this runs in a process of its own."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import django
from django.core.management import call_command

from tests import postgres
from tests.bench.figures import Figure
from tests.real_server import RealServer

TABLES, ROLLS_A_SECOND, SECONDS = 400, 30, 60


def a_big_club_evening(_server):
    if not (programs := postgres.find_programs()):
        print("400 tables: not measured, for want of PostgreSQL's server programs.", file=sys.stderr)  # noqa: T201
        return
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as data:
        cluster = postgres.Cluster(programs, Path(folder))
        cluster.start()
        try:
            environment = os.environ | {"DATABASE_URL": cluster.url, "PARAVENT_DATA_DIR": data}
            figures = subprocess.check_output([sys.executable, "-m", __name__], env=environment)
        finally:
            cluster.stop()
    yield from (Figure(*figure) for figure in json.loads(figures))


def measure():
    django.setup()
    from tests.bench.club import Evening  # noqa: PLC0415
    from tests.bench.stage import Table  # noqa: PLC0415

    call_command("migrate", run_syncdb=True, verbosity=0)
    tables = [Table() for _ in range(TABLES)]
    server = RealServer(os.environ["PARAVENT_DATA_DIR"], database_url=os.environ["DATABASE_URL"])
    server.start("--workers", "2")
    try:
        club = asyncio.run(Evening(server.port, tables).play(SECONDS, ROLLS_A_SECOND))
    finally:
        server.stop()
    return club.faults(f"; 95th percentile {club.p95:.0f} ms")


if __name__ == "__main__":
    print(json.dumps(measure()))  # noqa: T201
