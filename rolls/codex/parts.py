"""The date in the game, for all, and the pages that a seat has been given."""

from django.db.models import Min
from django.utils.html import format_html

from campaign.access.seats import Visit
from campaign.codex.drawing import link
from campaign.codex.links import Found
from campaign.codex.viewers import Viewer
from campaign.live.regions import Regions
from campaign.models import PageKnowledge
from campaign.sheets.sheet import Sheet
from rolls.play.table import Table


def for_gm(table: Table) -> Regions:
    date = table.campaign.date
    return {"date": [("date", format_html('<span data-part="date" data-date>{}</span>', date))] if date else []}


for_table = for_gm


def for_player(table: Table, visit: Visit, sheet: Sheet) -> Regions:
    """Each is a title, newest first. Its text comes when it is opened, so that many pages keep a phone's page light."""
    given = PageKnowledge.open_to(table.campaign, visit.character_key).values_list("page__key", "page__title")
    viewer = Viewer(table.campaign, visit.character_key, visit.seat.key)
    card = '<p class="given-page" data-part="page-{}" data-page="{}">{}</p>'
    return {
        "pages": [
            (f"page-{key}", format_html(card, key, title, link(viewer, Found("page", key, title))))
            for key, title, _ in given.annotate(first=Min("pk")).order_by("-first")
        ]
    }
