"""The playing scene and the clues that a seat knows. Nothing here may depend on any other scene or clue."""

from itertools import groupby

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import get_language

from campaign.access.seats import Visit
from campaign.live.regions import Part, Regions
from campaign.memo import Memo
from campaign.models import Scene
from rolls.clues.services import Known, known_to
from rolls.play.table import Table

# Older clues come as a title, and their text when they are opened, so that a long campaign's page stays light.
MOST_WHOLE = 12

# With 200 known clues, not drawing them again saves 100 ms of each change at the table.
_cards = Memo[str](4096)


def scene_regions(table: Table, visit: Visit) -> Regions:
    clues: list[Part] = []
    learnt = known_to(table.knowledge, visit.character_key)
    whole = {known.clue.key for known in learnt[:MOST_WHOLE]}
    for title, run in groupby(learnt, _heading):
        cards = [(known.clue.key, card(known, visit, whole=known.clue.key in whole)) for known in run]
        if title or clues:
            part = f"above-{cards[-1][0]}"
            clues.append((part, render_to_string("scenes/for_players.html#heading", {"part": part, "title": title})))
        clues += cards
    scene: list[Part] = (
        [("scene", render_to_string("scenes/for_players.html#scene", {"scene": table.scene}))] if table.scene else []
    )
    regions = {"scene": scene, "clues": clues}
    if not visit.character_key:
        # The shared screen shows the scene's words in its middle, while it has no result to show there.
        words = table.scene.players_text if table.scene else ""
        setting = format_html('<p class="prose" data-part="setting">{}</p>', words)
        regions["setting"] = [("setting", setting)] if words else []
    return regions


def _heading(known: Known) -> str:
    """A clue may be given before its scene is played, and must not give the title away."""
    scene = known.clue.scene
    return scene.title if scene and scene.status in Scene.SHOWN else ""


def card(known: Known, visit: Visit, *, whole: bool) -> str:
    clue = known.clue
    context = {"known": known, "clue": clue, "seat": visit.seat, "whole": whole}
    key = (visit.seat.key, get_language(), whole, clue.key, clue.title, clue.text, clue.picture_id, repr(known[1:]))
    return _cards.get(key, lambda: render_to_string("scenes/for_players.html#clue", context))
