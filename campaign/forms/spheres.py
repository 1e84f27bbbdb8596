"""A saved spell's spheres, as one list of levels for each."""

import json
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from campaign.models import Trait


class _Levels(forms.Widget):
    use_fieldset = True

    def __init__(self, highest: Mapping[Trait, int]) -> None:
        super().__init__()
        self.highest = highest

    def id_for_label(self, id_: str) -> str:
        return ""

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> dict[str, Any]:
        """Whatever was sent, even a level that is no longer offered: the invariants judge it."""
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
