"""A spell's choices, as the roll panel and the phone send them."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.forms.model_fields import form_field
from campaign.models import SavedSpell
from rolls.rules.casting import PLAIN, Spell

SPHERE = "sphere."
OF_SPHERES = ("manner", "quintessence")
OF_DICE = ("dice", "per_success")
OF_A_CONDITION = ("condition", "modifier", "rounds", "against", "until")


class SpellForm(forms.Form):
    """Each sphere that is used comes as a field of its own, `sphere.KEY`, which holds the level."""

    spell_name = form_field(SavedSpell, "name", required=False)
    manner = form_field(SavedSpell, "manner", required=False)
    quintessence = form_field(SavedSpell, "quintessence", required=False)
    effect = form_field(SavedSpell, "effect")
    # Not checked here, so that the panel can be drawn while it is half typed.
    damage = forms.CharField(label=_("Dice"), required=False, max_length=limits.NAME)
    per_success = form_field(SavedSpell, "per_success")
    condition = form_field(SavedSpell, "condition")
    modifier = form_field(SavedSpell, "modifier", required=False)
    rounds = form_field(SavedSpell, "rounds")
    against = form_field(SavedSpell, "against")
    until = form_field(SavedSpell, "until")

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
