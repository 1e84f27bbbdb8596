from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext

from campaign import dice, health
from campaign.admin.forms import AdminPageForm
from campaign.admin.pages import JournalledPage
from campaign.catalog.services import keep_on_existing_sheets
from campaign.models import Character, Gear, Trait
from campaign.models.characters import DETAILS
from campaign.models.journalled import Journalled
from campaign.models.keys import new_key
from campaign.sheets.values import LONG_TEXTS, differences


@admin.register(Trait)
class TraitPage(JournalledPage):
    fixed_fields = ("kind",)

    def save_model(self, request: HttpRequest, obj: Trait, form: Any, change: bool) -> None:
        if change:
            keep_on_existing_sheets(Trait.objects.get(pk=obj.pk), obj)
        obj.save()


@admin.register(Gear)
class GearPage(JournalledPage):
    also_to_add = ("dice", "protection")
    fixed_fields = ("kind",)

    def save_model(self, request: HttpRequest, obj: Gear, form: Any, change: bool) -> None:
        obj.dice = obj.dice and str(dice.parse(obj.dice))
        obj.save()


class CharacterForm(AdminPageForm):
    seen_version = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen_version"] = self.instance.version

    def clean(self) -> dict[str, Any] | None:
        cleaned = super().clean()
        if self.instance.pk and self.cleaned_data.get("seen_version") != self.instance.version:
            assert isinstance(self.data, QueryDict)
            warned = self.data.copy()
            warned["seen_version"] = self.instance.version
            self.data = warned
            raise ValidationError(
                gettext(
                    "Someone else has edited this sheet since you opened it, so nothing was saved. "
                    "Save again to put your changes on top of theirs."
                )
            )
        return cleaned


@admin.register(Character)
class CharacterPage(JournalledPage):
    form = CharacterForm
    also_to_add = ("is_player", "hidden", "entelechie")
    fields = ("campaign", *sorted(DETAILS, key=lambda name: name in LONG_TEXTS))

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        if change:
            before, after = Character.objects.get(pk=obj.pk).journalled_values(), obj.journalled_values()
            vars(obj).update(health.following(before, differences(before, after)))
        obj.save()

    def after_change(self, row: Journalled) -> None:
        assert isinstance(row, Character)
        row.version = new_key()
        row.save(update_fields=["version"])
