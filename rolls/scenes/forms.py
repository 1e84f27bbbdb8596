from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.models import Campaign, Clue, Page, Scene
from campaign.names import fold
from campaign.pictures.forms import PictureField
from campaign.web.editor import Editor
from campaign.web.fields import form_field
from campaign.web.paging import LISTED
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
    title = form_field(Scene, "title")
    players_title = form_field(Scene, "players_title", help_text=_("If it is blank, the players read the title."))
    gm_text = form_field(
        Scene,
        "gm_text",
        help_text=_("Only GMs see it. Markdown: **bold**, *italics*, # heading, - list, `command line`."),
    )
    players_text = form_field(
        Scene, "players_text", help_text=_("It is shown with the title and the picture once the scene is played.")
    )

    def __init__(
        self, table: Table, scene: Scene, data: QueryDict | None = None, search: QueryDict | None = None
    ) -> None:
        cast = list(scene.roles.values_list("character__key", flat=True))
        super().__init__(scene, table.campaign, data, cast=cast)
        self.npcs = [one for one in table.cast if not (one.is_player or one.copy_of)]
        # Only what is ticked is sent, however many NPCs there are.
        sent, self.wanted = data or search, fold(search.get("find", "")) if search else ""
        self.ticked = {name.removeprefix(_IN_CAST) for name in sent if name.startswith(_IN_CAST)} if sent else set(cast)

    @property
    def cast_boxes(self) -> list[tuple[Listed, str, bool]]:
        """Return those who are ticked, and the newest of the others or of those who are searched for."""
        others = sorted(one.pk for one in self.npcs if not self.wanted or self.wanted in fold(one.name))[-LISTED:]
        listed = (one for one in self.npcs if one.key in self.ticked or one.pk in others)
        return [(one, _IN_CAST + one.key, one.key in self.ticked) for one in listed]

    @property
    def has_many_npcs(self) -> bool:
        return len(self.npcs) > LISTED

    @property
    def cast_changes(self) -> tuple[set[str], set[str]]:
        """Return who was ticked, and who unticked."""
        offered, before = {one.key for one in self.npcs}, set(map(str, self.opened["cast"]))
        return (self.ticked - before) & offered, (before - self.ticked) & offered
