"""One player cannot flood the journal. The entries themselves are the count, so it holds for any number of workers."""

from datetime import timedelta

from django.utils import timezone

from campaign import limits
from campaign.models import Change, Character, Entry, direct
from campaign.refusal import Refusal, gettext_noop

_TOO_FAST = gettext_noop(
    "A player can do at most %(limit)s things in a minute, so this was not done. Wait a moment, then try again."
)


def require_pace(entry: Entry) -> None:
    """Call it under the campaign's lock, before the entry is saved."""
    recent, most = _last_minute(entry.campaign_id), limits.SEAT_ENTRIES_A_MINUTE
    if len(recent) < most:
        return
    # An entry is signed with the character's name, which its player may have changed meanwhile.
    names = {entry.actor}
    changes = Change.objects.filter(entry__in=recent, model=Character._meta.label_lower).order_by("-pk")
    for before, after in changes.values_list("before", "after"):
        if before and after and after.get("name") in names:
            names.add(before["name"])
    if sum(actor in names for actor in recent.values()) >= most:
        raise Refusal(_TOO_FAST, limit=most)


def _last_minute(campaign_id: int) -> dict[int, str]:
    """Map the last minute's entries to their authors. No index holds the time, so a filter would read them all."""
    now, looked_at = timezone.now(), limits.SEAT_ENTRIES_A_MINUTE
    since = now - timedelta(minutes=1)
    while True:
        newest = direct.values(Entry, "id actor created", newest=looked_at, campaign_id=campaign_id)
        # An imported journal, or a clock that was set back, can leave entries in the future.
        recent = {pk: actor for pk, actor, created in newest if since < created <= now}
        if len(newest) < looked_at or newest[-1][0] not in recent:
            return recent
        looked_at *= 4
