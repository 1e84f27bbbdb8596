from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext

from campaign.admin.pages import JournalledPage
from campaign.admin.pictures import IllustratedForm
from campaign.admin.sheet_rows import CarriedInline, ConditionInline, LineInline, RatingInline
from campaign.models import Character
from campaign.models.characters import DETAILS
from campaign.models.journalled import Journalled
from campaign.models.keys import new_key
from campaign.sheets.values import LONG_TEXTS


class CharacterForm(IllustratedForm):
    seen_version = forms.CharField(widget=forms.HiddenInput, required=False)
    maximums = {"vitality": "max_vitality"}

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
    list_display = ("name", "campaign", "is_player", "vitality", "max_vitality", "in_scene", "hidden", "archived")
    list_filter = ("campaign", "is_player", "in_scene", "hidden", "archived")
    search_fields = ("name", "campaign__name")
    ordering = ("campaign", "archived", "-is_player", "pk")
    fields_to_add = ("campaign", "name", "is_player", "hidden", "vitality", "max_vitality", "entelechie")
    fields = tuple(dict.fromkeys([*fields_to_add, *sorted(DETAILS, key=lambda name: name in LONG_TEXTS)]))
    inlines = (RatingInline, CarriedInline, ConditionInline, LineInline)

    def after_change(self, row: Journalled) -> None:
        assert isinstance(row, Character)
        row.version = new_key()
        row.save(update_fields=["version"])
