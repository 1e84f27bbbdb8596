"""A file as a new campaign: all of it, or nothing. It is built in steps, out of sight, and the last one shows it."""

from contextlib import suppress
from typing import IO

from django.contrib.auth.models import User
from django.db import DatabaseError, IntegrityError

from campaign import journal
from campaign.journal.invariants import problems_of
from campaign.models import Campaign, Entry, Member, Picture
from campaign.models.keys import new_key
from campaign.pictures.store import store
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file import coherence, entries, pictures, workshop
from rolls.campaign_file.deletion import ARRIVING, erasing
from rolls.campaign_file.entries import Read
from rolls.campaign_file.parser import Reader
from rolls.campaign_file.steps import Steps, batches, brief_write
from rolls.campaign_file.table_import import adding_table
from rolls.campaign_file.ties import Ties

# Entries are saved this many at a time, or fewer if they take this many bytes of the file.
_BATCH, _BATCH_BYTES = 40, 2**18


def importing(owner: User, source: IO[bytes], *, any_size: bool = False, key: str = "") -> Steps[Campaign]:
    """`AlreadyDone` if the key is taken.

    It may break rules that older versions did not enforce: `problems_of` then says what to mend.
    """
    if key and Campaign.objects.filter(key=key).exists():
        raise journal.AlreadyDone
    reader = Reader(source, any_size=any_size)
    table = yield from reader.table()
    campaign = Campaign(key=ARRIVING + new_key(), name=table["name"], system=table["system"])
    with workshop.lock_of(campaign.key):
        with brief_write():
            campaign.save()
        try:
            shown = (yield from _adding_pictures(campaign, reader)) if table["pictures"] else {}
            yield from adding_table(campaign, table, shown)
            coherence.refuse_damage(problems_of(campaign), table)
            yield from _adding_journal(campaign, reader, Ties(table))
            _show(campaign, owner, key or new_key())
        except Exception:
            with suppress(DatabaseError):  # What is left stays out of sight, until `sweeping` erases it.
                yield from erasing(campaign)
            raise
    return Campaign._base_manager.get(pk=campaign.pk)


def _show(campaign: Campaign, owner: User, key: str) -> None:
    with brief_write():
        try:
            is_whole = Campaign._base_manager.filter(key=campaign.key).update(key=key)
        except IntegrityError:
            raise journal.AlreadyDone from None
        if not is_whole:
            raise Refusal(gettext_noop("This campaign no longer exists."))
        Member.objects.create(campaign=campaign, user=owner)


def _adding_pictures(campaign: Campaign, reader: Reader) -> Steps[dict[str, Picture]]:
    """Gives them by the keys that they have in the file."""
    added = {}
    for row in reader.rows("pictures"):
        if row:
            place, part = row
            encoded = pictures.read(part["content"], "pictures", place, "content")
            with brief_write():
                # The row that `store` gives keeps the picture's bytes.
                added[part["key"]] = Picture(pk=store(campaign, encoded).pk)
        yield reader.share_done
    return added


def _adding_journal(campaign: Campaign, reader: Reader, ties: Ties) -> Steps[None]:
    waiting: dict[int, Entry] = {}
    saved_through = 0
    for row in reader.rows("journal"):
        if row:
            place, written = row
            read = entries.read(written, "journal", place)
            waiting[place] = entry = _entry(campaign, read)
            undone = ties.see(place, read.line)
            if undone or len(waiting) == _BATCH or reader.bytes_given - saved_through > _BATCH_BYTES:
                _save(campaign, waiting)
                saved_through = reader.bytes_given
            for keys in batches(undone, _BATCH):
                with brief_write():
                    campaign.entries.filter(key__in=keys).update(undone_by=entry)
        yield reader.share_done
    _save(campaign, waiting)
    ties.require_all_met()


def _entry(campaign: Campaign, read: Read) -> Entry:
    """The file holds no row changes, so there is nothing that Undo could put back."""
    line = read.line
    entry = Entry(
        campaign=campaign, key=line.key, created=line.at, actor=line.by, audience=line.audience, undoable=False
    )
    entry.keep(read.facts, read.told)
    return entry


def _save(campaign: Campaign, waiting: dict[int, Entry]) -> None:
    """`waiting` is by place in the journal, and is emptied."""
    earlier = campaign.entries.filter(key__in=[entry.key for entry in waiting.values()])
    taken = {*coherence.RESERVED, *earlier.values_list("key", flat=True)}
    for place, entry in waiting.items():
        if entry.key in taken:
            raise coherence.key_in_use(entry.key, "journal", place, "key")
        taken.add(entry.key)
    with brief_write():
        Entry.objects.bulk_create(waiting.values())
    waiting.clear()
