"""What seldom changes in play is kept between requests: traits, gear, house rules, ratings and what is carried.

Every write to one of those gives the campaign a new random `stamp`, in the same transaction, and a shelf belongs to
one stamp. So this is only a cache: processes need not tell each other anything, and a rollback leaves nothing wrong.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeVar, cast

from campaign.models import Campaign, direct

Value = TypeVar("Value")


@lru_cache(maxsize=256)
def _shelves_of(campaign_id: int) -> Callable[[str], dict[Hashable, Any]]:
    """By stamp. Only the last one asked for is kept: each point of Willpower spent makes a new one."""
    return lru_cache(maxsize=1)(lambda _stamp: {})


class Shelf:
    """What it gives is shared between threads: read it, never change it."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign_id = campaign.pk
        self._stamp = self._present_stamp()
        self._kept = _shelves_of(campaign.pk)(self._stamp)

    def get(self, name: Hashable, load: Callable[[], Value]) -> Value:
        return self.get_each(name, [0], lambda _: {0: load()})[0]

    def get_each(
        self, name: Hashable, ids: Iterable[int], load: Callable[[list[int]], dict[int, Value]]
    ) -> dict[int, Value]:
        """`load` must give a value for each id."""
        found = {each: self._kept.get((name, each)) for each in ids}
        if missing := [each for each, value in found.items() if value is None]:
            loaded = load(missing)
            found |= loaded
            if self._present_stamp() == self._stamp:
                self._kept.update({(name, each): value for each, value in loaded.items()})
        return cast("dict[int, Value]", found)

    def _present_stamp(self) -> str:
        return str(direct.values(Campaign, "stamp", id=self._campaign_id))
