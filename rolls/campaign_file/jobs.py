"""Runs a job in the server: in its request while it is short, then in a thread, whose progress any worker can read."""

import gc
import json
import logging
import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from django.db import connection
from django.utils import translation
from filelock import Timeout

from rolls.campaign_file import deletion, job_files
from rolls.campaign_file.steps import Result, Steps, finish, in_percent, watched

# A job gives back its outcome as JSON.
Outcome = dict[str, Any]
# Python runs one thread at a time. A roll lets go at each query, and would wait 5 ms each time for a job that did not.
_WORK_SECONDS = _REST_SECONDS = 0.0005

logger = logging.getLogger(__name__)


class JobState(NamedTuple):
    """A job that is not running and has no outcome was cut short, or ended long ago."""

    running: bool
    percent: int
    outcome: Outcome | None


@cache
def _spare_the_loaded_code() -> None:
    """A job sets off the garbage collector, which stopped every thread for 60 to 150 ms to look through all of it."""
    gc.freeze()


def paced(steps: Steps[Result]) -> Steps[Result]:
    """Leave the server's other threads their turn."""
    _spare_the_loaded_code()
    rested = time.perf_counter()

    def rest(_done: float | None) -> None:
        nonlocal rested
        if time.perf_counter() - rested > _WORK_SECONDS:
            time.sleep(_REST_SECONDS)
            rested = time.perf_counter()

    return watched(steps, rest)


def start(name: str, steps: Steps[Outcome], patience: float) -> Outcome | None:
    """Return the outcome, or None if it takes over `patience` seconds or a job of this name is running already."""
    job_files.tidy()
    job, deadline = paced(_recorded(name, steps)), time.monotonic() + patience
    try:
        next(job)
        while time.monotonic() < deadline:
            next(job)
    except StopIteration as end:
        outcome: Outcome | None = end.value
        return outcome
    _in_a_thread(job)
    return None


def state_of(name: str) -> JobState:
    path = job_files.folder() / name
    if not path.with_suffix(".percent").exists():
        return JobState(False, 0, None)
    if job_files.is_running(name):
        return JobState(True, int(path.with_suffix(".percent").read_bytes() or 0), None)
    with suppress(OSError, ValueError):
        return JobState(False, 100, json.loads(path.with_suffix(".json").read_bytes()))
    return JobState(False, 0, None)


def sweep() -> None:
    _in_a_thread(deletion.sweeping())


def _recorded(name: str, steps: Steps[Outcome]) -> Steps[Outcome | None]:
    path = job_files.folder() / name
    try:
        lock = job_files.lock_of(name).acquire()
    except Timeout:
        return None
    with lock, path.with_suffix(".percent").open("wb", buffering=0) as progress:
        path.with_suffix(".json").unlink(missing_ok=True)
        # It is written in place, since Windows cannot replace a file that is being read.
        outcome = yield from in_percent(steps, lambda percent: (progress.seek(0), progress.write(b"%3d" % percent)))
        path.with_suffix(".json").write_text(json.dumps(outcome), "ascii")
    return outcome


def _in_a_thread(steps: Steps[Any]) -> None:
    language = translation.get_language()

    def work() -> None:
        try:
            with translation.override(language):
                finish(steps)
        except Exception:
            logger.exception("A job on a campaign failed.")
        finally:
            connection.close()

    threading.Thread(target=work, name="job", daemon=True).start()
