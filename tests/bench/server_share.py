"""The key press with no browser: from the command's request to its entry in five players' streams."""

import re
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlencode

from tests.bench.stage import body, headers, seat_cookies

PAUSE_SECONDS = 0.2  # A server that has been idle, as it is between two rolls, is slower than one in a loop.


def server_delays(server, table, line, rolls):
    """For each roll, the five delays of the bare page and the five of the real one, in milliseconds."""
    with ExitStack() as stack:

        def connect():
            return stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=30)))

        def listen(path, cookies, first):
            connection = connect()
            connection.request("GET", path, headers=headers(cookies))
            return read_until(connection.getresponse(), first)

        def delays(path, fields, streams):
            time.sleep(PAUSE_SECONDS)
            start = time.perf_counter()
            gm.request("POST", path, body(fields), headers(table.cookies))
            arrivals = [read_until(stream, b"data-entry") and time.perf_counter() for stream in streams]
            answer = gm.getresponse()
            answer.read()
            assert answer.status in (200, 204), answer.status
            return [(arrival - start) * 1000 for arrival in arrivals]

        def roll():
            gm.request(
                "GET", f"{table.path}command/preview/?{urlencode({'command': line})}", None, headers(table.cookies)
            )
            shown = re.search(r'data-shown="([^"]+)"', gm.getresponse().read().decode())[1]
            found = delays(f"{table.path}command/", {"command": line, "shown": shown}, real)
            read_until(screen, b"data-entry")
            return found

        gm = connect()
        bare = [listen("/bare/stream/", {}, b":") for _ in table.seats]
        real = [listen(f"{seat.get_absolute_url()}stream/", seat_cookies(seat), b"data: ") for seat in table.seats]
        screen = listen(f"{table.path}stream/", table.cookies, b"data: ")
        return [[delays("/bare/write/", {"command": line}, bare), roll()] for _ in range(rolls)]


def read_until(stream, mark):
    while mark not in (line := stream.readline()):
        assert line, "The stream has ended."
    return stream
