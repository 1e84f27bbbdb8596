"""A live page is a few regions, each a list of parts. Only the parts whose HTML changed are sent."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from campaign.models import Campaign

Part = tuple[str, str]
Regions = dict[str, list[Part]]
Value = TypeVar("Value")


class Dismissed(Exception):
    """The reader may no longer follow this campaign."""


class Moment:
    """This is one look at a campaign, shared by all its streams so that each audience is rendered once."""

    def __init__(self, campaign: Campaign, previous: "Moment | None" = None) -> None:
        self.campaign = campaign
        self._known: dict[Hashable, Any] = {}
        same_table = previous and previous.campaign.table_revision == campaign.table_revision
        self._lasting: dict[Hashable, Any] = previous._lasting if previous and same_table else {}
        same_story = previous and previous.campaign.story_revision == campaign.story_revision
        self._story: dict[Hashable, Any] = previous._story if previous and same_story else {}

    def once(self, name: Hashable, compute: Callable[[], Value]) -> Value:
        return _remembered(self._known, name, compute)

    def while_unchanged(self, name: Hashable, compute: Callable[[], Value]) -> Value:
        """Compute once what does not read the journal, and keep it through rolls that change nothing else."""
        return _remembered(self._lasting, name, compute)

    def while_story_stands(self, name: Hashable, compute: Callable[[], Value]) -> Value:
        """Compute once what depends only on rows that `story_changed` follows, and keep it through wounds too."""
        return _remembered(self._story, name, compute)


def _remembered(known: dict[Hashable, Any], name: Hashable, compute: Callable[[], Value]) -> Value:
    if name not in known:
        known[name] = compute()
    return cast("Value", known[name])


@dataclass(eq=False)
class Subscription:
    """An authorised view hands this to the stream. The callables run in a thread and may use the database."""

    campaign_id: int
    language: str
    render: Callable[[Moment], Regions]
    # The players' pages are updated before the GM's.
    served_last: bool = False
    on_open: Callable[[], None] = lambda: None
    on_heartbeat: Callable[[], None] = lambda: None
    on_close: Callable[[], None] = lambda: None
    # A page that polls has this called each time, in place of the three above.
    on_poll: Callable[[], None] = lambda: None
    # The page wants an early heartbeat, to learn whether a small event gets through.
    is_probed: bool = False
    sent: Regions = field(default_factory=dict)

    def news(self, moment: Moment) -> bytes:
        """Return the event that brings the page up to date. With nothing to say it is empty: silence keeps secrets."""
        regions = self.render(moment)
        changed = {}
        for name, parts in regions.items():
            if parts != self.sent.get(name):
                known = dict(self.sent.get(name, ()))
                changed[name] = [[key] if known.get(key) == html else [key, html] for key, html in parts]
        self.sent = regions
        return f"data: {json.dumps(changed, ensure_ascii=False)}\n\n".encode() if changed else b""
