"""Importing a vault, as one journal entry. It is read with no lock held, and a long one is written in short steps."""

from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from django.db import transaction
from django.db.models import Q

from campaign import journal, limits
from campaign.batches import by_weight
from campaign.explain import explain
from campaign.hosting.sharing import leaving_a_gap
from campaign.journal import Author, Recording
from campaign.journal.recorder import Interrupted, extend, refuse_repeat
from campaign.models import Campaign, Entry, Page
from campaign.models.facts import Group, kinds_in
from campaign.models.keys import new_key
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file.steps import Steps, finish
from rolls.vault.entries import Imported, NotesImport, memory_of
from rolls.vault.files import Files
from rolls.vault.plans import VaultPlan, plan_for
from rolls.vault.reading import Choices, in_their_places, reading
from rolls.vault.shapes.base import Shape, Verdict
from rolls.vault.shapes.kinds import KINDS, SKIP, SPLIT
from rolls.vault.shapes.scenes import pictures_in

_NAMED_IN_JOURNAL = 8
# Writing is weighed in characters of text. A row, with its change and its index, takes as long as this many.
_ROW_WEIGHT, _STEP, _AT_ONCE = 2000, 70_000, 200_000
# These name other pages, so they are written last, and together.
_LINKING = (Page.Kind.MAP, Page.Kind.CONCLUSION)
_PLAIN = set(Page.Kind.values).difference(_LINKING)
# Given the path of a note, it says whether that may replace what was edited here.
Consent = Callable[[str], bool]


class Outdated(Exception):
    """The import would not do what its preview showed, but this."""

    def __init__(self, plan: VaultPlan) -> None:
        self.plan = plan


def planning(
    campaign: Campaign, files: Files, choices: Choices | None = None, *, split: bool = False
) -> Steps[VaultPlan]:
    """The choices of earlier imports hold until they are changed."""
    memory = memory_of(campaign)
    known = {
        path: kind
        for path, kind in {**memory.choices, **(choices or {})}.items()
        if kind in ("", SKIP, *KINDS) or (kind == SPLIT and not path.endswith("/"))
    }
    files = in_their_places(files, {each.path for each in memory.seen.values()})
    vault = yield from reading(campaign, files, known, split_long=split)
    return (yield from plan_for(vault, memory))


def importing(
    author: Author,
    files: Files,
    choices: Choices | None = None,
    *,
    replaces: Consent = lambda _path: False,
    renamed: Container[str] = (),
    previewed: str | None = None,
    split: bool = False,
) -> Steps[VaultPlan]:
    """`previewed` is the digest of the plan that the GM saw, and `renamed` the renamings and moves ticked there."""
    campaign = author.campaign
    refuse_repeat(author)
    revision = _revision_of(campaign)
    plan = yield from planning(campaign, files, choices, split=split)
    shown = plan.digest
    if previewed not in (None, shown):
        raise Outdated(plan)
    yield None
    writer = _Writer(plan, replaces, renamed)
    yield None
    yield from writer.storing_pictures()
    with leaving_a_gap(), journal.record(author) as recording:
        # Taking the lock counts as one change.
        if _revision_of(campaign) != revision + 1:
            plan = finish(plan_for(plan.vault, memory_of(campaign)))
            if plan.digest != shown:
                raise Outdated(plan)
            writer = _Writer(plan, replaces, renamed)
        while writer.steps and not recording.changes:
            writer.write_step(recording)
        recording.discard_if_unchanged()
        # Only the last step takes the token, so that the form does not pass for done when it is sent after a stop.
        recording.entry.token = "" if writer.steps else author.token
    if writer.steps:
        yield from _extending(author, recording.entry, writer)
    return plan


def add_notes(campaign: Campaign, files: Files) -> VaultPlan:
    """Build a part of a new campaign, with no entry. Call it inside `journal.unrecorded`."""
    writer = _Writer(plan := finish(planning(campaign, files)), lambda _path: True)
    finish(writer.storing_pictures())
    while writer.steps:
        writer.write_step(Recording(Author(campaign)))
    return plan


def _revision_of(campaign: Campaign) -> int:
    return Campaign.objects.filter(pk=campaign.pk).values_list("revision", flat=True).first() or 0


