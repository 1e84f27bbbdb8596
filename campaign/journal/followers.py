"""A follower keeps rows that are derived from others, such as an index, in step with every act and every undo.

A feature declares its followers in its `index` module. What is built with no entry, as a demo or an imported campaign
is, ends with `catch_up`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from campaign.batches import batches
from campaign.models import Campaign, Change, Entry
from campaign.models.declarations import rows_of
from campaign.models.journalled import Journalled, Keyed

_BATCH = 200


class Touched(NamedTuple):
    """The rows with these keys were made, changed or deleted."""

    campaign: Campaign
    model: type[Journalled]
    keys: list[str]
    # An act did it, and not an undo or a catching up, so the follower may add changes of its own to the entry.
    by_act: bool = False
    # It is that act's `Recording.rely_on_wording`.
    rely_on_wording: Callable[..., None] | None = None
    # By key, it holds the former values of the columns that the act changed.
    before: Mapping[str, Mapping[str, Any]] = {}

    @property
    def rows(self) -> Any:
        """Return those that still exist."""
        return rows_of(self.model, self.campaign).filter(key__in=self.keys)


Follower = Callable[[Touched], None]
_followers: list[tuple[type[Journalled], set[str], Follower]] = []


def follower(watched: Mapping[type[Journalled], str]) -> Callable[[Follower], Follower]:
    """`watched` names the fields that it depends on, with spaces between. Only keyed rows are caught up with."""

    def declare(function: Follower) -> Follower:
        for model, names in watched.items():
            _followers.append((model, {getattr(model, name).field.attname for name in names.split()}, function))
        return function

    return declare


def follow(campaign: Campaign, changes: list[Change], undone: list[Entry], rely: Callable[..., None]) -> None:
    """`changes` grows as followers add to the entry, and those changes are followed in their turn.

    `undone` holds the entries that have just been undone or restored.
    """
    if undone:
        labels = {model._meta.label_lower for model, _, _ in _followers}
        taken_back = Change.objects.filter(entry__in=undone, model__in=labels)
        _tell(campaign, taken_back.only("model", "ref", "before").iterator())
    followed = 0
    while fresh := changes[followed:]:
        followed = len(changes)
        _tell(campaign, fresh, rely)


def catching_up(campaign: Campaign, only: Follower | None = None) -> Iterator[Callable[[], None]]:
    """Yield short steps that together follow the whole campaign."""
    for model, _, function in _followers:
        if only in (None, function) and issubclass(model, Keyed):
            for keys in batches(list(rows_of(model, campaign).values_list("key", flat=True)), _BATCH):
                yield partial(function, Touched(campaign, model, keys))


def catch_up(campaign: Campaign, only: Follower | None = None) -> None:
    for step in catching_up(campaign, only):
        step()


def _tell(campaign: Campaign, changes: Iterable[Change], rely: Callable[..., None] | None = None) -> None:
    touched: defaultdict[int, dict[str, dict[str, Any]]] = defaultdict(dict)
    for change in changes:
        for place, (model, columns, _) in enumerate(_followers):
            # A creation has no `before`, and that of a deletion holds every column.
            if change.model == model._meta.label_lower and (not change.before or columns & change.before.keys()):
                key, before = change.ref.partition(":")[2], (rely and change.before) or {}
                touched[place][key] = before | touched[place].get(key, {})
    for place, keys in sorted(touched.items()):
        model, _, function = _followers[place]
        for batch in batches(keys, _BATCH):
            function(Touched(campaign, model, batch, rely is not None, rely, keys))
