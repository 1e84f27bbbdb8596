from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from rolls.forms.fields import KeysField, flag_field, key_field
from rolls.rules.plans import Recruit


class RosterForm(forms.Form):
    """Who fights. Each ticked character may come with its number of copies, its side and whether it hides."""

    name = forms.CharField(label=_("Name"), required=False, max_length=limits.NAME)
    fighters = KeysField()
    scene = key_field()

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        for key in map(str.strip, data.getlist("fighters") if data else ()):
            self.fields[f"copies-{key}"] = forms.IntegerField(label=_("Copies"), required=False, min_value=0)
            self.fields[f"side-{key}"] = forms.IntegerField(label=_("Side"), required=False)
            self.fields[f"hidden-{key}"] = flag_field()

    @property
    def recruits(self) -> list[Recruit]:
        chosen = self.cleaned_data
        return [
            Recruit(key, chosen[f"copies-{key}"] or 0, chosen[f"side-{key}"], chosen[f"hidden-{key}"])
            for key in chosen["fighters"]
        ]

    @property
    def picks(self) -> dict[str, str]:
        """For the forecast: what each fighter or mob attacks with, where that is not the weapon in hand."""
        return {name.removeprefix("with-"): self.data[name] for name in self.data if name.startswith("with-")}
