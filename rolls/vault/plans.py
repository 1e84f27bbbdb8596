"""What a vault would change in a campaign. Each value is compared with the row's, and with the last import's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import dirname
from typing import Any, NamedTuple

from campaign.batches import batches
from campaign.explain import explain
from campaign.models import Page
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file.steps import Steps
from rolls.vault.entries import Imported, Memory
from rolls.vault.notes import digest_of, paragraphs
from rolls.vault.reading import Vault
from rolls.vault.renames import Departed, Move, moves_among
from rolls.vault.shapes.base import Shape, State, StatedRow, Values, Verdict, about
from rolls.vault.shapes.scenes import ORDER

_BATCH = 50
# In a text that players read, a paragraph may be secret only because of what stands above it, so none is merged.
_FOR_THE_GM, _MOST_ADDED = {"gm_notes", "gm_text"}, 50
_REMOVED = gettext_noop("This was deleted or archived here. It stays out until its note changes.")


@dataclass(frozen=True)
class VaultPlan:
    vault: Vault
    memory: Memory
    verdicts: dict[Shape, list[Verdict]] = field(default_factory=dict)
    # These files were read but give nothing, each for its cause.
    left_out: list[tuple[str, str]] = field(default_factory=list)
    # By its path, this is what a new note does instead, if the GM agrees that it is an old one renamed.
    renamings: dict[str, Verdict] = field(default_factory=dict)
    moves: dict[str, Move] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Verdict]:
        return (verdict for verdicts in self.verdicts.values() for verdict in verdicts)

    @property
    def problems(self) -> dict[str, list[str]]:
        """By path, say what was not read. Of a note that is left out, only the cause of that matters."""
        found = defaultdict(list)
        for path, cause in dict.fromkeys(self.vault.context.unread):
            found[path].append(cause)
        return dict(sorted((found | {path: [cause] for path, cause in self.left_out}).items()))

    @property
    def unread(self) -> list[str]:
        return [explain(about(path, cause)) for path, causes in self.problems.items() for cause in causes]

    @property
    def digest(self) -> str:
        """An import is refused unless it would do what its preview showed."""
        verdicts = [*self, *self.renamings.values()]
        shown = [(one.item.path, one.item.kind, one.state, str(one.row), *one.changes) for one in verdicts]
        return digest_of([shown, [(box, move.part.key) for box, move in self.moves.items()]])


def plan_for(vault: Vault, memory: Memory) -> Steps[VaultPlan]:
    plan, seen = VaultPlan(vault, memory), memory.seen
    for shape, items in vault.items.items():
        verdicts = plan.verdicts[shape] = []
        if not items:
            continue
        matches = _matches(shape, items, seen)
        gone = [pk for path, pk in matches.vacated.items() if path not in vault.listed]
        stored: dict[int, tuple[Any, Values]] = {}
        departed, count = Departed(shape), matches.rows
        for batch in batches([*matches.ids.values(), *gone], _BATCH):
            rows = list(shape.rows().filter(pk__in=batch))
            stored |= {row.pk: (row, held) for row, held in zip(rows, shape.held(rows), strict=True)}
            yield None
        for pk in filter(stored.__contains__, gone):
            departed.add(pk, stored[pk][1])
            yield None
        for item in items:
            yield None
            if item.path in matches.removed:
                plan.left_out.append((item.path, explain(Refusal(_REMOVED))))
            elif matches.ids.get(item.path) in stored:
                row, held = stored[matches.ids[item.path]]
                if refusal := shape.refusal_of(item, row):
                    plan.left_out.append((item.path, explain(refusal)))
                    continue
                verdict = _verdict(item, row, held, seen.get(row.ref))
                verdicts.append(_renaming(verdict, shape.titled_by) if item.path in matches.renamed else verdict)
            elif (count := count + 1) <= shape.most:
                verdicts.append(Verdict(item, None, item.values, "new"))
                if (like := departed.take_like(item.values)) and not shape.refusal_of(item, stored[like][0]):
                    row, held = stored[like]
                    verdict = _verdict(item, row, held, seen[row.ref]._replace(path=item.path))
                    plan.renamings[item.path] = _renaming(verdict, shape.titled_by)._replace(state="changed")
            else:
                plan.left_out.append((item.path, explain(Refusal(shape.too_many, limit=shape.most))))
        plan.moves.update(moves_among(shape, [plan.renamings.get(each.item.path, each) for each in verdicts], stored))
    return plan


class _Matches(NamedTuple):
    # By the path of an item, this gives the id of its row.
    ids: dict[str, int]
    renamed: set[str]
    # These notes have not changed since their rows were deleted or archived.
    removed: set[str]
    # By the path that it came from, this gives the id of each unmatched row in the folder of a new note.
    vacated: dict[str, int]
    rows: int


def _matches(shape: Shape, items: list[StatedRow], seen: dict[str, Imported]) -> _Matches:
    """An item's row came from its path, or else has its title, or else is the one that it was exported from."""
    by_path, by_title, sort = {}, defaultdict(list), f"{shape.model._meta.model_name}:"
    origin = "origin" if shape.model is Page else "key"
    rows = list(shape.rows().values_list("pk", "key", shape.titled_by, origin))
    for pk, key, title, path in rows:
        last = seen.get(sort + key)
        by_path[last.path if last else path] = pk
        by_title[fold(title)].append(pk)
    ids = {item.path: by_path[item.path] for item in items if item.path in by_path}
    imported = {each.path: each.digests for each in seen.values() if each.ref.startswith(sort)}
    removed = {item.path for item in items if item.path not in ids and imported.get(item.path) == item.digests}
    items = [item for item in items if rows and item.path not in ids and item.path not in removed]
    taken = set(ids.values())
    for item in items:
        if free := next((pk for pk in by_title[fold(item.values[shape.titled_by])] if pk not in taken), None):
            ids[item.path] = free
            taken.add(free)
    left = {key: pk for pk, key, *_ in rows if pk not in taken}
    renamed = {item.path: left.pop(item.row_key) for item in items if item.path not in ids and item.row_key in left}
    ids |= renamed
    # A picture has no kind, and no text to know it by.
    folders = {dirname(item.path) for item in items if item.kind and item.path not in ids}
    paths = {seen[sort + key].path: pk for key, pk in left.items() if sort + key in seen}
    vacated = {path: pk for path, pk in paths.items() if dirname(path) in folders}
    return _Matches(ids, set(renamed), removed, vacated, len(rows))


