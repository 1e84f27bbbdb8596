"""The playing scene or the next to play, above the roll on the GM screen."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext

from campaign.explain import explain
from campaign.live.regions import Part
from campaign.models import Clue, Scene
from campaign.refusal import Refusal
from rolls.clues import search
from rolls.play import acts
from rolls.play.table import Table
from rolls.rules.plans import Side
from rolls.rules.search import ReadySearch
from rolls.scenes import stage


def gm_scene(table: Table) -> list[Part]:
    if (scene := table.scene) is None:
        return _offer(table)
    context = {
        "campaign": table.campaign,
        "scene": scene,
        "next": _next(table),
        "fighting": bool(table.fight),
        "pools": table.rules.actions.counts_successes,
        "rolls": [_roll(table, roll, clues) for roll, clues in search.clues_by_roll(table, scene).items()],
    }
    return [(scene.key, render_to_string("scenes/scene.html", context))]


def _offer(table: Table) -> list[Part]:
    if table.fight or (swap := _next(table)) is None:
        return []
    return [("offer", render_to_string("scenes/scene_offer.html", {"campaign": table.campaign, "next": swap}))]


def _next(table: Table) -> stage.Swap | None:
    """A playing scene never leads back to one that was skipped."""
    ahead = table.campaign.scenes.filter(
        status=Scene.Status.PREPARED, order__gte=table.scene.order if table.scene else 0
    )
    scene = ahead.defer("gm_text", "players_text").first()
    return stage.swap_for(table, scene) if scene else None


def name_of(roll: Side) -> str:
    return f"{'+'.join(roll.traits)}@{roll.difficulty}"


def worded(table: Table, roll: Side) -> str:
    words = " + ".join(table.catalog.traits[key].name for key in roll.traits)
    if roll.difficulty is None:
        return words
    return f"{words}, {gettext('difficulty')} {table.rules.actions.label(roll.difficulty)}"


def _roll(table: Table, roll: Side, clues: list[Clue]) -> dict[str, Any]:
    context: dict[str, Any] = {"name": name_of(roll), "words": worded(table, roll)}
    chances = {}
    try:
        if roll.traits:
            context["preview"] = preview = acts.preview(
                table, search.plan_for(table, roll, clues, search.searchers(table))
            )
            assert isinstance(preview.ready, ReadySearch)
            chances = {clue.key: chance for clue, chance in preview.ready.finds}
    except Refusal as refusal:
        context["problem"] = explain(refusal)
    return context | {"clues": [(clue, chances.get(clue.key)) for clue in clues]}
