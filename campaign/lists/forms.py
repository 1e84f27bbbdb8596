from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.lists.services import RETIRED
from campaign.models import Line
from campaign.sheets.tags import value_word
from campaign.web.editor import Editor
from campaign.web.fields import form_field


class LineForm(Editor):
    name = form_field(Line, "name", label=_("Name"))
    number = form_field(Line, "number", label=_("Number"))
    note = form_field(Line, "note", label=_("Note"))

    def __init__(self, line: Line, data: QueryDict | None, *, for_player: bool) -> None:
        self.headings, self.for_player = line.character.campaign.headings.filter(retired=False), for_player
        super().__init__(line, data)
        self.initial["heading"] = line.heading if line.pk else None

    def more_fields(self) -> dict[str, forms.Field]:
        gone = {"invalid_choice": gettext(RETIRED)}
        heading = forms.ModelChoiceField(
            self.headings, label=_("List"), to_field_name="key", empty_label=None, error_messages=gone
        )
        secret = {} if self.for_player else {"gm_only": form_field(Line, "gm_only", label=_("For the GM alone"))}
        return {"heading": heading, **secret}

    def worded(self, name: str, value: Any) -> str:
        return str(self.headings.filter(pk=value).first() or "") if name == "heading" else value_word(value)


class CountForm(forms.Form):
    amount = forms.IntegerField(label=_("Amount"), min_value=1, max_value=limits.LINE_NUMBER)
    takes = forms.BooleanField(required=False)

    @property
    def points(self) -> int:
        amount: int = self.cleaned_data["amount"]
        return -amount if self.cleaned_data["takes"] else amount
