"""Windows and macOS, imitated."""

import asyncio
import errno
import io
import os
import runpy
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath
from unittest.mock import Mock

import pytest
import uvicorn
from django.core.management import CommandError

from campaign.hosting import cli, environment, lan, risky_folders, server
from campaign.hosting.backups import sqlite_files
from campaign.management.commands import serve

ROOT = Path(__file__).parents[3]
MOUNTS = """/dev/sda1 on / type ext4 (rw,relatime)
nas:/games on /mnt/nas type nfs4 (rw)
/dev/sdb1 on /mnt/nas/usb type ext4 (rw)
//gm@nas/games on /Volumes/My Games (old) (smbfs, nodev, nosuid, mounted by gm)"""


def test_windows_gets_the_selector_loop_and_never_more_sockets_than_it_can_watch(monkeypatch):
    async def hello(scope, receive, send):
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    async def ask(port):
        reader, writer = await asyncio.open_connection(server.LOOPBACK, port)
        writer.write(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n")
        try:
            return b"204" in await reader.read(100), writer
        except ConnectionError:
            return False, writer

    async def visit(listener):
        running, port = uvicorn.Server(config), listener.getsockname()[1]
        serving = asyncio.create_task(running.serve([listener]))
        answers = [await ask(port) for _ in range(3)]
        for _, writer in answers:
            writer.close()
        while running.server_state.connections:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        answers.append(await ask(port))
        answers[-1][1].close()
        running.should_exit = True
        await serving
        return [served for served, _ in answers]

    monkeypatch.setattr(server, "MAX_CONNECTIONS", 2)
    with monkeypatch.context() as imitation:
        imitation.setattr(sys, "platform", "win32")
        config = server.configure(hello, workers=1)
        assert config.get_loop_factory() is asyncio.SelectorEventLoop
    with (
        server.listen(server.LOOPBACK, 0) as listener,
        asyncio.Runner(loop_factory=config.get_loop_factory()) as runner,
    ):
        assert runner.run(asyncio.wait_for(visit(listener), 10)) == [True, True, False, True]


@pytest.mark.parametrize("platform", ["win32", "darwin"])
@pytest.mark.parametrize("taken", [server.LOOPBACK, server.ALL_INTERFACES])
def test_a_port_is_in_use_whether_or_not_both_servers_have_lan(monkeypatch, platform, taken):
    class Lenient(socket.socket):
        """Refuses only the very same address, and opens nothing."""

        def bind(self, address):
            if address == (taken, 8000):
                raise OSError(errno.EADDRINUSE, "Only one usage of each socket address is normally permitted")

        def listen(self, backlog):
            pass

    monkeypatch.setattr(socket, "socket", Lenient)
    monkeypatch.setattr(sys, "platform", platform)
    for host in (server.LOOPBACK, server.ALL_INTERFACES):
        with pytest.raises(CommandError, match="port 8000: it is in use"):
            server.listen(host, 8000)
        server.listen(host, 8001).close()


@pytest.mark.skipif(sys.platform != "linux", reason="It counts on //tmp being /tmp.")
def test_sqlite_opens_a_network_path(tmp_path):
    shared = PureWindowsPath(f"/{tmp_path}/Łukasz #1 100%?.sqlite3")
    with pytest.raises(sqlite3.OperationalError, match="invalid uri authority"):
        sqlite3.connect(shared.as_uri(), uri=True)
    sqlite3.connect(sqlite_files.uri_of(shared), uri=True).close()
    assert [path.name for path in tmp_path.iterdir()] == [shared.name]
    assert sqlite_files.uri_of(PureWindowsPath(r"C:\My games\a.sqlite3")) == "file:///C:/My%20games/a.sqlite3"


def test_commits_and_backups_reach_the_drive_itself_on_macos(monkeypatch, tmp_path):
    with closing(sqlite3.connect(tmp_path / "draft")) as database:
        database.executescript(environment.SQLITE_OPTIONS["init_command"])
        assert database.execute("PRAGMA fullfsync").fetchone() == (1,)
    monkeypatch.setitem(sys.modules, "fcntl", fcntl := Mock(F_FULLFSYNC=51))
    fcntl.fcntl.side_effect = [0, OSError(errno.ENOTSUP, "Operation not supported")]
    monkeypatch.setattr(sys, "platform", "darwin")
    sqlite_files.publish(tmp_path / "draft", tmp_path / "backup")
    assert [call.args[1] for call in fcntl.fcntl.call_args_list] == [51, 51]


@pytest.mark.parametrize(
    ("folder", "place"),
    [
        (PureWindowsPath(r"\\nas\games\paravent\data"), "network share"),
        (PureWindowsPath(r"C:\Users\gm\OneDrive - Club\Bureau\data"), "synced folder (OneDrive - Club)"),
        (PureWindowsPath(r"G:\Mon Drive\data"), "synced folder"),
        (PurePosixPath("/Users/gm/Library/Mobile Documents/com~apple~CloudDocs/data"), "synced folder"),
        (PurePosixPath("/Volumes/My Games (old)/data"), "network share"),
        (PurePosixPath("/mnt/nas/data"), "network share"),
        (PurePosixPath("/mnt/nas/usb/data"), ""),
        (PurePosixPath("/home/gm/Dropboxing/data"), ""),
        (PureWindowsPath(r"C:\Users\gm\paravent\data"), ""),
    ],
)
def test_a_share_or_a_synced_folder_gets_a_warning(monkeypatch, folder, place):
    monkeypatch.setattr(risky_folders, "_mounts", lambda: MOUNTS)
    warning = risky_folders.warning(folder)
    assert place in warning if place else not warning


def test_a_synced_folder_that_nobody_chose_is_refused(monkeypatch, tmp_path):
    for name in ("PARAVENT_DATA_DIR", "DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sqlite_files, "live_file", lambda: tmp_path / "OneDrive" / "data" / "paravent.sqlite3")
    with pytest.raises(CommandError, match="synced folder"):
        serve.Command().handle(port=0, no_browser=True, lan=False, workers=1)


def test_a_macs_desktop_gets_a_warning_once_icloud_syncs_it(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert not risky_folders.warning(tmp_path / "Desktop" / "data")
    (drive := tmp_path / "Library/Mobile Documents/com~apple~CloudDocs").mkdir(parents=True)
    (drive / "Desktop").symlink_to(tmp_path / "Desktop")
    assert "synced folder (iCloud)" in risky_folders.warning(tmp_path / "Desktop" / "data")
    assert not risky_folders.warning(tmp_path / "Games" / "data")


def test_a_name_outside_the_code_page_is_printed_whole(monkeypatch):
    monkeypatch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    monkeypatch.setattr(cli.django, "setup", lambda: None)
    monkeypatch.setattr(cli, "execute_from_command_line", lambda argv: sys.stdout.write("Łukasz, Maëlle"))
    cli.manage(["paravent", "help"])
    assert output.buffer.getvalue().decode() == "Łukasz, Maëlle"


@pytest.mark.parametrize(
    ("platform", "arguments", "waits"),
    [("win32", [], True), ("win32", ["--lan"], True), ("win32", ["backup"], False), ("darwin", [], False)],
)
def test_a_double_click_leaves_its_error_on_screen(monkeypatch, tmp_path, capsys, platform, arguments, waits):
    monkeypatch.setattr(sys, "stdin", keyboard := Mock())
    monkeypatch.setattr(sys, "argv", ["run.py", *arguments])
    alone = shutil.copy(ROOT / "run.py", tmp_path)  # As when it is opened from inside the ZIP file.
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(SystemExit) as end:
        runpy.run_path(alone, run_name="__main__")
    assert keyboard.readline.called == waits
    assert end.value.code
    assert "extract all of it" in (capsys.readouterr().err if waits else end.value.code)


def test_the_window_also_stays_when_the_server_fails(monkeypatch, tmp_path):
    script = shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / "requirements.txt").touch()
    (tmp_path / ".venv" / "paravent-installed").mkdir(parents=True)
    (python := tmp_path / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")).parent.mkdir()
    python.touch()
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr(subprocess, "call", Mock(return_value=0))
    monkeypatch.setattr(subprocess, "Popen", Mock(return_value=Mock(wait=Mock(side_effect=[3, 0]))))
    monkeypatch.setattr(os, "execv", Mock(side_effect=AssertionError))
    monkeypatch.setattr(sys, "stdin", keyboard := Mock())
    monkeypatch.setattr(sys, "argv", ["run.py"])
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SystemExit, match="3"):
        runpy.run_path(script, run_name="__main__")
    runpy.run_path(script, run_name="__main__")
    assert keyboard.readline.call_count == 1


@pytest.mark.parametrize("switch", ["1", ""])
def test_lan_says_that_it_is_plain_http(monkeypatch, switch):
    monkeypatch.setenv(lan.SWITCH, switch)
    serve.Command(stdout=(printed := io.StringIO())).announce(8000, None)
    assert ("plain HTTP" in printed.getvalue()) == bool(switch)
