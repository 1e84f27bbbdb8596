"""Importing a vault, as one journal entry. All that is slow happens before the campaign is locked."""

from collections.abc import Callable

from campaign import journal, limits
from campaign.journal import Author, Recording
from campaign.journal.recorder import refuse_repeat
from campaign.models import Campaign
from rolls.campaign_file.steps import Steps, finish
from rolls.vault.entries import Imported, Memory, NotesImport, memory_of
from rolls.vault.files import Files
from rolls.vault.plans import VaultPlan, Verdict, digests_of, plan_for
from rolls.vault.reading import Choices, in_their_places, reading
from rolls.vault.shapes.base import Step
from rolls.vault.shapes.kinds import KINDS, SKIP, SPLIT
from rolls.vault.shapes.scenes import pictures_in

_NAMED_IN_JOURNAL = 8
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
    return plan_for(vault, memory.seen)


def importing(
    author: Author,
    files: Files,
    choices: Choices | None = None,
    *,
    replaces: Consent = lambda _path: False,
    previewed: str | None = None,
    split: bool = False,
) -> Steps[VaultPlan]:
    """`previewed` is the digest of the plan that the GM saw."""
    campaign = author.campaign
    refuse_repeat(author)
    revision = _revision_of(campaign)
    plan = yield from planning(campaign, files, choices, split=split)
    shown = plan.digest
    if previewed not in (None, shown):
        raise Outdated(plan)
    yield from _storing_pictures(plan, replaces)
    with journal.record(author) as recording:
        memory = memory_of(campaign)
        # Taking the lock counts as one change.
        if _revision_of(campaign) != revision + 1:
            plan = plan_for(plan.vault, memory.seen)
            if plan.digest != shown:
                raise Outdated(plan)
        recording.facts = _write(recording, plan, memory, replaces)
        recording.discard_if_unchanged()
    return plan


def add_notes(campaign: Campaign, files: Files) -> VaultPlan:
    """Build a part of a new campaign, with no entry. Call it inside `journal.unrecorded`."""
    plan = finish(planning(campaign, files))
    finish(_storing_pictures(plan, lambda _path: True))
    _write(Recording(Author(campaign)), plan, Memory({}, {}), lambda _path: True)
    return plan


def _revision_of(campaign: Campaign) -> int:
    return Campaign.objects.filter(pk=campaign.pk).values_list("revision", flat=True).first() or 0


def _is_taken(verdict: Verdict, replaces: Consent) -> bool:
    return verdict.state != "contested" or replaces(verdict.item.path)


def _storing_pictures(plan: VaultPlan, replaces: Consent) -> Steps[None]:
    keys = {key for verdict in plan if _is_taken(verdict, replaces) for key in pictures_in(verdict.changes)}
    yield from plan.vault.context.pictures.storing(plan.vault.context.campaign, keys)


def _write(recording: Recording, plan: VaultPlan, memory: Memory, replaces: Consent) -> NotesImport:
    seen, written = [], []
    for shape, verdicts in plan.verdicts.items():
        steps = [
            Step(
                each.item.path,
                each.row,
                each.item.values,
                each.changes if _is_taken(each, replaces) else {},
                each.renames,
            )
            for each in verdicts
        ]
        for verdict, step, row in zip(verdicts, steps, shape.save(recording, steps) if steps else [], strict=True):
            written += [(row, step.row is None)] if step.changes else []
            now = Imported(row.ref, digests_of(step.stated), step.path)
            if _is_taken(verdict, replaces) and now != memory.seen.get(row.ref):
                seen.append(str(now))
    created = sum(is_new for _, is_new in written)
    return NotesImport(
        created=created,
        updated=len(written) - created,
        titles=tuple(str(row)[: limits.NAME] for row, _ in written[:_NAMED_IN_JOURNAL]),
        choices={path: kind for path, kind in plan.vault.choices.items() if kind != memory.choices.get(path, "")},
        seen=tuple(seen),
    )
