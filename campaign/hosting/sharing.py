"""Long work leaves the database and the processor to the other tables, which must not wait for it."""

import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import django
from django.conf import settings
from django.db import connection
from django.utils import translation

from campaign.children import Value, in_child

# This is a little more than the longest that SQLite waits between two tries.
_LONGEST_GAP_SECONDS = 0.12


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


def apart(function: Callable[..., Value], *arguments: object, writes: bool) -> Value:
    """Call it in a child process that has Django, this database and this language. That takes 0.5 s to start."""
    if connection.in_atomic_block:
        return function(*arguments)  # No other process sees what this transaction has written.
    call = pickle.dumps((function, arguments))
    answer: Value = in_child(
        _with_django, connection.settings_dict, translation.get_language(), call, is_awaited=writes
    )
    return answer


def _with_django(database: dict[str, Any], language: str, call: bytes) -> Any:
    settings.DATABASES = {"default": database}
    django.setup()
    translation.activate(language)
    function, arguments = pickle.loads(call)  # noqa: S301  Models cannot be unpickled any sooner.
    return function(*arguments)
