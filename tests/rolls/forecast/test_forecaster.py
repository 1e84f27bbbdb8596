import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from campaign.refusal import Refusal
from rolls.forecast import forecaster as queue
from rolls.rules.forecast.lineup import line_up
from rolls.rules.forecast.outcome import forecast
from rolls.rules.pool import Pool
from tests.rolls.rules.skirmish import fight, fighter

LONG = 60


def duel(aim, **switches):
    return line_up(fight(fighter("Ana", 1, aim, "1D6", 5, side=0), fighter("Foe", 1, 9, "1D6", 5), **switches), 50)[0]


@pytest.fixture
def forecaster():
    forecaster = queue.Forecaster()
    yield forecaster
    forecaster.worker.close()


def test_another_process_at_a_lower_priority_gives_the_same_figures_and_refusals(forecaster):
    assert forecaster.worker.process is None
    assert forecaster.ask("gm", [duel(12)], LONG) == [forecast(duel(12))]
    assert os.getpriority(os.PRIO_PROCESS, forecaster.worker.process.pid) > min(18, os.nice(0))
    with pytest.raises(Refusal) as refused:
        forecaster.ask("gm", [duel(51, system=Pool())], LONG)
    assert (refused.value.message, refused.value.details) == ("A roll takes at most %(limit)s dice.", {"limit": 50})


def test_the_worker_ends_with_its_server_and_is_replaced_if_it_dies(forecaster, caplog):
    forecaster.ask("gm", [duel(1)], LONG)
    forecaster.worker.process.stdin.close()
    assert forecaster.worker.process.wait(LONG) == 0
    with pytest.raises(Refusal, match="could not be worked out"):
        forecaster.ask("gm", [replace(duel(2), fights=0)], LONG)
    assert "forecasts failed" in caplog.text
    assert forecaster.ask("gm", [duel(2)], LONG) == [forecast(duel(2))]


def test_work_is_shared_remembered_bounded_and_dropped_once_stale(forecaster, monkeypatch):
    monkeypatch.setattr(queue, "MOST_WAITING", 3)
    played, started, go_on = [], threading.Event(), threading.Event()

    def slowly(_forecast, lineup):
        played.append(lineup)
        started.set()
        go_on.wait(LONG)
        return forecast(lineup)

    def waiting(asker, aim):
        answer = requests.submit(forecaster.ask, asker, [lineup := duel(aim)], LONG)
        with forecaster._changed:
            assert forecaster._changed.wait_for(lambda: forecaster._wanted.get(asker) == [lineup], LONG)
        return answer

    monkeypatch.setattr(forecaster.worker, "call", slowly)
    with ThreadPoolExecutor(8) as requests:
        first = waiting("first", 1)
        assert started.wait(LONG)
        assert forecaster.ask("impatient", [duel(5)], patience=0) == [None]
        stale, same = waiting("second", 2), waiting("third", 3)
        assert forecaster.ask("one too many", [duel(4)], LONG) == [None]
        fresh = waiting("second", 3)
        assert stale.result(LONG) == [None]
        go_on.set()
        assert first.result(LONG) != same.result(LONG) == fresh.result(LONG) == [forecast(duel(3))]
    assert forecaster.ask("anyone", [duel(1)], patience=0) == first.result()
    assert played == [duel(1), duel(3)]
