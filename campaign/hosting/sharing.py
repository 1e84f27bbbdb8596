"""Long work leaves the database and the processor to the other tables, which must not wait for it."""

import gc
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# This is a little more than the longest that SQLite waits between two tries.
_LONGEST_GAP_SECONDS = 0.12
_USUAL_TURN_SECONDS, _SHORT_TURN_SECONDS = sys.getswitchinterval(), 0.0002


class _Gap:
    ends = 0.0


@contextmanager
def leaving_a_gap() -> Iterator[None]:
    """SQLite's writers do not queue: each tries again after about as long as it has waited. A gap lets them in."""
    time.sleep(max(0, _Gap.ends - time.perf_counter()))
    start = time.perf_counter()
    yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        now = time.perf_counter()
        _Gap.ends = now + min(2 * (now - start), _LONGEST_GAP_SECONDS)


@contextmanager
def giving_way() -> Iterator[None]:
    """Python runs one thread at a time. A roll lets go at each query, and would wait 5 ms each time for a long read.

    The garbage collector stops every thread while it looks through what that read has built, so it waits too.
    """
    sys.setswitchinterval(_SHORT_TURN_SECONDS)
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        sys.setswitchinterval(_USUAL_TURN_SECONDS)
