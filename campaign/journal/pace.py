"""One player cannot flood the journal. The entries themselves are the count, so it holds for any number of workers."""

from datetime import timedelta

from django.utils import timezone

from campaign import limits
from campaign.models import Entry, direct
from campaign.refusal import Refusal, gettext_noop

_TOO_FAST = gettext_noop(
    "A player can do at most %(limit)s things in a minute, so this was not done. Wait a moment, then try again."
)


def require_pace(entry: Entry) -> None:
    """Call it under the campaign's lock, before the entry is saved."""
    now, most = timezone.now(), limits.SEAT_ENTRIES_A_MINUTE
    since, looked_at = now - timedelta(minutes=1), most
    # No index holds the time, so a filter on it would read the whole journal. Look back only as far as needed.
    while True:
        newest = direct.values(Entry, "actor created", newest=looked_at, campaign_id=entry.campaign_id)
        # An imported journal, or a clock that was set back, can leave entries in the future.
        recent = [actor for actor, created in newest if since < created <= now]
        if recent.count(entry.actor) >= most:
            raise Refusal(_TOO_FAST, limit=most)
        if len(newest) < looked_at or not since < newest[-1][1] <= now:
            return
        looked_at *= 4
