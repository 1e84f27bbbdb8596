"""What the TV shows, and the GM's reminder of it."""

from django.template.loader import render_to_string

from campaign.access.seats import Visit
from campaign.codex.sights import as_revealed
from campaign.live.regions import Regions
from rolls.models import Showing
from rolls.play.drawing import draw
from rolls.play.table import Table
from rolls.tv.services import SOURCES, showing_in


def for_gm(table: Table) -> Regions:
    showing = showing_in(table.campaign)
    context = {"campaign": table.campaign, "showing": showing, "image": _image(table, showing)}
    return {"tv": [draw("tv", "tv/parts.html#for-gm", context)] if showing else []}


def for_seat(table: Table, visit: Visit) -> Regions:
    if visit.character_key:
        return {}
    image = _image(table, showing_in(table.campaign))
    return {"stage": [draw("stage", "tv/parts.html#stage", {"image": image})] if image else []}


def _image(table: Table, showing: Showing | None) -> str:
    if showing is None:
        return ""
    if (source := SOURCES.get(showing.kind)) and source.draw:
        row = source.rows(table.campaign).filter(key=showing.subject).first()
        return source.draw(row) if row else ""
    context = {"picture": showing.picture, "masking": as_revealed(showing.picture)}
    return render_to_string("tv/parts.html#picture", context) if showing.picture else ""
