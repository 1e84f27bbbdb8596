"""A spell as the panel and a player's page send it, and the dialog that writes one on a sheet."""

import json
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import SavedSpell, Trait
from campaign.models.declarations import field_of
from campaign.models.journalled import Values
from campaign.models.spells import spheres_in_words
from campaign.sheets.sheet import Sheet
from campaign.sheets.tags import value_word
from campaign.web.editor import Editor
from campaign.web.fields import form_field
from rolls.magic.services import terms_of, values_of
from rolls.rules.magic.casting import PLAIN, Spell


class _Levels(forms.Widget):
    use_fieldset = True

    def __init__(self, highest: Mapping[Trait, int]) -> None:
        super().__init__()
        self.highest = highest

    def id_for_label(self, id_: str) -> str:
        return ""

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> dict[str, Any]:
        """Return whatever was sent, even a level that is no longer offered: the invariants judge it."""
        start = f"{name}."
        return {each.removeprefix(start): data[each] for each in data if each.startswith(start) and data[each]}

    def value_omitted_from_data(self, data: Mapping[str, Any], files: Any, name: str) -> bool:
        return False

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        def levels(trait: Trait) -> SafeString:
            choices = [("", "—"), *((str(level), str(level)) for level in range(1, self.highest[trait] + 1))]
            return forms.Select(choices=choices).render(f"{name}.{trait.key}", (value or {}).get(trait.key))

        lists = ((trait.name, levels(trait)) for trait in self.highest)
        inside = format_html_join(" ", '<label class="inline">{} {}</label>', lists)
        return format_html('<span class="levels">{}</span>', inside)


class _Remembered(forms.HiddenInput):
    def format_value(self, value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value)


class SpheresField(forms.Field):
    hidden_widget = _Remembered

    def __init__(self, offered: Mapping[Trait, int], used: Mapping[str, int], **options: Any) -> None:
        """`offered` gives the highest level of each sphere. A level that is `used` is offered whatever it says."""
        highest = {trait: max(0 if trait.retired else top, used.get(trait.key, 0)) for trait, top in offered.items()}
        self.highest = {trait: top for trait, top in highest.items() if top}
        super().__init__(label=_("Spheres used"), required=False, widget=_Levels(self.highest), **options)

    def to_python(self, value: Any) -> dict[str, int]:
        try:
            levels = json.loads(value) if isinstance(value, str) else value or {}
            return {key: int(level) for key, level in sorted(dict(levels).items())}
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise ValidationError(forms.IntegerField.default_error_messages["invalid"]) from None


SPHERE = "sphere."
OF_SPHERES = ("manner", "quintessence")
OF_DICE = ("dice", "per_success", "damage_kind")
OF_A_CONDITION = ("condition", "modifier", "rounds", "against", "until")


class EffectFields(forms.Form):
    per_success = form_field(SavedSpell, "per_success")
    damage_kind = form_field(SavedSpell, "damage_kind")
    condition = form_field(SavedSpell, "condition")
    modifier = form_field(SavedSpell, "modifier", required=False)
    rounds = form_field(SavedSpell, "rounds")
    against = form_field(SavedSpell, "against")
    until = form_field(SavedSpell, "until")


class SpellForm(EffectFields):
    """Each sphere that is used comes as a field of its own, `sphere.KEY`, which holds the level."""

    spell_name = form_field(SavedSpell, "name", required=False)
    manner = form_field(SavedSpell, "manner", required=False)
    quintessence = form_field(SavedSpell, "quintessence", required=False)
    effect = form_field(SavedSpell, "effect")
    # Not checked here, so that the panel can be drawn while it is half typed.
    damage = forms.CharField(label=_("Dice"), required=False, max_length=limits.NAME)

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        for name in [name for name in data or () if name.startswith(SPHERE)][: limits.TRAITS]:
            self.fields[name] = forms.IntegerField(label=_("Level"), required=False, min_value=0)

    def clean(self) -> dict[str, Any]:
        for name in self.fields:
            if name.startswith(SPHERE):
                forms.SlugField(max_length=50).clean(name.removeprefix(SPHERE))
        return self.cleaned_data

    @property
    def spell(self) -> Spell:
        """Dice alone are enough to say that it wounds."""
        said = {name: value for name, value in self.cleaned_data.items() if value}
        spheres = {name.removeprefix(SPHERE): said[name] for name in said if name.startswith(SPHERE)}
        effect = said.get("effect") or ("wound" if "damage" in said else "")
        renamed = {"name": said.get("spell_name"), "dice": said.get("damage")}
        return meaningful(said | renamed | {"spheres": spheres, "effect": effect})


def meaningful(choices: dict[str, Any]) -> Spell:
    """What a choice makes meaningless is left out: the manner with no sphere, the dice of a condition."""
    spheres, effect = tuple(sorted(choices["spheres"].items())), choices["effect"]
    names: tuple[str, ...] = ("name", *OF_SPHERES) if spheres else ("name",)
    names += OF_A_CONDITION if effect == "condition" else OF_DICE if effect else ()
    return Spell(spheres=spheres, effect=effect, **{name: choices[name] for name in names if choices.get(name)})


def fields_of_spell(spell: Spell) -> dict[str, Any]:
    named = {"spell_name": spell.name, "damage": spell.dice} | {SPHERE + key: level for key, level in spell.spheres}
    same = (name for name in SpellForm.base_fields if hasattr(PLAIN, name))
    return {name: value for name, value in (named | {name: getattr(spell, name) for name in same}).items() if value}


class SavedSpellForm(EffectFields, Editor):
    name = form_field(SavedSpell, "name")
    note = form_field(SavedSpell, "note")
    effect = forms.ChoiceField(
        label=field_of(SavedSpell, "effect").verbose_name,
        choices=[("", _("Only the roll")), *SavedSpell.Effect.choices],
        required=False,
    )
    # Checked when it is saved, and only if the effect uses it.
    dice = forms.CharField(label=_("Dice"), required=False, max_length=field_of(SavedSpell, "dice").max_length)
    difficulty = form_field(SavedSpell, "difficulty")
    needed = form_field(SavedSpell, "needed")

    together = (("spheres", *OF_SPHERES), ("effect", *OF_DICE, *OF_A_CONDITION))

    def __init__(self, sheet: Sheet, spell: SavedSpell, data: QueryDict | None = None) -> None:
        self.sheet, self.spell, self.terms = sheet, spell, terms_of(sheet.catalog)
        super().__init__(spell, data)

    def more_fields(self) -> dict[str, forms.Field]:
        """They are there even if not shown, so that a dialog opened before the sheet changed is read in full."""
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
