from typing import Any

from django import forms
from django.contrib import admin

from campaign.admin.forms import AdminPageForm
from campaign.admin.pages import JournalledPage
from campaign.models import Character, SavedSpell, Trait
from rolls.magic.forms import SpheresField


class CasterField(forms.ModelChoiceField[Character]):
    def label_from_instance(self, obj: Character) -> str:
        return f"{obj.campaign} · {obj}"


class SpellAdminForm(AdminPageForm):
    class Meta:
        field_classes = {"character": CasterField}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        casters = Character.objects.filter(entelechie__gt=0, archived=False)
        if isinstance(field := self.fields.get("character"), CasterField):
            field.queryset = casters.select_related("campaign").order_by("campaign", "name")
        if (spell := self.instance).pk:
            spheres = Trait.objects.filter(campaign=spell.character.campaign_id, kind=Trait.Kind.SPHERE)
            offered = {trait: trait.maximum for trait in spheres}
            self.fields["spheres"] = SpheresField(offered, spell.spheres, show_hidden_initial=True)


@admin.register(SavedSpell)
class SpellPage(JournalledPage):
    form = SpellAdminForm
    search_fields = ("name", "character__name", "character__campaign__name")
    fields = tuple(field.name for field in SavedSpell._meta.fields if field.editable and not field.primary_key)
