"""A file as a new campaign: all of it, or nothing. It is built in steps, out of sight, and the last one shows it."""

from base64 import b64decode
from contextlib import suppress
from string import whitespace
from typing import IO

from django.contrib.auth.models import User
from django.db import DatabaseError, IntegrityError

from campaign import journal
from campaign.batches import batches
from campaign.journal.followers import catching_up
from campaign.journal.invariants import problems_of
from campaign.models import Campaign, Entry, Member, Picture, direct
from campaign.models.keys import new_key
from campaign.pictures.encoding import Encoded, as_it_is, encode
from campaign.pictures.store import store
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file import coherence, entries, job_files
from rolls.campaign_file.coherence import JournalLinks
from rolls.campaign_file.deletion import ARRIVING, erasing
from rolls.campaign_file.entries import CheckedEntry
from rolls.campaign_file.faults import FileFault, Step
from rolls.campaign_file.parser import FileReader
from rolls.campaign_file.steps import Steps, brief_write
from rolls.campaign_file.tables import TableImport

# Entries are saved this many at a time, or fewer if they take this many bytes of the file.
_BATCH, _BATCH_BYTES = 120, 2**18


def importing(owner: User, source: IO[bytes], *, any_size: bool = False, key: str = "") -> Steps[Campaign]:
    """Raise `AlreadyDone` if the key is taken.

    The campaign may break rules that older versions did not enforce: `problems_of` then says what to mend.
    """
    if key and Campaign.objects.filter(key=key).exists():
        raise journal.AlreadyDone
    reader = FileReader(source, any_size=any_size)
    table = yield from reader.table()
    links, hidden_key = coherence.verify(table), ARRIVING + new_key()
    with job_files.lock_of(hidden_key):
        saved = TableImport(table, hidden_key)
        campaign = saved.campaign
        try:
            if table["pictures"]:
                saved.pks_by_key[Picture] = yield from _adding_pictures(campaign, reader)
            yield from saved.saving()
            coherence.refuse_damage(problems_of(campaign), saved.places)
            yield from _adding_journal(campaign, reader, links)
            for step in catching_up(campaign):
                with brief_write():
                    step()
                yield None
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


def _adding_pictures(campaign: Campaign, reader: FileReader) -> Steps[dict[str, int]]:
    """Return their primary keys, by the keys that they have in the file."""
    added = {}
    for row in reader.rows("pictures"):
        if row:
            place, part = row
            encoded = _picture(part["content"], "pictures", place, "content")
            with brief_write():
                added[part["key"]] = store(campaign, encoded).pk
        yield reader.share_done
    return added


def _picture(content: str, *path: Step) -> Encoded:
    """It is checked as an upload is, since a file may have been edited by anyone."""
    try:
        # Base64 tools break their output into lines.
        data = b64decode(content.encode("ascii").translate(None, whitespace.encode()), validate=True)
    except ValueError:
        raise FileFault(Refusal(gettext_noop("A picture in Base64 is expected here.")), *path) from None
    try:
        # It comes before the rows that would say whether it is a map.
        return as_it_is(data, is_map=True) or encode(data)
    except Refusal as refusal:
        raise FileFault(refusal, *path) from None


def _adding_journal(campaign: Campaign, reader: FileReader, links: JournalLinks) -> Steps[None]:
    waiting: dict[int, Entry] = {}
    saved_through = 0
    for row in reader.rows("journal"):
        if row:
            place, written = row
            read = entries.read(written, "journal", place)
            waiting[place] = _entry(campaign, read)
            undone = links.see(place, read.line)
            if undone or len(waiting) == _BATCH or reader.bytes_given - saved_through > _BATCH_BYTES:
                _save(campaign, waiting)
                saved_through = reader.bytes_given
            for keys in batches(undone, _BATCH):
                with brief_write():
                    campaign.entries.filter(key__in=keys).update(undone_by=campaign.entries.get(key=read.line.key))
        yield reader.share_done
    _save(campaign, waiting)
    links.require_all_met()


def _entry(campaign: Campaign, read: CheckedEntry) -> Entry:
    """The file holds no row changes, so there is nothing that Undo could put back."""
    line = read.line
    entry = Entry(
        campaign=campaign, key=line.key, created=line.at, actor=line.by, audience=line.audience, undoable=False
    )
    entry.keep(read.facts, read.told)
    return entry


def _save(campaign: Campaign, waiting: dict[int, Entry]) -> None:
    """Save and forget the entries in `waiting`, where they go by their place in the journal."""
    try:
        with brief_write():
            direct.insert(Entry, waiting.values())
    except IntegrityError:
        taken = set(campaign.entries.values_list("key", flat=True))
        for place, entry in waiting.items():
            if entry.key in taken:
                raise coherence.key_in_use(entry.key, "journal", place, "key") from None
            taken.add(entry.key)
        raise
    waiting.clear()
