"""What a vault would change in a campaign. Each value is compared with the row's, and with the last import's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from campaign.batches import batches
from campaign.explain import explain
from campaign.models import Page
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file.steps import Steps
from rolls.vault.entries import Imported, Memory
from rolls.vault.notes import digest_of
from rolls.vault.reading import Vault
from rolls.vault.shapes.base import Shape, StatedRow, Values, Verdict
from rolls.vault.shapes.scenes import ORDER

_BATCH = 50
_REMOVED = gettext_noop("This was deleted or archived here. It stays out until its note changes.")


@dataclass(frozen=True)
class VaultPlan:
    vault: Vault
    memory: Memory
    verdicts: dict[Shape, list[Verdict]]
    # These files were read but give nothing, each for its cause.
    left_out: list[tuple[str, str]]

    def __iter__(self) -> Iterator[Verdict]:
        return (verdict for verdicts in self.verdicts.values() for verdict in verdicts)

    @property
    def unread(self) -> list[str]:
        problems = sorted(dict.fromkeys([*self.vault.context.unread, *self.left_out]), key=lambda each: each[0])
        return [explain(Refusal("%(where)s: %(problem)s", where=path, problem=cause)) for path, cause in problems]

    @property
    def digest(self) -> str:
        """An import is refused unless it would do what its preview showed."""
        return digest_of([(each.item.path, each.item.kind, each.state, list(each.changes)) for each in self])


def plan_for(vault: Vault, memory: Memory) -> Steps[VaultPlan]:
    plan, seen = VaultPlan(vault, memory, {}, []), memory.seen
    for shape, items in vault.items.items():
        ids, renamed, count = _matches(shape, items, seen) if items else ({}, set(), 0)
        stored: dict[int, tuple[Any, Values]] = {}
        for batch in batches(ids.values(), _BATCH):
            rows = list(shape.rows().filter(pk__in=batch))
            stored |= {row.pk: (row, held) for row, held in zip(rows, shape.held(rows), strict=True)}
            yield None
        verdicts = plan.verdicts[shape] = []
        sort = f"{shape.model._meta.model_name}:"
        imported = {each.path: each.digests for each in seen.values() if each.ref.startswith(sort)}
        for item in items:
            yield None
            if ids.get(item.path) in stored:
                row, held = stored[ids[item.path]]
                verdict = _verdict(item, row, held, seen.get(row.ref))
                verdicts.append(_renaming(verdict, shape.titled_by) if item.path in renamed else verdict)
            elif item.path in imported and imported[item.path] == item.digests:
                plan.left_out.append((item.path, explain(Refusal(_REMOVED))))
            elif (count := count + 1) <= shape.most:
                verdicts.append(Verdict(item, None, item.values, "new"))
            else:
                plan.left_out.append((item.path, explain(Refusal(shape.too_many, limit=shape.most))))
    return plan


def _matches(shape: Shape, items: list[StatedRow], seen: dict[str, Imported]) -> tuple[dict[str, int], set[str], int]:
    """Return, by path, the id of each item's row, then the paths of renamed notes, and how many rows there are.

    It is the row that came from that path, or else one that has its title, or else the one it was exported from.
    """
    by_path, by_title = {}, defaultdict(list)
    origin = "origin" if shape.model is Page else "key"
    rows = list(shape.rows().values_list("pk", "key", shape.titled_by, origin))
    for pk, key, title, path in rows:
        last = seen.get(f"{shape.model._meta.model_name}:{key}")
        by_path[last.path if last else path] = pk
        by_title[fold(title)].append(pk)
    ids = {item.path: by_path[item.path] for item in items if item.path in by_path}
    taken = set(ids.values())
    for item in (item for item in items if rows and item.path not in ids):
        if free := next((pk for pk in by_title[fold(item.values[shape.titled_by])] if pk not in taken), None):
            ids[item.path] = free
            taken.add(free)
    left = {key: pk for pk, key, *_ in rows if pk not in taken}
    renamed = {item.path: left.pop(item.row_key) for item in items if item.path not in ids and item.row_key in left}
    return ids | renamed, set(renamed), len(rows)


def _renaming(verdict: Verdict, titled_by: str) -> Verdict:
    """A note that was also edited may be a copy, made to write about something else, so the GM is asked."""
    item, title = verdict.item, verdict.item.values[titled_by]
    is_sure = item.is_as_exported and verdict.state == "same"
    changes = verdict.changes | {titled_by: title}
    return Verdict(item, verdict.row, changes, "changed" if is_sure else "contested", renames=True)


def _verdict(item: StatedRow, row: Any, held: Values, last: Imported | None) -> Verdict:
    is_as_exported = bool(item.exported_from) and item.exported_from == digest_of(held)
    if is_as_exported and item.is_as_exported:
        return Verdict(item, row, {}, "same")
    # A note of the same title in another folder may be about something else, so it replaces nothing unasked.
    is_same_note = last and (f"/{last.path}".endswith(f"/{item.path}") or item.path.endswith(f"/{last.path}"))
    before = set(last.digests.split()) if last and is_same_note else set()
    changes = {name: value for name, value in item.values.items() if value != held.get(name)}
    if is_as_exported:
        return Verdict(item, row, changes, "changed" if changes else "same")
    if before:
        changes = {name: value for name, value in changes.items() if digest_of((name, value)) not in before}
        # A note always states its texts, so one that is now blank was erased here. A blank figure may just be unstated.
        written = [name for name in changes if held.get(name) or (held.get(name) == "" and "." not in name)]
        edited = [name for name in written if digest_of((name, held[name])) not in before]
    else:
        # What the note leaves empty, it does not mean to erase.
        changes = {name: value for name, value in changes.items() if value not in ("", []) and name != ORDER}
        edited = list(changes)
    # A scene's number in the vault is not its place among the campaign's, so the two cannot disagree.
    return Verdict(item, row, changes, "contested" if set(edited) - {ORDER} else "changed" if changes else "same")