def _renaming(verdict: Verdict, titled_by: str) -> Verdict:
    """A note that was also edited may be a copy, made to write about something else, so the GM is asked."""
    item, title = verdict.item, verdict.item.values[titled_by]
    is_sure = item.is_as_exported and verdict.state == "same"
    changes = verdict.changes | {titled_by: title}
    return verdict._replace(changes=changes, state="changed" if is_sure else "contested", renames=True)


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
        for name in set(edited) & _FOR_THE_GM:
            if (merged := _merged(row, name, held[name], changes[name], before)) is not None:
                changes[name] = merged
                edited.remove(name)
        changes = {name: value for name, value in changes.items() if value != held.get(name)}
    else:
        # What the note leaves empty, it does not mean to erase.
        changes = {name: value for name, value in changes.items() if value not in ("", []) and name != ORDER}
        edited = list(changes)
    # A scene's number in the vault is not its place among the campaign's, so the two cannot disagree.
    state: State = "contested" if set(edited) - {ORDER} else "changed" if changes else "same"
    return Verdict(item, row, changes, state, held=held)


def _merged(row: Any, name: str, held: str, stated: str, before: set[str]) -> str | None:
    """Return the note's text, then the paragraphs that were added here, if nothing else was edited and they fit."""
    pieces = held.split("\n\n")
    for count in range(len(pieces))[-_MOST_ADDED:]:
        if digest_of((name, "\n\n".join(pieces[:count]))) in before:
            merged = paragraphs(stated, *(each for each in pieces[count:] if each not in stated.split("\n\n")))
            return merged if len(merged) <= row._meta.get_field(name).max_length else None
    return None
