"""An undone entry stands again where it was, with the same dice. Nothing is rolled or worked out anew."""

from django.db.models import Q

from campaign.batches import batches
from campaign.journal.as_text import headline
from campaign.journal.corrections import correct_again
from campaign.journal.invariants import Broken, Writes
from campaign.journal.recorder import Author, record, require_open
from campaign.journal.restoration import replay
from campaign.journal.undo import Blocked, blockers_of, standing_changed
from campaign.models import Campaign, Entry
from campaign.models.facts import Group, Quote
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.stored import Count

_BATCH = 400
_NEVER = gettext_noop("This entry cannot be restored.")


class Redo(Quote):
    KIND, GROUP = "redo", Group.UNDOS

    # This many earlier entries were restored with the quoted one.
    along: Count = 0


def last_undone(campaign: Campaign, actor: str) -> Entry:
    """Return the newest of the entries that this GM undid last."""
    undone = campaign.entries.filter(undoable=True, undone_by__isnull=False, undone_by__actor=actor)
    return or_refuse(undone.order_by("-undone_by_id", "-pk").first(), gettext_noop("There is nothing to restore."))


def foresee(entry: Entry, *, secret: bool) -> list[Entry]:
    """Return the entry and the earlier ones that were undone with it, oldest first, or name what is in their way."""
    if not entry.undoable:
        raise Refusal(_NEVER)
    if entry.stands:
        raise Refusal(gettext_noop("This entry has already been restored."))
    coming = list(entry.campaign.entries.filter(undone_by=entry.undone_by_id, pk__lte=entry.pk).order_by("pk"))
    require_open(secret and any(each.audience == EVERYONE for each in coming))
    for each in coming:
        if later := blockers_of(each):
            message = gettext_noop("This entry no longer fits, because of a later one. Undo that first: %(entry)s")
            raise Refusal(message, entry=headline(later[-1].for_gm))
        if earlier := _undone_ground(each):
            message = gettext_noop("This entry depends on one that is undone. Restore that first: %(entry)s")
            raise Refusal(message, entry=headline(earlier.for_gm))
    return coming


def _undone_ground(entry: Entry) -> Entry | None:
    """Return an earlier entry that this one built on, and that a later undo has taken back."""
    undone = entry.campaign.entries.filter(pk__lt=entry.pk, undone_by__gt=entry.undone_by_id).order_by("pk")
    if not undone.exists():
        return None
    uses = entry.uses.split()
    grounds = [
        Q(changes__ref__in=entry.changes.values("ref")),
        Q(key__in=[ref.removeprefix("entry:") for ref in uses if ref.startswith("entry:")]),
        *(Q(changes__ref__in=refs, changes__before__isnull=True) for refs in batches(uses, _BATCH)),
    ]
    return next(filter(None, (undone.filter(ground).first() for ground in grounds)), None)


def redo(author: Author, key: str, along_with: frozenset[str] = frozenset()) -> Entry:
    """`along_with` holds the keys of the earlier entries that the GM has agreed to restore too."""
    with record(author) as recording:
        entry = or_refuse(author.campaign.entries.filter(key=key).first(), _NEVER)
        coming = foresee(entry, secret=author.secret)
        try:
            with Writes(author.campaign).checked() as writes:
                for each in coming:
                    replay(each, writes)
                    correct_again(recording, each)
        except Broken as broken:
            message = gettext_noop("Restoring this would break a rule. %(problem)s")
            raise Refusal(message, problem=broken.findings[0].breach[0].sentence) from None
        if any(each.key not in along_with for each in coming[:-1]):
            raise Blocked(entry, coming[:-1])
        Entry.objects.filter(pk__in=[each.pk for each in coming]).update(undone_by=None)
        recording.restores = coming
        recording.revises += coming
        recording.entry.undoable = False
        recording.facts = Redo.quoting(entry.for_gm, along=len(coming) - 1)
        standing_changed.send(Entry, campaign=author.campaign, entries=coming, stand=True)
    return recording.entry
