"""No state lives in a process: any of them serves anyone, and all outlast a restart of the database."""

import re
from contextlib import ExitStack

import httpx
import pytest

from tests.real_server import OWNER, OWNER_PASSWORD, RealServer

ENTRY = re.compile(r'data-entry="([\w-]+)"')


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


def visitor(stack, server, path, **form):
    """Sends the form at `path`, and gives the client and where it was sent on to. Each request connects anew."""
    client = httpx.Client(base_url=server.url, trust_env=False, timeout=30, headers={"Connection": "close"})
    stack.enter_context(client).get(path).raise_for_status()
    answer = client.post(path, data=form, headers={"X-CSRFToken": client.cookies["csrftoken"]})
    assert answer.status_code == 302
    client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
    return client, answer.headers["Location"]


def gm_at(stack, server):
    return visitor(stack, server, "/accounts/login/", username=OWNER, password=OWNER_PASSWORD)[0]


def stream_at(stack, server, invitation):
    player, seat = visitor(stack, server, invitation)
    return stack.enter_context(player.stream("GET", f"{seat}stream/")).raise_for_status().iter_lines()


def roll(gm, screen, token):
    """Gives the key of the new entry."""
    before = ENTRY.findall(gm.get(screen).raise_for_status().text)
    form = {"command": "bob dex+ath", "token": token}
    gm.post(f"{screen}command/", data=form, headers={"HX-Request": "true"}).raise_for_status()
    newest, *older = ENTRY.findall(gm.get(screen).raise_for_status().text)
    assert older == before
    return newest


def expect_entry(stream, key):
    """Heartbeats keep a silent stream from timing out, so they are counted."""
    beats = 0
    for line in stream:
        if key in line:
            return
        beats += line == "event: beat"
        assert beats < 3, f"The player never heard of {key}."
    pytest.fail("The stream ended.")


def test_gm_and_player_on_two_processes_play_on_across_a_database_restart(cluster, stack, tmp_path):
    gms, players = (RealServer(tmp_path, database_url=cluster.url) for _ in range(2))
    demo = gms.add_demos()["d10"]
    for server in (gms, players):
        stack.callback(server.stop)
        server.start()
    gm, stream = gm_at(stack, gms), stream_at(stack, players, demo["invites"]["Bob"])

    expect_entry(stream, roll(gm, demo["screen"], "before"))
    cluster.stop()
    cluster.start()
    expect_entry(stream, roll(gm, demo["screen"], "after"))


def test_two_workers_tell_every_player_of_every_roll(idle_server, stack):
    idle_server.start("--workers", "2")
    demo = idle_server.add_demos()["d10"]
    gm = gm_at(stack, idle_server)
    streams = [stream_at(stack, idle_server, invitation) for invitation in demo["invites"].values()]
    for number in range(4):
        key = roll(gm, demo["screen"], f"roll{number}")
        for stream in streams:
            expect_entry(stream, key)
