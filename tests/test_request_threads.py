"""Which requests share a thread and its connection, and when these end."""

import asyncio
import threading

import pytest
from asgiref.sync import sync_to_async
from django.db import OperationalError, close_old_connections, connections

from campaign import journal
from campaign.live import asgi, threads
from campaign.live.hub import hub
from campaign.live.regions import Subscription
from campaign.models import Campaign
from tests import postgres
from tests.test_stalled_streams import until

pytestmark = pytest.mark.skipif(bool(postgres.suite_url()), reason="PostgreSQL's connections go back to their pool.")


class Server:
    def __init__(self, campaign):
        self.campaign, self.used, self.left = campaign, [], asyncio.Event()

    def view(self, scope):
        connections["default"].cursor().close()
        self.used.append(connections["default"])
        scope.get("work", int)()
        close_old_connections()

    async def django(self, scope, receive, send):
        await sync_to_async(self.view)(scope)
        if scope.get("streams"):
            scope[asgi.SCOPE_KEY].append(Subscription(self.campaign.pk, "en", lambda moment: {}))
        await send({"type": "http.response.start", "status": 200, "headers": []})

    async def request(self, **scope):
        async def receive():
            await self.left.wait()
            return {"type": "http.disconnect"}

        await asgi.with_streams(self.django)(scope, receive, lambda message: asyncio.sleep(0))

    def still_open(self):
        return {each for each in self.used if each.connection}


@pytest.fixture
def with_a_page_open(transactional_db, empty_d10):
    def run(play):
        async def serve():
            server = Server(empty_d10)
            page = asyncio.create_task(server.request(streams=True))
            await until(lambda: hub.has_streams)
            try:
                await play(server)
            finally:
                server.left.set()
                await page
            assert not server.still_open()
            await server.request()
            assert not server.still_open()

        asyncio.run(serve())

    return run


def test_requests_keep_one_connection_until_one_fails(with_a_page_open):
    def fail():
        with pytest.raises(OperationalError), connections["default"].cursor() as cursor:
            cursor.execute("SELECT 1 FROM no_such_table")

    async def play(server):
        await server.request()
        await server.request()
        assert len(set(server.used)) == len(server.still_open()) == 1
        await server.request(work=fail)
        assert not server.still_open()

    with_a_page_open(play)


@pytest.mark.filterwarnings("ignore:Exception ignored in.*cursor_iter")  # Its connection is closed before it is.
def test_a_query_left_half_read_does_not_hold_the_next_request_back_in_time(with_a_page_open, empty_d10):
    held, seen = [], []

    def stop_reading():
        held.append(empty_d10.traits.iterator(1))
        next(held[0])

    async def play(server):
        await server.request(work=stop_reading)
        await asyncio.to_thread(rename)
        await server.request(work=lambda: seen.append(Campaign.objects.get().name))

    def rename():
        with journal.unrecorded():
            Campaign.objects.update(name="Later")
        connections.close_all()

    with_a_page_open(play)
    held.clear()
    assert seen == ["Later"]


def test_no_request_waits_for_another_and_few_threads_outlast_a_rush(with_a_page_open):
    async def play(server):
        together = threading.Barrier(6, timeout=5)
        await asyncio.gather(*(server.request(work=together.wait) for _ in range(6)))
        assert len(server.still_open()) == threads.MOST_IDLE

    with_a_page_open(play)
