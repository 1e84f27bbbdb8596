"""Undo puts rows back as they were. It compares entries, never values, and never rolls again."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.lookups import IsNull
from django.dispatch import Signal

from campaign import limits
from campaign.journal.corrections import take_back_corrections
from campaign.journal.invariants import Broken, Writes, reliances
from campaign.journal.recorder import Author, record
from campaign.journal.restoration import restore
from campaign.models import Campaign, Change, Entry
from campaign.models.facts import Group, Quote
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.stored import Count

# This is sent, with the `campaign`, when `entries` have been undone or, if they now `stand`, restored.
standing_changed = Signal()

# An undo is tried this many times, each time with more of the later entries that stand in its way.
_TRIALS = 5
_PAGE = 250
_OUT_OF_REACH = gettext_noop("Undo reaches back %(limit)s entries, and this one is older. Edit by hand instead.")
_TOO_MANY = gettext_noop(
    "More than %(limit)s later entries depend on this one. Undo the later ones first, or edit by hand instead."
)


class Undo(Quote):
    KIND, GROUP = "undo", Group.UNDOS

    # This many later entries were undone with the quoted one.
    along: Count = 0

    def labels(self) -> tuple[str, ...]:
        return ("undone",)


class Blocked(Refusal):
    """Later entries depend on this one, and can be undone along with it. If it is undone, they are the earlier
    ones that would be restored with it.

    `breach` words the rule that undoing it without them would break, if there is one.
    """

    def __init__(self, entry: Entry, blockers: list[Entry], breach: str = "") -> None:
        super().__init__(gettext_noop("Later entries depend on this one."))
        self.entry = entry
        self.blockers = blockers
        self.breach = breach


class _Touch(NamedTuple):
    ref: str
    row: str
    created: bool
    deleted: bool


def newest_standing(campaign: Campaign, actor: str) -> Entry:
    entry = campaign.entries.filter(undoable=True, undone_by=None, actor=actor).order_by("-pk").first()
    return or_refuse(entry, gettext_noop("There is nothing to undo."))


def undo(author: Author, key: str, along_with: frozenset[str] = frozenset()) -> Entry:
    """`along_with` holds the keys of the later entries that the GM has agreed to undo too."""
    with record(author) as recording:
        entry = author.campaign.entries.filter(key=key).first()
        if entry is None or not entry.undoable:
            raise Refusal(gettext_noop("This entry cannot be undone."))
        if not entry.stands:
            raise Refusal(gettext_noop("This entry has already been undone."))
        undone, breach = _take_back(entry)
        blockers = undone[:-1]
        # This is raised only now, so that what is offered is known to work. Raising cancels it all.
        if any(blocker.key not in along_with for blocker in blockers):
            raise Blocked(entry, blockers, breach)
        recording.entry.undoable = False
        recording.facts = Undo.quoting(entry.for_gm, along=len(blockers))
        recording.undoes = undone
        take_back_corrections(recording)
        standing_changed.send(Entry, campaign=author.campaign, entries=undone, stand=False)
    return recording.entry


def _take_back(entry: Entry) -> tuple[list[Entry], str]:
    """Undo the entry with its blockers, and with the later entries that would otherwise break a rule.

    Return them all, newest first, and the wording of that rule.
    """
    causes: set[int] = set()
    breach = ""
    for _ in range(_TRIALS):
        undone = [*blockers_of(entry, causes), entry]
        try:
            with transaction.atomic(), Writes(entry.campaign).checked() as writes:
                for each in undone:
                    restore(each, writes)
            return undone, breach
        except Broken as broken:
            breach = broken.findings[0].breach[0].sentence
            if not (found := _causes(broken, _later(entry).exclude(pk__in=[each.pk for each in undone]))):
                break
            causes |= found
    message = gettext_noop("Undoing this would break a rule. %(problem)s Change that first, or edit by hand instead.")
    raise Refusal(message, problem=breach)


def _causes(broken: Broken, later: QuerySet[Entry]) -> set[int]:
    """Find, for each breach, the newest of these entries that wrote one of the fields at stake."""
    at_stake = [
        [(each.row._meta.label_lower, each.row.pk, column) for each in breach for column in watched[type(each.row)]]
        for breach, watched in broken.findings
    ]
    changes = Change.objects.filter(entry__in=later, model__in={model for each in at_stake for model, _, _ in each})
    newest = {
        (model, row, column): pk
        for pk, model, row, after in changes.order_by("pk").values_list("entry", "model", "row", "after")
        for column in after or ()
    }
    return {max(newest.get(field, 0) for field in fields) for fields in at_stake} - {0}


def _later(entry: Entry) -> QuerySet[Entry]:
    return entry.campaign.entries.filter(pk__gt=entry.pk, undoable=True, undone_by=None)


def blockers_of(entry: Entry, also: Container[int] = ()) -> list[Entry]:
    """Return the standing entries that must go with this one or with `also`, directly or not, newest first."""
    changed: set[str] = set()
    created = {entry.ref}
    used: set[str] = set()

    def follow(touches: list[_Touch], uses: str) -> None:
        used.update(uses.split())
        for touch in touches:
            changed.add(touch.ref)
            if touch.created:
                created.update((touch.ref, touch.row))

    own = _touches(entry.changes.all())[entry.pk]
    if not own and not entry.may_be_revealed:
        return []
    if entry.campaign.entries.filter(pk__gt=entry.pk)[limits.UNDO_REACH :].exists():
        raise Refusal(_OUT_OF_REACH, limit=limits.UNDO_REACH)
    follow(own, entry.uses)
    blocking = []
    relying = {pk for find in reliances for pk in find(entry)}
    for pk, key, uses, touches in _with_touches(_later(entry)):
        # A row cannot be put back under a parent that has since been deleted.
        in_the_way = any(touch.ref in changed or (touch.deleted and touch.row in used) for touch in touches)
        if in_the_way or pk in also or pk in relying or not created.isdisjoint(uses.split()):
            blocking.append(pk)
            if len(blocking) > limits.UNDONE_ALONG:
                raise Refusal(_TOO_MANY, limit=limits.UNDONE_ALONG)
            created.add(Entry(key=key).ref)
            follow(touches, uses)
    return sorted(Entry.objects.in_bulk(blocking).values(), key=lambda blocker: -blocker.pk)


def _with_touches(entries: QuerySet[Entry]) -> Iterator[tuple[int, str, str, list[_Touch]]]:
    """Yield the entries oldest first, and a page at a time, so that a refusal need not read them all."""
    after = 0
    while page := list(entries.filter(pk__gt=after).order_by("pk").values_list("pk", "key", "uses")[:_PAGE]):
        touches = _touches(Change.objects.filter(entry__in=[pk for pk, _, _ in page]))
        yield from ((pk, key, uses, touches[pk]) for pk, key, uses in page)
        after = page[-1][0]


def _touches(changes: QuerySet[Change]) -> defaultdict[int, list[_Touch]]:
    """Group what the changes touched by entry. Their values are not read: a long journal holds megabytes of them."""
    found = defaultdict(list)
    rows = changes.values_list("entry", "ref", "model", "row", IsNull(F("before"), True), IsNull(F("after"), True))
    for pk, ref, model, row, no_before, no_after in rows:
        found[pk].append(_Touch(ref, f"{model}#{row}", no_before and not no_after, no_after and not no_before))
    return found
