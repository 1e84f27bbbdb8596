"""The sheet editor's form carries the values it was opened with, and saves only what this person changed."""

import json
from typing import Any, NamedTuple

from django import forms
from django.forms import BoundField
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.health import LEVELS_FIELDS
from campaign.journal.revisions import Conflict
from campaign.models import Character, Gear, Trait
from campaign.models.characters import DETAILS
from campaign.models.gear import BARE_HANDS
from campaign.names import sort_key
from campaign.pictures.forms import PictureField
from campaign.sheets.catalog import grouped
from campaign.sheets.experience import is_experience, obstacle_to_moving, settled_values, shown_gauges
from campaign.sheets.services import Seen
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import LONG_TEXTS, Hold, Values, describe, values_of
from campaign.web.editor import Editor
from campaign.web.fields import form_field, rating_field


class TraitRow(NamedTuple):
    trait: Trait
    # Experience has no maximum.
    value: BoundField | None
    # This is a skill's speciality or a gauge's points.
    detail: BoundField | None


class SheetForm(forms.Form):
    """Its fields bear the names of `values_of`. For a player, the GM's fields do not exist at all."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    # The template places these four. Every other field of a character comes through `details` or `switches`.
    name = form_field(Character, "name")
    max_vitality = form_field(Character, "max_vitality")
    vitality = form_field(Character, "vitality", label=_("Vitality now"))
    entelechie = rating_field(_("Arete"), 0, limits.ENTELECHIE)

    def __init__(self, sheet: Sheet, data: QueryDict | None = None, *, for_player: bool = False) -> None:
        super().__init__()
        self.sheet, self.for_player = sheet, for_player
        self.is_new = sheet.character.pk is None
        self.their_changes: list[dict[str, Any]] = []
        now = values_of(sheet, for_player=for_player)
        self._unshown = {gauge.trait for gauge in sheet.gauges} - {gauge.trait for gauge in shown_gauges(sheet)}
        self._add_fields(now)
        self.settled = settled_values(sheet) if for_player else set()
        if for_player:
            self._fix_for_player()
        self.initial = {name: value for name, value in now.items() if name in self.fields}
        if self.is_new:
            self._leave_points_to_the_service()
        self.opened = Seen(self.initial.copy(), "" if for_player or self.is_new else sheet.character.version)
        if data is not None:
            self._bind(data)
        self.initial["seen"] = json.dumps(vars(self.opened))
        if data is not None:
            self.data = {**self.data, "seen": self.initial["seen"]}

    @property
    def changes(self) -> Values:
        """Return what this person changed or, for a new sheet, all that was filled in."""
        typed = {name: self.cleaned_data[name] for name in self.opened.values}
        if self.is_new:
            changes = {name: value for name, value in typed.items() if value is not None}
        else:
            changes = {name: value for name, value in typed.items() if value != self._as_typed(name)}
        for trait, maximum, _points, _speciality in self.sheet.gauges:
            if is_experience(trait) and changes.get(f"current.{trait.key}", 0) > maximum:
                changes[f"value.{trait.key}"] = trait.maximum
        return changes

    def after_conflict(self, sheet: Sheet, conflict: Conflict) -> "SheetForm":
        """Return a form with this person's changes on top of `sheet` as it is now, ready to be saved again."""
        form = SheetForm(sheet, for_player=self.for_player)
        mine = self.changes
        form.initial.update(mine)
        form.their_changes = [
            dict(describe(name, self.opened.values[name], value, sheet.catalog))
            | {"contested": name in mine, "text": value if name in LONG_TEXTS else ""}
            for name, value in conflict.theirs.items()
        ]
        return form

    def sections(self) -> dict[str, list[tuple[str, list[TraitRow]]]]:
        """Return the rows by kind of trait, then by group."""
        return {
            kind: [
                (label, rows)
                for label, traits in grouped(self.sheet.catalog.traits_of(kind))
                if (rows := [self._row(trait) for trait in traits if trait not in self._unshown])
            ]
            for kind in Trait.Kind.values
        }

    def gear_rows(self) -> list[tuple[Gear, BoundField]]:
        offered = [gear for key, gear in self.sheet.catalog.gear.items() if f"gear.{key}" in self.fields]
        offered.sort(key=lambda gear: (not gear.is_weapon, sort_key(gear.name)))
        return [(gear, self[f"gear.{gear.key}"]) for gear in offered]

    def details(self) -> list[BoundField]:
        return [field for field in self._unplaced() if field.widget_type != "checkbox"]

    def switches(self) -> list[BoundField]:
        return [field for field in self._unplaced() if field.widget_type == "checkbox"]

    def of_levels(self) -> list[BoundField]:
        return [self[name] for name in LEVELS_FIELDS if name in self.fields]

    def _unplaced(self) -> list[BoundField]:
        return [
            self[name] for name in DETAILS if name in self.fields and name not in (*self.base_fields, *LEVELS_FIELDS)
        ]

    def _row(self, trait: Trait) -> TraitRow:
        detail = f"{'current' if trait.is_gauge else 'speciality'}.{trait.key}"
        return TraitRow(
            trait, *(self[name] if name in self.fields else None for name in (f"value.{trait.key}", detail))
        )

    def _add_fields(self, values: Values) -> None:
        self.fields["name"].widget.attrs |= {"autocomplete": "off", "autofocus": self.is_new}
        absent = {f"gear.{BARE_HANDS}", *(f"current.{trait.key}" for trait in self._unshown)}
        absent |= {f"value.{trait.key}" for trait in self.sheet.catalog.gauges if is_experience(trait)}
        absent |= {"figure"} if self.sheet.character.is_player and not values.get("figure") else set()
        for name in values:
            if name not in self.fields and name not in absent:
                self.fields[name] = self._catalog_field(name) if "." in name else form_field(Character, name)
        if "aliases" in self.fields:
            self.fields["aliases"].help_text = _(
                "One on each line, for your links and searches. Players never read them: "
                "for a false name, write it under Name and the true one here."
            )
        if self.sheet.catalog.has_levels:
            self.fields["max_vitality"].label, self.fields["vitality"].label = _("Boxes"), _("Boxes left")

    def _fix_for_player(self) -> None:
        """Only the widgets are disabled: a value sent from an older page gets the service's refusal, not silence."""
        gauges = (gauge.trait for gauge in self.sheet.gauges)
        fixed = self.settled | {
            f"current.{each.key}" for each in gauges if obstacle_to_moving(each, 1) and obstacle_to_moving(each, -1)
        }
        for name in fixed.intersection(self.fields):
            self.fields[name].widget.attrs["disabled"] = True

    def _catalog_field(self, name: str) -> forms.Field:
        field, _dot, key = name.partition(".")
        if field == "gear":
            gear = self.sheet.catalog.gear[key]
            readied = _("in hand") if gear.is_weapon else _("worn")
            holds = [(Hold.NONE, _("no")), (Hold.CARRIED, _("carried")), (Hold.READIED, readied)]
            return forms.ChoiceField(label=gear.name, choices=holds)
        trait = self.sheet.catalog.traits[key]
        if field == "speciality":
            label = gettext("Speciality in %(trait)s") % {"trait": trait.name}
            text = forms.TextInput({"aria-label": label, "placeholder": _("Speciality")})
            return forms.CharField(label=label, max_length=limits.NAME, required=False, widget=text)
        if not trait.is_gauge:
            return rating_field(trait.name, trait.minimum, trait.maximum)
        wording = gettext("%(trait)s, maximum") if field == "value" else gettext("%(trait)s, points left")
        label = wording % {"trait": trait.name}
        lowest = trait.minimum if field == "value" else 0
        number = forms.NumberInput({"aria-label": label})
        return forms.IntegerField(label=label, min_value=lowest, max_value=trait.maximum, widget=number)

    def _leave_points_to_the_service(self) -> None:
        """On a new sheet, what starts full follows the maximum that is typed."""
        for unhurt in {"vitality", "bashing", "aggravated", "killed"}.intersection(self.fields):
            del self.fields[unhurt], self.initial[unhurt]
        for trait in self.sheet.catalog.traits_of(Trait.Kind.GAUGE):
            if trait.starts_full and (name := f"current.{trait.key}") in self.fields:
                self.initial[name] = None
                self.fields[name].required = False
                self.fields[name].widget.attrs["placeholder"] = _("full")

    def _bind(self, data: QueryDict) -> None:
        """A trait or an item added since the form was opened stays as it is."""
        now, seen = self.opened, _read_seen(data.get("seen", ""))
        if seen:
            self.opened = Seen({name: seen.values.get(name, value) for name, value in now.values.items()}, seen.version)
        unseen = {name: value for name, value in now.values.items() if not seen or name not in seen.values}
        # A browser does not send what is disabled, and the GM may have enabled it since.
        numbers = (name for name in now.values if self.for_player and isinstance(self.fields[name], forms.IntegerField))
        self.data, self.is_bound = unseen | {name: self.opened.values[name] for name in numbers} | data.dict(), True

    def _as_typed(self, name: str) -> Any:
        shown = self.opened.values[name]
        return self.fields[name].to_python(shown) if isinstance(self.fields[name], forms.CharField) else shown


class PortraitForm(Editor):
    def __init__(self, character: Character, data: QueryDict | None) -> None:
        self.campaign = character.campaign
        super().__init__(character, data)
        self.initial["picture"] = character.picture

    def more_fields(self) -> dict[str, forms.Field]:
        return {"picture": PictureField(self.campaign, label=_("Portrait"))}


def _read_seen(text: str) -> Seen | None:
    """It needs no signature: a false one changes only which of its sender's own values are saved."""
    try:
        seen = Seen(**json.loads(text))
    except (ValueError, TypeError, RecursionError):
        return None
    plain = isinstance(seen.values, dict) and not any(isinstance(each, dict | list) for each in seen.values.values())
    return seen if plain and isinstance(seen.version, str) else None
