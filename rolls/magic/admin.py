from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from campaign.admin.forms import PageForm
from campaign.admin.pages import JournalledPage
from campaign.models import Campaign, Character, SavedSpell, Trait
from rolls.magic.forms import SpheresField


class CasterField(forms.ModelChoiceField[Character]):
    def label_from_instance(self, obj: Character) -> str:
        return f"{obj.campaign} · {obj}"


class SpellForm(PageForm):
    class Meta:
        field_classes = {"character": CasterField}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        casters = Character.objects.filter(entelechie__gt=0, archived=False)
        self.limit("character", casters.select_related("campaign").order_by("campaign", "name"))
        if (spell := self.instance).pk:
            spheres = Trait.objects.filter(campaign=spell.character.campaign_id, kind=Trait.Kind.SPHERE)
            offered = {trait: trait.maximum for trait in spheres}
            self.fields["spheres"] = SpheresField(offered, spell.spheres, show_hidden_initial=True)


@admin.register(SavedSpell)
class SpellPage(JournalledPage):
    form = SpellForm
    list_display = ("name", "character", "character__campaign", "effect")
    list_filter = ("character__campaign", "effect")
    list_select_related = ("character__campaign",)
    search_fields = ("name", "character__name", "character__campaign__name")
    ordering = ("character__campaign", "character", "name")
    fields_to_add = ("character", "name")
    fields = tuple(field.name for field in SavedSpell._meta.fields if field.editable and not field.primary_key)
    fixed_fields = ("character",)

    def campaign_of(self, request: HttpRequest, row: Any) -> Campaign:
        return Campaign.objects.get(characters__pk=row.character_id if row else request.POST.get("character", ""))
