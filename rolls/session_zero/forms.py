from collections.abc import Iterator
from dataclasses import fields
from itertools import count, takewhile

from django import forms
from django.forms import BoundField
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Character, Line
from campaign.sheet_files.words import IDENTITY
from campaign.web.editor import ChangesForm
from campaign.web.fields import LongText, form_field, rating_field
from rolls.models import Budget
from rolls.rules.dice.budget import Allowance
from rolls.session_zero.making import Jotted, Making

_OF_FREEBIES = ("freebies", "price_")
_OF_A_LINE = Jotted._fields[1:]


class BudgetForm(ChangesForm):
    """It leaves out the sorts of trait that the campaign does not have."""

    def __init__(self, budget: Budget, sorts: set[str], data: QueryDict | None) -> None:
        absent = {"sphere", "background", "willpower"} - sorts
        names = [field.name for field in fields(Allowance) if field.name.removeprefix("price_") not in absent]
        super().__init__(data, initial={name: getattr(budget, name) for name in names})
        self.fields = {name: form_field(Budget, name, show_hidden_initial=True) for name in names}

    def of_dots(self) -> list[BoundField]:
        return [field for field in self if not field.name.startswith(_OF_FREEBIES)]

    def of_freebies(self) -> list[BoundField]:
        return [field for field in self if field.name.startswith(_OF_FREEBIES)]


class BeginForm(forms.Form):
    name = form_field(Character, "name", label=_("Your character’s name"), help_text=_("You can change it later."))


class PasteForm(forms.Form):
    text = LongText(label=_("Your sheet, as text"), max_length=limits.PASTED_SHEET, widget=forms.Textarea({"rows": 14}))


class MakingForm(forms.Form):
    """Its fields bear the names of a sheet's values, and then `LIST.PLACE.PART` for each part of a line."""

    name = form_field(Character, "name")
    description = form_field(Character, "description", label=_("Who are they?"))
    gm_notes = form_field(
        Character,
        "gm_notes",
        label=_("Secrets, for the GM alone"),
        help_text=_("You keep a copy in your private notes."),
    )

    def __init__(self, making: Making, data: QueryDict | None = None) -> None:
        super().__init__(initial=dict(making.values))
        self._making, self._places = making, dict[str, range]()
        for scale in making.scales:
            self.fields[scale.key] = rating_field(scale.name, scale.minimum, scale.maximum)
            if scale.speciality:
                label = gettext("Speciality in %(trait)s") % {"trait": scale.name}
                self._add(scale.speciality, forms.CharField(max_length=limits.NAME), label)
        for heading in making.headings:
            self._add_lines(heading.key, data)
        if data is not None:
            # A trait that was added since the page was drawn stays as it is.
            self.data, self.is_bound = making.values | data.dict(), True

    def _add(self, name: str, field: forms.Field, label: str) -> None:
        field.label, field.required = label, False
        field.widget.attrs |= {"aria-label": label, "placeholder": label}
        self.fields[name] = field

    def _add_lines(self, heading: str, data: QueryDict | None) -> None:
        """Lines that were sent keep their places, so that the one being typed stays put. A blank one always follows."""
        rows: list[tuple[object, ...]]
        if data is None:
            rows = [line[1:] for line in self._making.lines if line.heading == heading]
        else:
            sent = takewhile(lambda place: f"{heading}.{place}.name" in data and place <= limits.LINES, count())
            rows = [tuple(data.get(f"{heading}.{place}.{part}") for part in _OF_A_LINE) for place in sent]
        rows += [] if rows and not any(rows[-1]) else [("", None, "")]
        self._places[heading] = range(len(rows))
        for place, row in enumerate(rows):
            for part, value in zip(_OF_A_LINE, row, strict=True):
                field = form_field(Line, part)
                field.widget.attrs |= {"rows": 1} if part == "note" else {}
                self._add(f"{heading}.{place}.{part}", field, str(field.label))
                self.initial[f"{heading}.{place}.{part}"] = value
        if heading == IDENTITY:
            is_mage = any(scale.sort == "sphere" for scale in self._making.scales)
            examples = gettext("Tradition, Essence…") if is_mage else gettext("Origin, trade…")
            self.fields[f"{heading}.{len(rows) - 1}.name"].widget.attrs["placeholder"] = examples

    def lines_under(self, heading: str) -> list[list[BoundField]]:
        return [[self[f"{heading}.{place}.{part}"] for part in _OF_A_LINE] for place in self._places[heading]]

    def _jotted(self) -> Iterator[tuple[str, Jotted]]:
        for heading, places in self._places.items():
            for place in places:
                name, number, note = (self.cleaned_data.get(f"{heading}.{place}.{part}") for part in _OF_A_LINE)
                if name or note or number is not None:
                    yield f"{heading}.{place}.name", Jotted(heading, name or "", number, note or "")

    def clean(self) -> None:
        for field, line in list(self._jotted()):
            if not line.name and field not in self.errors:
                self.add_error(field, gettext("Give this line a name."))

    @property
    def making(self) -> Making:
        """Return the character as typed, once validated. A field with an error keeps its last good value."""
        if not self.is_bound:
            return self._making
        good = {name: self.cleaned_data.get(name, kept) for name, kept in self._making.values.items()}
        return Making(self._making.table, good, [line for _, line in self._jotted() if line.name])
