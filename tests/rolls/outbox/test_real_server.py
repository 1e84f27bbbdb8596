import threading
import time

import httpx
import pytest

from rolls.outbox import sender
from tests.campaign.forms import filled_in
from tests.real_server import OWNER, OWNER_PASSWORD
from tests.rolls.outbox.stand_ins import STALL, TOKEN


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_with_nothing_set_up_no_thread_stays(db):
    sender.wake()
    wait_until(lambda: "outbox" not in [thread.name for thread in threading.enumerate()])


@pytest.mark.both_databases
def test_a_stall_delays_no_act_and_two_workers_send_the_rest_after_a_restart(idle_server, discord, capfd):
    screen = idle_server.add_demos()["d10"]["screen"]
    idle_server.environment["PARAVENT_WEBHOOK_HOSTS"] = discord.host
    idle_server.start()
    texts = [f"Note {number}" for number in range(25)]
    with httpx.Client(base_url=idle_server.url, trust_env=False, timeout=60) as web:

        def post(path, **data):
            assert web.post(path, data=data | {"csrfmiddlewaretoken": web.cookies["csrftoken"]}).status_code < 400

        web.get("/accounts/login/")
        post("/accounts/login/", username=OWNER, password=OWNER_PASSWORD)
        post(f"{screen}settings/", **filled_in(web.get(f"{screen}settings/").text) | {"webhook": discord.address})
        discord.script = [STALL, *[(503, {}, {})] * 50]
        post(f"{screen}command/", command=f"note {texts[0]}")
        assert discord.stalled.wait(30)
        for text in texts[1:]:
            post(f"{screen}command/", command=f"note {text}")
        assert discord.texts == []
    discord.released.set()
    idle_server.stop()
    # A worker that is stopped in the middle of a sending keeps its lease for a while.
    # On a slow machine, the failures so far have also put the next try far off.
    fresh = "new = Webhook(); Webhook.objects.update(held_until=new.held_until, due=new.due, failures=0)"
    idle_server.manage("shell", "-c", fresh)
    discord.script = [(None, {}, {}), (429, {}, {"Retry-After": "0.2"})]
    idle_server.start("--workers", "2")
    wait_until(lambda: len(discord.texts) >= len(texts))
    idle_server.stop()
    assert discord.texts == texts
    assert TOKEN not in capfd.readouterr().err
