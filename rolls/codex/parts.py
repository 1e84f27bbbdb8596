"""The date in the game, for all."""

from django.utils.html import format_html

from campaign.live.regions import Regions
from rolls.play.table import Table


def for_gm(table: Table) -> Regions:
    date = table.campaign.date
    return {"date": [("date", format_html('<span data-part="date" data-date>{}</span>', date))] if date else []}


for_table = for_gm
