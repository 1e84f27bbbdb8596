"""A heavy job is a generator. Between two of its steps it holds no transaction, so it can wait or change threads."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from django.db import connection, transaction

from campaign import journal

Result = TypeVar("Result")
Item = TypeVar("Item")
# After each step it yields how much of it is done, from 0 to 1, or None if it has no news of that.
Steps = Generator[float | None, None, Result]


def finish(steps: Steps[Result], report: Callable[[float | None], object] | None = None) -> Result:
    while True:
        try:
            done = next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
        if report:
            report(done)


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


@contextmanager
def brief_write() -> Iterator[None]:
    """SQLite's writers do not queue: each tries again after about as long as it has waited. The pause lets them in."""
    start = time.perf_counter()
    with transaction.atomic(), journal.unrecorded():
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(min(time.perf_counter() - start, 0.1))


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
