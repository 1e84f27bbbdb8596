"""The headings of lists. Their lines are on each character's page."""

from django.contrib import admin

from campaign.admin.catalog import OrderedForm
from campaign.admin.pages import JournalledPage
from campaign.models import Heading


@admin.register(Heading)
class HeadingPage(JournalledPage):
    form = OrderedForm
    list_display = ("name_en", "name_fr", "campaign", "retired")
    list_filter = ("campaign", "retired")
    search_fields = ("name_en", "name_fr", "campaign__name")
    ordering = ("campaign", "order", "pk")
    fields = ("campaign", "name_en", "name_fr", "order", "players_count", "retired")
