"""The editors of a scene and of a clue."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.models import Campaign, Clue, Scene, Trait
from campaign.models.declarations import field_of
from campaign.models.scenes import CLUE_TRAITS
from campaign.pictures.forms import PictureField
from campaign.web.editor import Editor
from campaign.web.fields import form_field
from rolls.play.table import Listed, Table

_IN_CAST = "cast."


class _Illustrated(Editor):
    def __init__(self, row: Scene | Clue, campaign: Campaign, data: QueryDict | None, **more: Any) -> None:
        self.campaign = campaign
        super().__init__(row, data, **more)
        self.initial["picture"] = row.picture

    def more_fields(self) -> dict[str, forms.Field]:
        return {"picture": PictureField(self.campaign, label=_("Picture"), required=False)}


class NewSceneForm(forms.Form):
    title = form_field(Scene, "title")


class SceneForm(_Illustrated):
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
        """Who was ticked, and who unticked."""
        offered, before = {one.key for one in self.npcs}, set(map(str, self.opened["cast"]))
        return (self.ticked - before) & offered, (before - self.ticked) & offered


class ClueForm(_Illustrated):
    title = form_field(Clue, "title")
    text = form_field(Clue, "text", label=_("What the player reads"))

    def __init__(self, table: Table, clue: Clue, data: QueryDict | None = None) -> None:
        self.table, self.clue = table, clue
        super().__init__(clue, table.campaign, data)

    def more_fields(self) -> dict[str, forms.Field]:
        system, catalog, clue = self.table.rules.actions, self.table.catalog, self.clue
        traits = [
            (
                label,
                [
                    (one.pk, one.name)
                    for one in catalog.traits.values()
                    if one.kind == kind and (not one.retired or one.pk in clue.trait_ids)
                ],
            )
            for kind, label in ((Trait.Kind.ATTRIBUTE, _("Attributes")), (Trait.Kind.SKILL, _("Skills")))
        ]
        levels = dict.fromkeys(
            [*system.difficulties, system.usual_difficulty if clue.difficulty is None else clue.difficulty]
        )
        scenes = self.table.campaign.scenes.values_list("pk", "title")
        needed = _("Successes needed") if system.counts_successes else _("Margin needed")
        return {
            **super().more_fields(),
            "scene": _choice(_("Scene"), [("", _("None: a loose handout")), *scenes]),
            **{name: _choice(field_of(Clue, name).verbose_name, [("", "—"), *traits]) for name in CLUE_TRAITS},
            "difficulty": _choice(
                _("Difficulty"), [("" if one == system.usual_difficulty else one, system.label(one)) for one in levels]
            ),
            "needed": form_field(Clue, "needed", label=needed),
        }


def _choice(label: Any, choices: list[Any]) -> forms.Field:
    return forms.TypedChoiceField(label=label, choices=choices, coerce=int, empty_value=None, required=False)
