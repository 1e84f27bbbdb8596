"""The playing scene and the clues that a seat knows. Nothing here may depend on any other scene or clue."""

from itertools import groupby

from django.template.loader import render_to_string

from campaign.live.regions import Part, Regions
from campaign.models import Scene
from campaign.scenes.knowledge import Known, known_to
from campaign.seats.access import Visit
from rolls.play.table import Table


def scene_regions(table: Table, visit: Visit) -> Regions:
    clues: list[Part] = []
    for title, run in groupby(known_to(table.knowledge, visit.character_key), _heading):
        cards = [(known.clue.key, _card(known, visit)) for known in run]
        if title or clues:
            part = f"above-{cards[-1][0]}"
            clues.append((part, render_to_string("scenes/for_players.html#heading", {"part": part, "title": title})))
        clues += cards
    scene: list[Part] = (
        [("scene", render_to_string("scenes/for_players.html#scene", {"scene": table.scene}))] if table.scene else []
    )
    return {"scene": scene, "clues": clues}


def _heading(known: Known) -> str:
    """A clue may be given before its scene is played, and must not give the title away."""
    scene = known.clue.scene
    return scene.title if scene and scene.status != Scene.Status.PREPARED else ""


def _card(known: Known, visit: Visit) -> str:
    return render_to_string("scenes/for_players.html#clue", {"known": known, "clue": known.clue, "seat": visit.seat})
