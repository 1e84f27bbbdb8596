"""Many tables in one process: how long a roll takes to reach each stream of its table."""

import asyncio
import re
import time
from pathlib import Path
from statistics import quantiles

from tests.bench.figures import Figure, ratio
from tests.bench.stage import Table, body, headers, seat_cookies

TABLES, ROLLS_A_SECOND, SECONDS, SECONDS_ALONE = 100, 15, 60, 20
MARK = re.compile(rb"mark-[0-9]+-[0-9]+")


def a_club_evening(server):
    tables = [Table() for _ in range(TABLES)]
    # A fresh process, so that its peak memory is this evening's.
    server.stop()
    server.start()
    alone = asyncio.run(Evening(server.port, tables[:1]).play(SECONDS_ALONE))
    club = asyncio.run(Evening(server.port, tables).play(SECONDS))
    yield from club.faults()
    yield ratio("100 tables: p95 / one table", club.p95, alone.p95, 3)
    status = Path(f"/proc/{server.process.pid}/status")
    if status.exists():
        peak = int(re.search(r"VmHWM:\s+([0-9]+) kB", status.read_text())[1])
        yield Figure("100 tables: peak memory in MB", round(peak * 1024 / 1e6, 1), 200)


class Evening:
    def __init__(self, port, tables):
        self.port, self.tables = port, tables
        self.sent, self.delays = {}, []
        self.errors = self.streams = 0

    @property
    def missed(self):
        return len(self.sent) * self.streams // len(self.tables) - len(self.delays)

    @property
    def p95(self):
        return quantiles(self.delays, n=20)[-1]

    def faults(self, more=""):
        name = f"{len(self.tables)} tables"
        return [
            Figure(f"{name}: errors", self.errors, 0, f"in {len(self.sent)} rolls, {self.streams} streams"),
            Figure(f"{name}: missed updates", self.missed, 0, f"of {self.missed + len(self.delays)}{more}"),
        ]

    async def play(self, seconds, rate=ROLLS_A_SECOND):
        listening = []
        for table in self.tables:
            streams = [(f"{seat.get_absolute_url()}stream/", seat_cookies(seat)) for seat in table.seats]
            for path, cookies in [*streams, (f"{table.path}stream/", table.cookies)]:
                reader, writer = await self.request("GET", path, cookies)
                await asyncio.wait_for(reader.readuntil(b"data: "), 30)
                listening.append(asyncio.create_task(self.listen(reader, writer)))
        self.streams = len(listening)
        await asyncio.sleep(2)
        start, rolling = time.perf_counter(), []
        for number in range(seconds * rate):
            await asyncio.sleep(start + number / rate - time.perf_counter())
            rolling.append(asyncio.create_task(self.roll(number)))
        self.errors += sum(outcome is not True for outcome in await asyncio.gather(*rolling, return_exceptions=True))
        await asyncio.sleep(2)
        self.errors += sum(task.done() for task in listening)
        for task in listening:
            task.cancel()
        await asyncio.gather(*listening, return_exceptions=True)
        return self

    async def request(self, method, path, cookies, content=""):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)
        fields = headers(cookies) | {"Host": "127.0.0.1", "Content-Length": len(content)}
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        writer.write(f"{method} {path} HTTP/1.1\r\n{head}\r\n{content}".encode())
        return reader, writer

    async def roll(self, number):
        table = self.tables[number % len(self.tables)]
        mark = f"mark-{len(self.tables)}-{number}"
        self.sent[mark.encode()] = time.perf_counter()
        content = body(table.climb | {"reason": mark})
        reader, writer = await self.request("POST", f"{table.path}roll/", table.cookies, content)
        status = await asyncio.wait_for(reader.readline(), 30)
        writer.close()
        return b" 204 " in status

    async def listen(self, reader, writer):
        seen = set()
        try:
            while line := await reader.readline():
                for mark in set(MARK.findall(line)) - seen:
                    seen.add(mark)
                    if sent := self.sent.get(mark):
                        self.delays.append((time.perf_counter() - sent) * 1000)
        finally:
            writer.close()
