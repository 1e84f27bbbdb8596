from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, islice
from typing import TypeVar

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Yield lists of at most `size` items. Python has `itertools.batched` only from 3.12."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def by_weight(items: Sequence[Item], weights: Sequence[int], *, step: int, at_once: int) -> list[list[Item]]:
    """Cut the items into lists that weigh about a `step` each, unless all of them may go `at_once`."""
    size = step if sum(weights) > at_once else at_once + 1
    cuts = groupby(zip(accumulate(weights), items, strict=True), lambda each: each[0] // size)
    return [[item for _, item in cut] for _, cut in cuts]
