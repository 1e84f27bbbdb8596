from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from campaign.index.texts import catch_up
from campaign.journal.followers import follow
from campaign.journal.invariants import Writes
from campaign.journal.pace import require_pace
from campaign.journal.patches import shorten
from campaign.live.hub import hub
from campaign.models import Campaign, Change, Entry, direct
from campaign.models.facts import Edit, Facts, Group, kinds_in, read_facts
from campaign.models.journal import EVERYONE, GM_ONLY
from campaign.models.journalled import Journalled, Keyed, Values, witnessed_by
from campaign.refusal import Refusal, gettext_noop
from campaign.text.markdown import public


@dataclass(frozen=True)
class Author:
    """This says who acts, and where. Two acts with the same token are one act sent twice."""

    campaign: Campaign
    name: str = ""
    token: str = ""
    is_player: bool = False
    # The GM's screen is in its Secret state, so the table is told nothing of what this author does.
    secret: bool = False


class AlreadyDone(Exception):
    """This token has been used: the first sending did the work."""


class Interrupted(Refusal):
    """Only the first steps of a long import are written."""

    def __init__(self, cause: str) -> None:
        message = gettext_noop(
            "The import stopped midway. %(cause)s What came in is kept: import again for the rest, or undo it."
        )
        super().__init__(message, cause=cause)


class Recording:
    """This is the entry being written, unless `facts` is left unset. Call `tell` if players may know of it."""

    def __init__(self, author: Author) -> None:
        self.entry = Entry.now(campaign=author.campaign, actor=author.name, token=author.token)
        self.author = author
        self.facts: Facts | None = None
        self._told: Facts | None = None
        self.changes: list[Change] = []
        self.undoes: list[Entry] = []
        self.restores: list[Entry] = []
        self.revises: list[Entry] = []
        self.writes = Writes(author.campaign)
        self._uses: set[str] = set()
        self._discarded = False
        self._under: Entry | None = None

    def tell(self, told: Facts, *, secret: bool = False, audience: str = EVERYONE) -> None:
        """Give the entry a players' version. A secret keeps it, for the day it is revealed.

        Words for one player alone are no secret from that player, so they go even from a secret author.
        """
        if told.words and (kept := self.entry.to_tell(told, told.words)) != told.words:
            secret = secret or (told.needs_words and not kept and not public(told.words).strip())
            told = told.reworded(kept)
        self._told = told
        self.entry.audience = GM_ONLY if secret or (self.author.secret and audience == EVERYONE) else audience

    def use(self, *rows: Journalled | Entry) -> None:
        """While this entry stands, the creation of these rows cannot be undone."""
        self._uses.update(row.ref for row in rows)

    def file_under(self, post: str) -> None:
        """This entry settles what the post with this key asked for. With no key, it settles no post."""
        if post and (entry := self.author.campaign.entries.filter(key=post).first()):
            self._under = entry
            self.use(entry)

    def rely_on_wording(self, *rows: Keyed) -> None:
        """Undoing an earlier edit must not hand the players words that were taken out before they were told."""
        edits = self.author.campaign.entries.filter(kind__in=kinds_in(Group.UPKEEP), undone_by=None)
        self.use(*edits.filter(changes__ref__in=[row.ref for row in rows]).only("key"))

    def claim(self, ref: str) -> None:
        """Entries with the same claim are undone newest first, even if they share no row."""
        self.changes.append(Change(ref=ref))

    def discard_if_unchanged(self) -> None:
        self._discarded = not self.changes

    def saw(self, row: Journalled, before: Values | None, after: Values | None) -> None:
        self.changes.append(Change(ref=row.ref, model=row._meta.label_lower, row=row.pk, before=before, after=after))
        self.writes.saw(row, after)
        self._uses.update(row.refs_in(before or {}), row.refs_in(after or {}))
        for field in row._meta.concrete_fields:
            model = field.related_model
            if isinstance(model, type) and issubclass(model, Keyed) and model is not Campaign:
                # A row that is put back needs its parents too, hence `before`.
                for values in (before, after):
                    if values and values.get(field.attname):
                        self._uses.add(f"{model._meta.label_lower}#{values[field.attname]}")

    def write(self) -> None:
        if self._discarded or self.facts is None:
            assert not self.changes
            refuse_repeat(self.author)
            return
        entry = self.entry
        if self.author.is_player:
            require_pace(entry)
        if post := self._under:
            self.facts = self.facts.model_copy(update={"under": post.key})
            # The table must not learn that there was a post for the GM alone.
            if self._told and post.audience in (EVERYONE, entry.audience):
                self._told = self._told.model_copy(update={"under": post.key})
        entry.keep(self._signed(self.facts), self._told and self._signed(self._told))
        # Pydantic takes the rules' plain dataclasses on trust, but checks them when they are read.
        read_facts(entry.kind, entry.format, entry.facts)
        entry.uses = " ".join(sorted(self._uses))
        entry.save(force_insert=True)
        self._write_changes()
        for undone in self.undoes:
            undone.undone_by = entry
        if self.undoes:
            Entry.objects.bulk_update(self.undoes, ["undone_by"])
        if self.revises:
            Entry.objects.filter(pk__in=[each.pk for each in self.revises]).update(revised_by=entry)

    def add_to(self, entry: Entry) -> None:
        assert self.facts
        self.entry, entry.token = entry, self.author.token
        self._write_changes()
        entry.keep(self.facts, None)
        entry.uses = " ".join(sorted(self._uses.union(entry.uses.split())))
        entry.save(update_fields=["facts", "facts_index", "token", "uses"])

    def _write_changes(self) -> None:
        for change in self.changes:
            change.entry = self.entry
            shorten(change)
        Change.objects.bulk_create(self.changes)

    def _signed(self, facts: Facts) -> Facts:
        by_player = self.author.is_player and isinstance(facts, Edit)
        return facts.model_copy(update={"by_player": True}) if by_player else facts


