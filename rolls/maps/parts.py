"""A map in the notebooks, in its tab, and beside the journal while the TV shows it."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign.access.seats import Visit
from campaign.codex.drawing import link
from campaign.codex.links import Found
from campaign.codex.sections import in_notebook
from campaign.codex.sights import Sight, as_revealed, maps_in, maps_seen, table_sight
from campaign.codex.viewers import Viewer
from campaign.live.regions import Part, Regions
from campaign.models import Clue, Page
from campaign.names import sort_key
from rolls.models import Showing
from rolls.play.drawing import draw, register
from rolls.play.table import Table


def for_gm(table: Table) -> Regions:
    shown = Showing.objects.filter(campaign=table.campaign, kind="map").values_list("subject", flat=True)
    pages = maps_in(table.campaign).filter(key__in=list(shown))
    return {"rooms": [draw(page.key, "maps/parts.html#on-tv", _for_gm(page)) for page in pages]}


@register.simple_tag
def map_card(page: Page) -> SafeString:
    return render_to_string("maps/map.html", _for_gm(page))


@register.simple_tag
def picture_for_all(row: Page | Clue) -> object:
    if isinstance(row, Page) and row.picture and row.kind == Page.Kind.MAP:
        return Sight(row)
    return table_sight(row.picture) or row.picture


register.filter(as_revealed)


def _for_gm(page: Page) -> dict[str, Any]:
    viewer = Viewer.gm(page.campaign)
    rooms = page.rooms.select_related("scene", "about").defer("scene__gm_text", "about__text")
    listed = [
        (room, [link(viewer, Found.of(row)) for row in (room.scene, room.about) if row])
        for room in sorted(rooms.prefetch_related("knowledge__knower"), key=lambda room: sort_key(room.name))
    ]
    # A click must reach a room that lies inside another.
    shapes = sorted((room for room, _links in listed), key=lambda room: -room.extent)
    title = link(viewer, Found.of(page))
    return {"campaign": page.campaign, "page": page, "title": title, "listed": listed, "shapes": shapes}


@in_notebook("maps", _("Maps"), place=25)
def _maps(visit: Visit, stretch: slice) -> list[Part]:
    if not visit.character_key:
        return []
    viewer, pages = Viewer.at(visit.seat), list(maps_seen(visit.campaign, visit.character_key).reverse()[stretch])
    if not pages:
        return []
    given = set(viewer.known("page").filter(pk__in=[page.pk for page in pages]).values_list("pk", flat=True))
    return [
        draw(
            page.key,
            "maps/parts.html#in-notebook",
            {"sight": Sight(page, visit.character_key), "link": page.pk in given and link(viewer, Found.of(page))},
        )
        for page in pages
    ]
