"""The real command in a process of its own, on SQLite."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.conftest import PASSWORD

ROOT = Path(__file__).parents[3]
SERVE = [sys.executable, str(ROOT / "manage.py"), "serve", "--no-browser"]


def environment(folder):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DJANGO_", "DATABASE_"))}
    return inherited | {"PARAVENT_DATA_DIR": str(folder)}


@contextlib.contextmanager
def serving(folder, *options, stop=signal.SIGINT):
    """Yields what the start printed and a client. The server must then stop cleanly, with no complaint."""
    command = [*SERVE, "--port", "0", *options]
    log = folder / "stderr.txt"
    with (
        log.open("w") as stderr,
        subprocess.Popen(command, env=environment(folder), text=True, stdout=subprocess.PIPE, stderr=stderr) as process,
    ):
        try:
            printed = ""
            while "Ctrl-C" not in printed:
                line = process.stdout.readline()
                assert line, log.read_text()
                printed += line
            address = re.search(r"is at (\S+)", printed)[1]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                assert client.get("/healthz").text == "ok\n"
                yield printed, client
        finally:
            process.send_signal(stop if os.name != "nt" else signal.SIGTERM)
            try:
                process.wait(timeout=30)
            finally:
                process.kill()
    assert log.read_text() == ""


def refusal(folder, *options):
    result = subprocess.run([*SERVE, *options], env=environment(folder), capture_output=True, text=True, check=False)
    assert result.returncode == 1
    [line] = (result.stdout + result.stderr).splitlines()
    return line


def test_from_the_first_start_to_a_login_that_lasts(tmp_path):
    with serving(tmp_path) as (printed, client):
        assert str(tmp_path) in printed
        link = re.search(r"/accounts/welcome/\S+", printed)[0]
        stylesheet = client.get(re.search(r'/static/[^"]+\.css', client.get(link).text)[0])
        assert stylesheet.headers["Content-Encoding"] == "gzip"
        assert "immutable" in stylesheet.headers["Cache-Control"]
    collected = (tmp_path / "static" / "staticfiles.json").stat().st_mtime_ns

    with serving(tmp_path, "--workers", "2", stop=signal.SIGTERM) as (printed, client):
        assert link in printed
        client.get(link)
        form = {"username": "gm", "password1": PASSWORD, "password2": PASSWORD}
        assert client.post(link, data=form, headers={"X-CSRFToken": client.cookies["csrftoken"]}).status_code == 302
        cookies = client.cookies

    with serving(tmp_path) as (printed, client):
        assert "welcome" not in printed
        assert client.get(link).status_code == 404
        client.cookies = cookies
        assert client.get("/admin/").status_code == 200
    assert (tmp_path / "static" / "staticfiles.json").stat().st_mtime_ns == collected


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: it is in use" in refusal(tmp_path, "--port", str(port))


def test_a_data_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write to the data folder" in refusal(tmp_path / "file" / "data")


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    database = tmp_path / "paravent.sqlite3"
    database.write_text("not a database" * 100)
    assert f"Cannot use the database {database}" in refusal(tmp_path, "--port", "0")
    assert database.read_text() == "not a database" * 100


@pytest.mark.parametrize("version", [(3, 6, 15), (3, 10, 13)])
def test_an_old_python_gets_one_line(version):
    script = (
        f"import ast, sys; source = open('run.py').read(); ast.parse(source, feature_version=(3, 5));"
        f"sys.version_info = {version}; exec(source)"
    )
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.stderr == f"Paravent needs Python 3.11 or newer, and this is Python 3.{version[1]}.\n"
