"""A wound at a table of 200 players, with and without the Invite page open."""

import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from statistics import median

from campaign import journal
from campaign.seats.services import seats_of
from campaign.sheets.services import copy_character
from tests.bench.figures import ratio
from tests.bench.stage import PLAYERS, Stopwatch, Table, headers, seat_cookies
from tests.tables import named

CROWD, BURSTS, WOUNDS = 200, 10, 20


def stream(stack, port, path, cookies):
    connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", port, timeout=30)))
    connection.request("GET", path, None, headers(cookies))
    response = connection.getresponse()
    await_news(response)
    return response


def await_news(response):
    while not (line := response.readline()).startswith(b'data: {"'):
        assert line, "The stream has ended."


def wounds_while_inviting(server):
    table = Table()
    with journal.locked(table.campaign), journal.unrecorded():
        bob = named(table.campaign, "Bob")
        for number in range(CROWD - PLAYERS):
            copy_character(bob, f"Player {number}")
    *players, _ = seats_of(table.campaign)
    assert len(players) == CROWD
    seat = next(seat for seat in players if seat.character == bob)
    watch, alone, inviting = Stopwatch(server.port), [], []

    def burst():
        """Each wound follows as soon as the phone has the last, so whatever the server does after it is counted."""
        start = time.perf_counter()
        for number in range(WOUNDS):
            watch.time(table, f"{table.path}command/", {"command": "bob +1" if number % 2 else "bob -1"})
            await_news(phone)
        return (time.perf_counter() - start) * 1000 / WOUNDS

    with ExitStack() as evening:
        phone = stream(evening, server.port, f"{seat.get_absolute_url()}stream/", seat_cookies(seat))
        burst()
        for _ in range(BURSTS):
            alone.append(burst())
            with ExitStack() as visit:
                stream(visit, server.port, f"{table.path}invite/stream/", table.cookies)
                inviting.append(burst())
    yield ratio("wound with the Invite page open, 200 players / with it closed", median(inviting), median(alone), 1.5)
