"""The playing scene or the next to play, in the middle of the GM screen."""

from typing import Any

from django.utils.html import format_html

from campaign.access.seats import Visit
from campaign.codex import drawing
from campaign.codex.viewers import Viewer
from campaign.live.regions import Regions
from campaign.models import Scene
from rolls.play.drawing import draw
from rolls.play.table import Table
from rolls.scenes import stage


def for_gm(table: Table) -> Regions:
    scene, fighting = table.scene, bool(table.fight)
    context: dict[str, Any] = {"campaign": table.campaign, "next": _next(table) if scene or not fighting else None}
    if scene is None:
        return {"scene": [draw("offer", "scenes/scene_offer.html", context)] if context["next"] else []}
    context |= {"table": table, "scene": scene, "pools": table.rules.actions.counts_successes}
    return {"scene": [draw(scene.key, "scenes/scene.html", context)]}


def for_story(table: Table, visit: Visit) -> Regions:
    """The shared screen shows the scene's words in its middle, while it has no result to show there."""
    if table.scene is None:
        return {"scene": [], "setting": []}
    text = drawing.draw(table.scene.players_text, Viewer.at(visit.seat))
    setting = format_html('<div class="prose text" data-part="setting">{}</div>', text)
    return {
        "scene": [draw("scene", "scenes/for_players.html", {"scene": table.scene, "text": text})],
        "setting": [("setting", setting)] if text and not visit.character_key else [],
    }


def _next(table: Table) -> stage.Swap | None:
    """A playing scene never leads back to one that was skipped, and one that was made up leads nowhere."""
    if table.scene and table.scene.improvised:
        return None
    ahead = table.campaign.scenes.filter(
        status=Scene.Status.PREPARED, order__gte=table.scene.order if table.scene else 0
    )
    scene = ahead.defer("gm_text", "players_text").first()
    return stage.swap_for(table, scene) if scene else None
