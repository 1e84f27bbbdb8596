from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.codex.conclusions import Ties, conclusions_in, leading_from
from campaign.models import Clue, Trait
from campaign.models.declarations import field_of
from campaign.models.scenes import CLUE_TRAITS
from campaign.sheets.catalog import in_order
from campaign.web.fields import form_field
from rolls.play.table import Table
from rolls.scenes.forms import Illustrated

_LEADS_TO = "leads_to"


class ClueForm(Illustrated):
    title = form_field(Clue, "title")
    text = form_field(Clue, "text", label=_("What the player reads"))
    gm_note = form_field(Clue, "gm_note")

    def __init__(self, table: Table, clue: Clue, data: QueryDict | None = None) -> None:
        self.table, self.clue = table, clue
        tied = [each.key for each in leading_from(table.campaign, [clue.key]).get(clue.key, ())]
        super().__init__(clue, table.campaign, data, leads_to=tied)
        self.ticked = set(data.getlist(_LEADS_TO) if data else tied)

    @property
    def conclusion_boxes(self) -> list[tuple[str, str, bool]]:
        """Those that it leads to come first, where they are seen without scrolling."""
        rows = conclusions_in(self.campaign).values_list("key", "title")
        return sorted(((key, title, key in self.ticked) for key, title in rows), key=lambda box: not box[2])

    @property
    def ties(self) -> Ties:
        before = set(map(str, self.opened[_LEADS_TO]))
        return Ties(made=self.ticked - before, cut=before - self.ticked)

    def more_fields(self) -> dict[str, forms.Field]:
        system, catalog, clue = self.table.rules.actions, self.table.catalog, self.clue
        offered = in_order([one for one in catalog.traits.values() if not one.retired or one.pk in clue.trait_ids])
        traits = [
            (label, [(one.pk, one.name) for one in offered if one.kind == kind])
            for kind, label in ((Trait.Kind.ATTRIBUTE, _("Attributes")), (Trait.Kind.SKILL, _("Skills")))
        ]
        levels = dict.fromkeys(
            [*system.difficulties, system.usual_difficulty if clue.difficulty is None else clue.difficulty]
        )
        scenes = self.table.campaign.scenes.values_list("pk", "title")
        needed = _("Successes needed") if system.counts_successes else _("Margin needed")
        return {
            **super().more_fields(),
            "scene": _choice(_("Scene"), list(scenes)),
            **{name: _choice(field_of(Clue, name).verbose_name, [("", "—"), *traits]) for name in CLUE_TRAITS},
            "difficulty": _choice(
                _("Difficulty"), [("" if one == system.usual_difficulty else one, system.label(one)) for one in levels]
            ),
            "needed": form_field(Clue, "needed", label=needed),
        }


def _choice(label: Any, choices: list[Any]) -> forms.Field:
    return forms.TypedChoiceField(label=label, choices=choices, coerce=int, empty_value=None, required=False)
