"""A campaign leaves in one small transaction. Its rows, which nobody can reach any more, are then erased in steps."""

from typing import Any

from django.db.models import QuerySet

from campaign import journal
from campaign.models import Campaign, Change, Character, Clue, Entry, Invitation, Knowledge, Picture, Scene
from campaign.models.campaigns import OFFSTAGE
from campaign.models.keys import new_key
from rolls.campaign_file import workshop
from rolls.campaign_file.steps import Steps, brief_write
from rolls.models import Fight, Task

# How the key of a campaign begins while it is being imported, and while it is being erased.
ARRIVING, LEAVING = f"{OFFSTAGE}in-", f"{OFFSTAGE}out-"
_ROWS = 100
# What a campaign may hold much of, besides its journal, and how many go in one step. A character takes its sheet along.
_MANY = {Knowledge: _ROWS, Clue: 20, Fight: _ROWS, Task: _ROWS, Character: 5, Scene: 20, Picture: 1}


def withdraw(campaign: Campaign) -> None:
    """The lock waits for a roll in progress, then wakes the open streams, which find their seat or their GM gone."""
    with journal.locked(campaign), journal.unrecorded():
        campaign.members.all().delete()
        campaign.seats.all().delete()
        Invitation.objects.filter(campaign=campaign).delete()
        _row(campaign).update(key=LEAVING + new_key())


def erasing(campaign: Campaign) -> Steps[None]:
    """For a campaign that has been withdrawn, or never arrived. It can be stopped anywhere, and begun again."""
    workshop.drop_exports(campaign)
    entries = Entry.objects.filter(campaign=campaign)
    total = entries.count()
    done = 0
    while keys := list(entries.order_by("pk").values_list("pk", flat=True)[:_ROWS]):
        # One entry, such as an import of sheets, can hold very many changes.
        yield from _emptying(Change.objects.filter(entry__in=keys), 5 * _ROWS)
        with brief_write():
            Entry.objects.filter(pk__in=keys).only("pk").delete()
        done += len(keys)
        yield done / max(total, done)
    for model, size in _MANY.items():
        yield from _emptying(model._base_manager.filter(campaign=campaign), size)
    with brief_write():
        _row(campaign).delete()


def sweeping() -> Steps[None]:
    """Erases what a process that died left of an import or of a deletion."""
    workshop.tidy()
    for key in list(Campaign._base_manager.filter(key__startswith=ARRIVING).values_list("key", flat=True)):
        if not workshop.is_running(key):
            # The import can then no longer succeed, even if it is still running on another machine.
            Campaign._base_manager.filter(key=key).update(key=LEAVING + new_key())
    for campaign in Campaign._base_manager.filter(key__startswith=LEAVING):
        yield from erasing(campaign)


def _row(campaign: Campaign) -> QuerySet[Campaign]:
    return Campaign._base_manager.filter(pk=campaign.pk)


def _emptying(rows: QuerySet[Any], size: int) -> Steps[None]:
    while keys := list(rows.order_by().values_list("pk", flat=True)[:size]):
        with brief_write():
            rows.model._base_manager.filter(pk__in=keys).delete()
        yield None
