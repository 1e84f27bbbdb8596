"""A heavy job is a generator. Between two of its steps it holds no transaction, so it can wait or change threads."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection, transaction

from campaign import journal

Result = TypeVar("Result")
# After each step it yields how much of it is done, from 0 to 1, or None if it has no news of that.
Steps = Generator[float | None, None, Result]
# This is a little more than the longest that SQLite waits between two tries.
_LONGEST_GAP_SECONDS = 0.12


def finish(steps: Steps[Result], report: Callable[[float | None], object] | None = None) -> Result:
    while True:
        try:
            done = next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
        if report:
            report(done)


class _Gap:
    """SQLite's writers do not queue: each tries again after about as long as it has waited. A gap lets them in."""

    ends = 0.0


@contextmanager
def brief_write() -> Iterator[None]:
    time.sleep(max(0, _Gap.ends - time.perf_counter()))
    start = time.perf_counter()
    with transaction.atomic(), journal.unrecorded():
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        now = time.perf_counter()
        _Gap.ends = now + min(2 * (now - start), _LONGEST_GAP_SECONDS)


@contextmanager
def one_moment() -> Iterator[None]:
    """All that the block reads is of the same moment, and no writer waits for it."""
    if connection.in_atomic_block:
        yield
        return
    # `atomic` would take SQLite's write lock, and on PostgreSQL would let each query see newer commits.
    begin = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
