from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """This is how a value is kept between requests. Nothing is ever invalidated: a key holds all that its value
    depends on. Values are shared between threads, so read them and never change them.
    """

    def __init__(self, size: int) -> None:
        self._box: Callable[[Hashable], list[Value]] = lru_cache(size)(lambda _key: [])

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        box = self._box(key)
        if not box:
            box.append(compute())
        return box[0]

    def find(self, key: Hashable) -> Value | None:
        return next(iter(self._box(key)), None)
