from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from rolls.play.forms import KeysField, flag_field, key_field, reason_field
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
        return list(map(self._recruit, self.cleaned_data["fighters"]))

    def _recruit(self, key: str) -> Recruit:
        """Only the row of a hidden character sends its box unticked, so an older page shows nobody by mistake."""
        copies, side, hidden = (self.cleaned_data[f"{column}-{key}"] for column in ("copies", "side", "hidden"))
        return Recruit(key, copies or 0, side, hidden, appears=not hidden and f"hidden-{key}" in self.data)

    @property
    def picks(self) -> dict[str, str]:
        """Return, for the forecast, what each fighter or mob attacks with where that is not the weapon in hand."""
        return {name.removeprefix("with-"): self.data[name] for name in self.data if name.startswith("with-")}


class TurnForm(forms.Form):
    deed = forms.ChoiceField(choices=[(name, name) for name in ("pass", "brief", "draw", "wait")])
    weapon = forms.SlugField(required=False)
    after = forms.SlugField(required=False)
    in_turn = flag_field()
    reason = reason_field()
