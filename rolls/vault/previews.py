"""A plan as plain data: for the preview, which a job hands over as JSON, and for scripts."""

import posixpath
from collections import Counter
from typing import Any

from campaign.models import Character, Scene
from campaign.names import sort_key
from campaign.stored import Json
from rolls.vault.plans import VaultPlan
from rolls.vault.reading import texts_in
from rolls.vault.shapes.base import Shape, Values, Verdict
from rolls.vault.shapes.kinds import SKIP
from rolls.vault.shapes.pages import Pages
from rolls.vault.shapes.people import People
from rolls.vault.shapes.scenes import Handouts, Scenes, clues_in, pictures_in, place_of

_LINES_SHOWN = 20


def report_of(plan: VaultPlan) -> Json:
    """It lists all that the vault holds, whether it changes anything or not."""
    scenes = sorted((each.item.values for each in _of(plan, Scenes)), key=place_of)
    return {
        "pages": [{"title": each.item.values["title"], "kind": each.item.kind} for each in _of(plan, Pages)],
        "scenes": [{"title": each["title"], "clues": [clue.title for clue in clues_in(each)]} for each in scenes],
        "characters": [each.item.values["name"] for each in _of(plan, People)],
        "dangling": plan.vault.dangling,
        "unread": plan.unread,
    }


def preview_of(plan: VaultPlan) -> Json:
    verdicts, choices = {each.item.path: each for each in plan}, plan.vault.choices
    folders: dict[str, list[Json]] = {}
    for path, listed in plan.vault.listed.items():
        note: dict[str, Any] = listed._asdict() | {"path": path, "is_chosen": bool(choices.get(path))}
        if verdict := verdicts.get(path):
            note |= {"state": verdict.state, "clues": [clue.title for clue in clues_in(verdict.item.values)]}
        folders.setdefault(f"{posixpath.dirname(path)}/", []).append(note)
    with_news = {path for path, notes in folders.items() if not all(map(_is_old, notes))}
    for notes in folders.values():
        notes.sort(key=_is_old)
    report = report_of(plan)
    problems: list[Json] = [{"path": path, "causes": causes} for path, causes in plan.problems.items()]
    partial = [each for each in problems if each["path"] in verdicts]
    partial.sort(key=lambda each: verdicts[each["path"]].state == "same")
    return {
        "digest": plan.digest,
        "folders": [
            {"path": path, "choice": choices.get(path, ""), "notes": folders[path], "has_news": path in with_news}
            for path in sorted(folders, key=lambda path: (path not in with_news, sort_key(path)))
        ],
        "notes": sum(len(folders[path]) for path in with_news),
        "counts": {
            **{name: len(report[name]) for name in ("pages", "scenes", "characters")},
            "clues": sum(len(scene["clues"]) for scene in report["scenes"]) + len(_of(plan, Handouts)),
            "pictures": len({key for each in plan for key in pictures_in(each.item.values)}),
        },
        "states": Counter(each.state for each in plan),
        "contested": [
            {"path": each.item.path, "title": str(each.row), "difference": _difference(each, plan)}
            for each in plan
            if each.state == "contested"
        ],
        "renamings": [
            *(
                {"box": path, "old": str(each.row), "new": plan.vault.listed[path].title, "is_note": True}
                | {"is_known": _is_known(each.row)}
                for path, each in plan.renamings.items()
            ),
            *(
                {"box": box, "old": each.old, "new": each.new, "is_known": _is_known(each.part)}
                for box, each in plan.moves.items()
            ),
        ],
        "dangling": report["dangling"],
        "left_out": [each for each in problems if each["path"] not in verdicts],
        "partial": partial,
        "has_new_problems": any(verdicts[each["path"]].state != "same" for each in partial),
    }


def _is_old(note: Json) -> bool:
    return note.get("state") == "same" or note["kind"] == SKIP


def _is_known(row: Any) -> bool:
    if isinstance(row, Scene):
        return row.status in Scene.SHOWN and not row.players_title
    return bool(row.is_player or row.meetings.exists() if isinstance(row, Character) else row.knowledge.exists())


def _difference(verdict: Verdict, plan: VaultPlan) -> list[list[str]]:
    """Return the first lines that replacing would take out, and the first that it would bring in."""
    traits = plan.vault.context.catalog.traits

    def lines(values: Values) -> dict[str, None]:
        changed = {name: values.get(name) for name in verdict.changes if name not in ("picture", "kind")}
        rated = (
            f"{trait.name} {value}"
            for name, value in changed.items()
            if value is not None and (trait := traits.get(name.removeprefix("value.")))
        )
        return dict.fromkeys(filter(None, "\n".join([*texts_in(changed), *rated]).split("\n")))

    old, new = lines(verdict.held), lines(verdict.changes)
    return [[line for line in one if line not in other][:_LINES_SHOWN] for one, other in ((old, new), (new, old))]


def _of(plan: VaultPlan, shape: type[Shape]) -> list[Verdict]:
    return next(verdicts for each, verdicts in plan.verdicts.items() if isinstance(each, shape))
