"""Scenes with their cast, and clues with those who know them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Max
from django.db.models.fields import BLANK_CHOICE_DASH
from django.utils.translation import gettext_lazy as _

from campaign.admin.inlines import Inline, InlineForm
from campaign.admin.pages import JournalledPage
from campaign.admin.pictures import IllustratedForm
from campaign.models import Clue, Knowledge, Role, Scene, Trait
from campaign.models.scenes import CLUE_TRAITS

_EVERYONE = "all"


class RoleForm(InlineForm):
    def belong_to(self, parent: Scene) -> None:
        self.instance.scene = parent
        if self.instance.pk:
            self.fix("character", self.instance.character_id, self.instance)
        else:
            self.limit("character", parent.campaign.characters.filter(is_player=False, archived=False))


class RoleInline(Inline):
    model = Role
    form = RoleForm
    fields = links = ("character",)


class SceneForm(IllustratedForm):
    def save(self, commit: bool = True) -> Any:
        if not (scene := self.instance).pk:
            scene.order = scene.campaign.scenes.aggregate(last=Max("order", default=0))["last"] + 1
        return super().save(commit)


@admin.register(Scene)
class ScenePage(JournalledPage):
    form = SceneForm
    list_display = ("title", "campaign", "status", "order")
    list_filter = ("campaign", "status")
    search_fields = ("title", "campaign__name")
    ordering = ("campaign", "order", "pk")
    fields_to_add = ("campaign", "title")
    fields = (*fields_to_add, "status", "order", "gm_text", "players_text", "picture")
    inlines = (RoleInline,)


class KnowledgeForm(InlineForm):
    # Everyone is a choice of its own: a row that is left blank is not saved.
    knower = forms.TypedChoiceField(label=_("Known to"))

    def belong_to(self, parent: Clue) -> None:
        row, field = self.instance, self.fields["knower"]
        assert isinstance(field, forms.TypedChoiceField)
        row.campaign, row.clue = parent.campaign, parent
        knowers = [row.knower] if row.pk else [None, *parent.campaign.characters.filter(is_player=True, archived=False)]
        by_choice = {str(knower.pk) if knower else _EVERYONE: knower for knower in knowers}
        choices = [(choice, knower or _("Everyone")) for choice, knower in by_choice.items()]
        field.coerce, field.choices = by_choice.get, [*BLANK_CHOICE_DASH, *choices]
        if row.pk:
            self.fix("knower", *choices[0])


class KnowledgeInline(Inline):
    model = Knowledge
    form = KnowledgeForm
    fields = links = ("knower",)


class ClueForm(IllustratedForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            campaign = self.instance.campaign
            self.limit("scene", campaign.scenes.all())
            for name in CLUE_TRAITS:
                self.offer(name, campaign.traits.filter(kind__in=(Trait.Kind.ATTRIBUTE, Trait.Kind.SKILL)))


@admin.register(Clue)
class CluePage(JournalledPage):
    form = ClueForm
    list_display = ("title", "scene", "campaign")
    list_filter = ("campaign",)
    list_select_related = ("scene", "campaign")
    search_fields = ("title", "campaign__name")
    ordering = ("campaign", "scene", "pk")
    fields_to_add = ("campaign", "title")
    fields = (*fields_to_add, "scene", "text", "picture", *CLUE_TRAITS, "difficulty", "needed")
    inlines = (KnowledgeInline,)
