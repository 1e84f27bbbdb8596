"""A heavy job is a generator. Between two of its steps it holds no transaction, so it can wait or change threads."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from django.db import connection, transaction

from campaign import journal
from campaign.hosting.sharing import leaving_a_gap

Result = TypeVar("Result")
# After each step it yields how much of it is done, from 0 to 1, or None if it has no news of that.
Steps = Generator[float | None, None, Result]


def finish(steps: Steps[Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return cast("Result", end.value)


def watched(steps: Steps[Result], see: Callable[[float | None], object]) -> Steps[Result]:
    while True:
        try:
            done = next(steps)
        except StopIteration as end:
            return cast("Result", end.value)
        see(done)
        yield done


def in_percent(steps: Steps[Result], show: Callable[[int], object]) -> Steps[Result]:
    """`show` is called each time that the figure rises."""
    shown = -1

    def see(done: float | None) -> None:
        nonlocal shown
        if (percent := int(100 * (done or 0))) > shown:
            show(shown := percent)

    return watched(steps, see)


@contextmanager
def brief_write() -> Iterator[None]:
    with leaving_a_gap(), transaction.atomic(), journal.unrecorded():
        yield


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