@contextmanager
def locked(campaign: Campaign) -> Iterator[None]:
    """Lock the campaign to change what is not journalled: seats, members, private notes, pins and requests."""
    with write_lock(campaign):
        yield
        _mark_table_changed(campaign)


@contextmanager
def record(author: Author) -> Iterator[Recording]:
    """Lock the campaign, capture each save and delete, check them and append one entry, in one transaction."""
    recording = Recording(author)
    try:
        with write_lock(author.campaign):
            with witnessed_by(recording), recording.writes.checked():
                yield recording
                undone = recording.undoes + recording.restores
                follow(author.campaign, recording.changes, undone, recording.rely_on_wording)
            recording.write()
            if recording.changes or recording.undoes or recording.revises or recording.entry.is_private:
                _mark_table_changed(author.campaign)
    except (IntegrityError, Refusal):
        refuse_repeat(author)
        raise


@contextmanager
def extend(author: Author, entry: Entry) -> Iterator[Recording]:
    """Add changes to an entry that is too long to write at once. No invariant is checked, as that would be as long.

    The entry takes the new facts, and the author's token: it must differ at each step for the entry to be drawn again.
    """
    recording = Recording(author)
    with write_lock(author.campaign):
        with witnessed_by(recording):
            yield recording
            follow(author.campaign, recording.changes, [], recording.rely_on_wording)
        recording.add_to(entry)
        _mark_table_changed(author.campaign)


def require_open(secret: bool) -> None:
    """Refuse to do in secret an act whose whole purpose is to show something to the table."""
    if secret:
        raise Refusal(gettext_noop("The players would see this, so it cannot be done in secret."))


def entries_by(author: Author) -> QuerySet[Entry]:
    """Return the entry that has this token, if any. Without the exclusion, SQLite would read the whole journal."""
    return author.campaign.entries.filter(token=author.token).exclude(token="")


def refuse_repeat(author: Author) -> None:
    """Call it on a failure: a repeat trips the token's constraint, or is refused because its work is already done."""
    if author.token and entries_by(author).exists():
        raise AlreadyDone


@contextmanager
def unrecorded() -> Iterator[None]:
    """Allow writes with no entry, for making, importing or deleting a whole campaign."""
    with witnessed_by(None):
        yield
    catch_up()


@contextmanager
def write_lock(campaign: Campaign) -> Iterator[None]:
    """Admit one writer at a time to a campaign, by updating its row. Open pages are woken after the commit."""
    is_outermost = transaction.get_autocommit()
    with transaction.atomic():
        # A deleted campaign loses its key at once, and its row only when all the rest is erased.
        if not direct.update(Campaign, "revision = revision + 1", id=campaign.pk, key=campaign.key):
            raise Refusal(gettext_noop("This campaign no longer exists."))
        yield
        catch_up()
        transaction.on_commit(partial(hub.wake, campaign.pk, wait=is_outermost))


def _mark_table_changed(campaign: Campaign) -> None:
    direct.update(Campaign, "table_revision = revision", id=campaign.pk)
