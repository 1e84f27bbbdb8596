from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from campaign.admin.pages import JournalledPage
from rolls.house_rules.services import convert
from rolls.models import HouseRules


@admin.register(HouseRules)
class HouseRulesPage(JournalledPage):
    list_filter = ("campaign__system",)

    def save_model(self, request: HttpRequest, obj: HouseRules, form: Any, change: bool) -> None:
        if not change:
            obj.players_roll = HouseRules.of(obj.campaign).players_roll
        before = HouseRules.of(obj.campaign)
        obj.save()
        convert(before, obj, {})
