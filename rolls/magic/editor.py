"""The dialog in which the GM writes a spell on a sheet."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.models import SavedSpell
from campaign.models.declarations import field_of
from campaign.models.journalled import Values
from campaign.models.spells import spheres_in_words
from campaign.sheets.sheet import Sheet
from campaign.sheets.tags import value_word
from campaign.web.editor import Editor
from campaign.web.fields import form_field
from rolls.magic.forms import OF_A_CONDITION, OF_DICE, OF_SPHERES, SpheresField, meaningful
from rolls.magic.saved_spells import terms_of, values_of


class SavedSpellForm(Editor):
    name = form_field(SavedSpell, "name")
    note = form_field(SavedSpell, "note")
    effect = forms.ChoiceField(
        label=field_of(SavedSpell, "effect").verbose_name,
        choices=[("", _("Only the roll")), *SavedSpell.Effect.choices],
        required=False,
    )
    # Checked when it is saved, and only if the effect uses it.
    dice = forms.CharField(label=_("Dice"), required=False, max_length=field_of(SavedSpell, "dice").max_length)
    per_success = form_field(SavedSpell, "per_success")
    condition = form_field(SavedSpell, "condition")
    modifier = form_field(SavedSpell, "modifier", required=False)
    rounds = form_field(SavedSpell, "rounds")
    against = form_field(SavedSpell, "against")
    until = form_field(SavedSpell, "until")
    difficulty = form_field(SavedSpell, "difficulty")
    needed = form_field(SavedSpell, "needed")

    together = (("spheres", *OF_SPHERES), ("effect", *OF_DICE, *OF_A_CONDITION))

    def __init__(self, sheet: Sheet, spell: SavedSpell, data: QueryDict | None = None) -> None:
        self.sheet, self.spell, self.terms = sheet, spell, terms_of(sheet.catalog)
        super().__init__(spell, data)

    def more_fields(self) -> dict[str, forms.Field]:
        """Always there, shown or not, so that a dialog opened before the sheet changed is still read in full."""
        rated = {trait: self.sheet.score(trait).value for trait in self.terms.spheres}
        optional = {name: form_field(SavedSpell, name, required=False) for name in OF_SPHERES}
        return {"spheres": SpheresField(rated, self.spell.spheres), **optional}

    @property
    def typed(self) -> Values:
        """What the dialog did not show, such as the spheres once the gauges are retired, stays as it was."""
        sent = {name.partition(".")[0] for name in self.data}
        unshown = {name: getattr(self.spell, name) for name in self.together[0] if name not in sent}
        typed = super().typed | unshown
        return typed | values_of(meaningful(typed))

    def worded(self, name: str, value: Any) -> str:
        if name == "spheres":
            return spheres_in_words(value, self.terms.spheres)
        return value_word(dict(field_of(SavedSpell, name).flatchoices).get(value, value))
