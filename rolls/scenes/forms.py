from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.models import Campaign, Clue, Page, Scene
from campaign.pictures.forms import PictureField
from campaign.web.editor import Editor
from campaign.web.fields import form_field
from rolls.play.table import Listed, Table

_IN_CAST = "cast."


class Illustrated(Editor):
    def __init__(self, row: Scene | Clue | Page, campaign: Campaign, data: QueryDict | None, **more: Any) -> None:
        self.campaign = campaign
        super().__init__(row, data, **more)
        self.initial["picture"] = row.picture

    def more_fields(self) -> dict[str, forms.Field]:
        return {"picture": PictureField(self.campaign, label=_("Picture"), required=False)}


class NewSceneForm(forms.Form):
    title = form_field(Scene, "title")


class SceneForm(Illustrated):
    title = form_field(Scene, "title", label=_("Title, which the players will see"))
    gm_text = form_field(
        Scene,
        "gm_text",
        help_text=_("Only GMs see it. Markdown: **bold**, *italics*, # heading, - list, `command line`."),
    )
    players_text = form_field(
        Scene, "players_text", help_text=_("Plain text, shown with the title and the picture once the scene is played.")
    )

    def __init__(self, table: Table, scene: Scene, data: QueryDict | None = None) -> None:
        cast = list(scene.roles.values_list("character__key", flat=True))
        super().__init__(scene, table.campaign, data, cast=cast)
        self.npcs = [one for one in table.cast if not (one.is_player or one.copy_of)]
        # Only what is ticked is sent, however many NPCs there are.
        self.ticked = {name.removeprefix(_IN_CAST) for name in data if name.startswith(_IN_CAST)} if data else set(cast)

    @property
    def cast_boxes(self) -> list[tuple[Listed, str, bool]]:
        return [(one, _IN_CAST + one.key, one.key in self.ticked) for one in self.npcs]

    @property
    def cast_changes(self) -> tuple[set[str], set[str]]:
        """Return who was ticked, and who unticked."""
        offered, before = {one.key for one in self.npcs}, set(map(str, self.opened["cast"]))
        return (self.ticked - before) & offered, (before - self.ticked) & offered
