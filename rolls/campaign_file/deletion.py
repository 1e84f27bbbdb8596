"""A campaign leaves in one small transaction. Its rows, which nobody can reach any more, are then erased in steps."""

from collections.abc import Iterator
from typing import Any

from django.db.models import CASCADE, DO_NOTHING, SET_NULL, BinaryField, ForeignKey, QuerySet

from campaign import journal
from campaign.models import Campaign, Entry, Invitation, direct
from campaign.models.campaigns import OFFSTAGE
from campaign.models.declarations import Model, declared_models
from campaign.models.keys import new_key
from rolls.campaign_file import job_files
from rolls.campaign_file.steps import Steps, brief_write

# A campaign's key begins with one of these while it is being imported or erased.
ARRIVING, LEAVING = f"{OFFSTAGE}in-", f"{OFFSTAGE}out-"
_ROWS = 300


def withdraw(campaign: Campaign) -> None:
    """The lock waits for a roll in progress, then wakes the open streams, which find their seat or their GM gone."""
    with journal.locked(campaign), journal.unrecorded():
        campaign.members.all().delete()
        campaign.seats.all().delete()
        Invitation.objects.filter(campaign=campaign).delete()
        _row(campaign).update(key=LEAVING + new_key())


def erasing(campaign: Campaign) -> Steps[None]:
    """Erase a campaign that was withdrawn, or never arrived. This can be stopped anywhere, and begun again."""
    job_files.drop_exports(campaign)
    total, done = campaign.entries.count(), 0
    for model, count in _emptying(_row(campaign)):
        done += count if model is Entry else 0
        yield done / max(total, done, 1)


def sweeping() -> Steps[None]:
    """Erase what a process that died left of an import or of a deletion."""
    job_files.tidy()
    for key in list(Campaign._base_manager.filter(key__startswith=ARRIVING).values_list("key", flat=True)):
        if not job_files.is_running(key):
            # The import can then no longer succeed, even if it is still running on another machine.
            Campaign._base_manager.filter(key=key).update(key=LEAVING + new_key())
    for campaign in Campaign._base_manager.filter(key__startswith=LEAVING):
        yield from erasing(campaign)


def _row(campaign: Campaign) -> QuerySet[Campaign]:
    return Campaign._base_manager.filter(pk=campaign.pk)


def _emptying(rows: QuerySet[Any]) -> Iterator[tuple[Model, int]]:
    """Delete these rows a batch at a time, each after the rows that need it, and yield how many went."""
    model = rows.model
    # Going from the last model to the first, most rows are gone before those that they link to.
    links = [
        field
        for other in reversed(declared_models())
        for field in other._meta.fields
        if isinstance(field, ForeignKey)
        and field.related_model is model
        and field.remote_field.on_delete is not DO_NOTHING
    ]
    size = 1 if any(isinstance(field, BinaryField) for field in model._meta.fields) else _ROWS
    while keys := list(rows.order_by().values_list("pk", flat=True)[:size]):
        linked = {link: link.model._base_manager.filter(**{f"{link.name}__in": keys}) for link in links}
        for link in links:
            if link.remote_field.on_delete is CASCADE:
                yield from _emptying(linked[link])
        with brief_write():
            for link in links:
                if link.remote_field.on_delete is SET_NULL:
                    linked[link].update(**{link.name: None})
            direct.delete(model, keys)
        yield model, len(keys)
