from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.starters import EXPERIENCE
from campaign.web.fields import LongText
from rolls.evening.closing import Closing, who_rolled
from rolls.play.forms import KeysField
from rolls.play.table import Table


def _days(lowest: int) -> forms.IntegerField:
    return forms.IntegerField(
        label=_("Days of rest"), min_value=lowest, max_value=limits.REST_DAYS, required=bool(lowest)
    )


def _points(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=limits.RATING, required=False)


class RestForm(forms.Form):
    among = KeysField()
    days = _days(1)


class ClosingForm(forms.Form):
    """It has a field for each character, so that a draft can tell them apart."""

    experience = _points(_("Experience for each"))
    days = _days(0)
    recap = LongText(
        label=_("Recap"),
        required=False,
        max_length=limits.NOTES,
        widget=forms.Textarea({"rows": 16, "data-markdown": True}),
    )
    after = forms.SlugField(required=False, widget=forms.HiddenInput)

    def __init__(self, table: Table, data: QueryDict | None = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.players = table.players[: limits.PARTICIPANTS]
        self.companions = [one.key for one in table.companions][: limits.PARTICIPANTS - len(self.players)]
        self.awards_experience = bool(table.game.gauge(EXPERIENCE))
        came = who_rolled(table.campaign, [one.key for one in self.players if not one.in_scene])
        for one in self.players:
            played = table.rules.is_alive(one) and (one.in_scene or one.key in came)
            self.fields[f"played.{one.key}"] = forms.BooleanField(label=one.name, required=False, initial=played)
            self.fields[f"extra.{one.key}"] = _points(one.name)

    def clean(self) -> None:
        said = self.cleaned_data
        if (said.get("experience") or said.get("days")) and not any(said[played.name] for played, _ in self.rows):
            raise forms.ValidationError(_("Tick the characters who gain experience or rest."))

    @property
    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"played.{one.key}"], self[f"extra.{one.key}"]) for one in self.players]

    @property
    def closing(self) -> Closing:
        said = self.cleaned_data
        played = [one.key for one in self.players if said[f"played.{one.key}"]]
        absent = {one.key: said[f"extra.{one.key}"] for one in self.players if one.key not in played}
        awards = {key: (said["experience"] or 0) + (said[f"extra.{key}"] or 0) for key in played}
        awards |= {key: bonus for key, bonus in absent.items() if bonus}
        return Closing(awards, said["days"] or 0, said["recap"], said["after"], absent, self.companions)
