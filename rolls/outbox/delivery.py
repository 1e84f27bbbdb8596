"""One worker at a time brings a destination up to date, and notes how that went."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from django.utils import timezone, translation

from campaign.models import Campaign
from rolls.models.outbox import Destination, SendingProblem

TIMEOUT_SECONDS = 10
# It outlasts a request that stalls at each of its steps, and is renewed before each request.
LEASE = timedelta(seconds=45)
LONGEST_RETRY_SECONDS = 900

Where = TypeVar("Where", bound=Destination)


class Failure(Exception):
    """`seconds` is the delay that the other server asks for."""

    def __init__(self, problem: SendingProblem, seconds: float = 0) -> None:
        super().__init__(problem.value)
        self.problem, self.seconds = problem, seconds


class Later(Exception):
    """Nothing is wrong, but nothing more may be sent before the destination is due."""


class Lost(Exception):
    """The destination has been replaced, or another worker holds it."""


def in_seconds(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def newest_entry(campaign: Campaign) -> int:
    return campaign.entries.order_by("pk").values_list("pk", flat=True).last() or 0


class Delivery(Generic[Where]):
    """`to` must come with its campaign, whose revision is then no newer than anything that is read afterwards."""

    def __init__(self, to: Where) -> None:
        self.to = to

    def note(self, **values: Any) -> None:
        """Save these and renew the lease. Each change of hands moves `held_until`, so a stale holder fails here."""
        values = {"held_until": timezone.now() + LEASE} | values
        if not type(self.to)._default_manager.filter(pk=self.to.pk, held_until=self.to.held_until).update(**values):
            raise Lost
        vars(self.to).update(values)

    def run(self, send: Callable[["Delivery[Where]"], None]) -> None:
        with suppress(Lost), translation.override(self.to.language):
            self.note()
            outcome: dict[str, Any] = {}
            try:
                send(self)
                outcome = {"revision": self.to.campaign.revision, "failures": 0, "problem": ""}
            except Later:
                pass
            except Failure as failure:
                outcome = after_failure(self.to, failure)
            self.note(held_until=timezone.now(), **outcome)


def after_failure(to: Destination, failure: Failure) -> dict[str, Any]:
    seconds = failure.seconds or min(2**to.failures, LONGEST_RETRY_SECONDS)
    return {"failures": to.failures + 1, "problem": failure.problem.value, "due": in_seconds(seconds)}
