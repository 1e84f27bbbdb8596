from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Yield lists of at most `size` items. Python has `itertools.batched` only from 3.12."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
