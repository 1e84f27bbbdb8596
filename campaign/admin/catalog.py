"""Traits and gear."""

from typing import Any

from django.contrib import admin
from django.db.models import Max
from django.http import HttpRequest

from campaign import dice
from campaign.admin.forms import PageForm
from campaign.admin.pages import JournalledPage
from campaign.catalog.services import keep_on_existing_sheets
from campaign.models import Gear, Trait


class OrderedForm(PageForm):
    """A new row comes last, unless it is given a place."""

    def save(self, commit: bool = True) -> Any:
        row = self.instance
        if not row.pk and not row.order:
            others = type(row).objects.filter(campaign=row.campaign)
            row.order = others.aggregate(last=Max("order", default=0))["last"] + 1
        return super().save(commit)


@admin.register(Trait)
class TraitPage(JournalledPage):
    form = OrderedForm
    list_display = ("name_en", "name_fr", "campaign", "kind", "group", "minimum", "maximum", "retired")
    list_filter = ("campaign", "kind", "group", "retired")
    search_fields = ("name_en", "name_fr", "campaign__name")
    ordering = ("campaign", "order", "pk")
    fields = (
        "campaign",
        "kind",
        "name_en",
        "name_fr",
        "group",
        "order",
        "minimum",
        "maximum",
        "start",
        "starts_full",
        "players_spend",
        "players_raise",
        "refills",
        "retired",
    )
    fixed_fields = ("campaign", "kind")

    def save_model(self, request: HttpRequest, obj: Trait, form: Any, change: bool) -> None:
        if change:
            keep_on_existing_sheets(Trait.objects.get(pk=obj.pk), obj)
        obj.save()


class GearForm(PageForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.offer("skill", Trait.objects.filter(campaign=self.instance.campaign_id, kind=Trait.Kind.SKILL))

    def save(self, commit: bool = True) -> Any:
        if self.instance.dice:
            self.instance.dice = str(dice.parse(self.instance.dice))
        return super().save(commit)


@admin.register(Gear)
class GearPage(JournalledPage):
    form = GearForm
    list_display = ("name_en", "name_fr", "campaign", "kind", "dice", "protection", "retired")
    list_filter = ("campaign", "kind", "retired")
    search_fields = ("name_en", "name_fr", "campaign__name")
    ordering = ("campaign", "-kind", "pk")
    fields_to_add = ("campaign", "kind", "name_en", "name_fr", "dice", "protection")
    fields = (*fields_to_add, "skill", "unparriable", "retired")
    fixed_fields = ("campaign", "kind")