def _extending(author: Author, entry: Entry, writer: "_Writer") -> Steps[None]:
    """After each step the entry says exactly what has come in, so the import can stop anywhere."""
    total = len(writer.steps)
    while writer.steps:
        yield 1 - len(writer.steps) / total
        verdicts = [each for _, each in writer.steps[0] if each.changes]
        signer = author if len(writer.steps) == 1 else replace(author, token=new_key())
        try:
            with leaving_a_gap(), transaction.atomic():
                with extend(signer, entry) as recording:
                    _require_calm(entry, [each.row.ref for each in verdicts if each.row])
                    writer.write_step(recording)
                # Plain new pages can only be too many, and the plan has counted them.
                if any(each.row or each.item.kind not in _PLAIN for each in verdicts):
                    recording.writes.check()
        except Refusal as refusal:
            raise Interrupted(explain(refusal)) from None


def _require_calm(entry: Entry, refs: list[str]) -> None:
    """Play may go on between two steps, unless it touches these rows. An edit or an undo outdates the plan."""
    meddling = Q(kind__in=[*kinds_in(Group.UPKEEP), *kinds_in(Group.UNDOS)]) | Q(changes__ref__in=refs)
    if entry.campaign.entries.filter(meddling, pk__gt=entry.pk).exists():
        raise Refusal(gettext_noop("Something was edited or undone meanwhile."))


class _Writer:
    """It cuts a plan into steps, and keeps count of what they have written."""

    def __init__(self, plan: VaultPlan, replaces: Consent, renamed: Container[str] = ()) -> None:
        self._plan, self._context = plan, plan.vault.context
        # A note that the GM keeps out changes nothing, and is not remembered.
        self._taken = {each.item.path for each in plan if each.state != "contested" or replaces(each.item.path)}
        chosen = {each.item.path: each._replace(changes={}) for each in plan if each.item.path not in self._taken}
        chosen |= {path: each for path, each in plan.renamings.items() if path in renamed}
        moved_in: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for move in (move for box, move in plan.moves.items() if box in renamed):
            moved_in[move.path][move.name] = move.part.pk
        for each in (each for each in plan if each.item.path in moved_in):
            chosen[each.item.path] = chosen.get(each.item.path, each)._replace(moved_in=moved_in[each.item.path])
        self._unarranged = {
            shape: [chosen.get(each.item.path, each) for each in verdicts] for shape, verdicts in plan.verdicts.items()
        }
        work = [
            (shape, each)
            for shape, verdicts in self._unarranged.items()
            for each in sorted(verdicts, key=lambda each: each.item.kind in _LINKING)
        ]
        self.steps = by_weight(work, [_weight(each) for _, each in work], step=_STEP, at_once=_AT_ONCE)
        self._created, self._titles, self._seen = 0, list[str](), list[str]()

    def storing_pictures(self) -> Steps[None]:
        keys = {key for step in self.steps for _, each in step for key in pictures_in(each.changes)}
        yield from self._context.pictures.storing(self._context.campaign, keys)

    def write_step(self, recording: Recording) -> None:
        for shape, work in groupby(self.steps.pop(0), itemgetter(0)):
            if shape in self._unarranged:
                shape.arrange(self._unarranged.pop(shape))
            verdicts = _on_fresh_rows(shape, [each for _, each in work])
            for (item, old, changes, *_), row in zip(verdicts, shape.save(recording, verdicts), strict=True):
                self._created += old is None
                self._titles += [str(row)[: limits.NAME]] if changes else []
                now = Imported(row.ref, item.digests, item.path)
                if item.path in self._taken and now != self._plan.memory.seen.get(row.ref):
                    self._seen.append(str(now))
        earlier = self._plan.memory.choices
        recording.facts = NotesImport(
            created=self._created,
            updated=len(self._titles) - self._created,
            titles=tuple(self._titles[:_NAMED_IN_JOURNAL]),
            choices={path: kind for path, kind in self._plan.vault.choices.items() if kind != earlier.get(path, "")},
            seen=tuple(self._seen),
            unfinished=bool(self.steps),
        )


def _weight(verdict: Verdict) -> int:
    if not verdict.changes or verdict.item.kind in _LINKING:
        return 0
    return _ROW_WEIGHT + sum(len(str(value)) for value in verdict.changes.values())


def _on_fresh_rows(shape: Shape, verdicts: list[Verdict]) -> list[Verdict]:
    """Play, or a link that followed a rename, may have changed a row since the plan read it."""
    fresh = shape.rows().in_bulk([each.row.pk for each in verdicts if each.row and each.changes])
    return [each._replace(row=fresh.get(each.row.pk, each.row)) if each.row else each for each in verdicts]
