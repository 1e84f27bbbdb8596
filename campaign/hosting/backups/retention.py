"""Automatic backups of every age are kept, within a share of the disk."""

from collections.abc import Callable, Hashable
from datetime import datetime, timedelta
from itertools import accumulate, chain, zip_longest

from campaign.hosting.backups.snapshots import Backup, Sort

LAST, EVENINGS, DAYS, MONTHS = 10, 5, 7, 12
# What came just before a deletion or a migration is in no later backup, and its loss may take weeks to notice.
PRECAUTIONS, PRECAUTION_AGE = {Sort.DELETION, Sort.MIGRATION}, timedelta(days=90)
SHARE_OF_DISK = 0.1
WHATEVER_THEIR_SIZE = 3


def room_for(backups: list[Backup], total: int, free: int) -> float:
    """Return the bytes that backups may take. On a crowded disk, they leave at least as much free as they take."""
    return min(total * SHARE_OF_DISK, (free + sum(backup.size for backup in backups)) / 2)


def kept(backups: list[Backup], now: datetime, room: float) -> set[Backup]:
    """Choose among `backups`, given oldest first. The series take turns, so a lack of room thins them all alike."""
    newest_first = backups[::-1]
    series = (
        newest_first[:LAST],
        # The head of every other series can date from today, and so from after today's mishap.
        [each for each in newest_first if each.made.date() < now.date()][:1],
        [each for each in newest_first if each.sort in PRECAUTIONS and now - each.made < PRECAUTION_AGE],
        [each for each in newest_first if each.sort == Sort.EVENING][:EVENINGS],
        _first_of_each(backups, datetime.date)[:DAYS],
        _first_of_each(backups, lambda made: (made.year, made.month))[:MONTHS],
    )
    ranked = list(dict.fromkeys(filter(None, chain(*zip_longest(*series)))))
    fitting = sum(size <= room for size in accumulate(backup.size for backup in ranked))
    return set(ranked[: max(fitting, WHATEVER_THEIR_SIZE)])


def _first_of_each(backups: list[Backup], period: Callable[[datetime], Hashable]) -> list[Backup]:
    """Return each period's first backup, latest period first. It dates from before that period's mishaps."""
    return list({period(backup.made): backup for backup in reversed(backups)}.values())
