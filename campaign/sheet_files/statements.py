"""What a file states about one character, checked as it comes."""

from typing import Any

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.places import Place
from campaign.sheet_files.vocabulary import Vocabulary

_TWICE = gettext_noop("%(where)s: %(label)s is “%(text)s” here but “%(other)s” earlier (%(earlier)s). Keep one.")
_OUTSIDE = gettext_noop("%(where)s: %(label)s goes from %(minimum)s to %(maximum)s, not %(number)s.")
_ABOVE = gettext_noop("%(where)s: %(label)s is %(number)s, above its maximum, %(maximum)s.")
_TOO_LONG = gettext_noop("%(where)s: %(label)s takes at most %(limit)s characters.")


class Statements:
    """A gauge, or vitality, given as one bare number is kept as `bare.KEY` until the rest of the sheet is known."""

    def __init__(self, where: Place, vocabulary: Vocabulary) -> None:
        self.where = where
        self.vocabulary = vocabulary
        self.values: dict[str, Any] = {}
        self._sources: dict[str, tuple[str, Place]] = {}

    def state(self, field: str, value: object, label: str, where: Place) -> None:
        if (other := self.values.setdefault(field, value)) != value:
            earlier = str(self._sources[field][1])
            text, other = str(value)[:80], str(other)[:80]
            raise Refusal(_TWICE, where=str(where), label=label, text=text, other=other, earlier=earlier)
        self._sources.setdefault(field, (label, where))

    def text(self, field: str, text: str, label: str, where: Place, limit: int) -> None:
        if len(text) > limit:
            raise Refusal(_TOO_LONG, where=str(where), label=label, limit=limit)
        self.state(field, text, label, where)

    def number(self, field: str, number: int, label: str, where: Place) -> None:
        minimum, maximum = self.bounds(field)
        if not minimum <= number <= maximum:
            raise Refusal(_OUTSIDE, where=str(where), label=label, minimum=minimum, maximum=maximum, number=number)
        self.state(field, number, label, where)

    def bounds(self, field: str) -> tuple[int, int]:
        kind, _, key = field.partition(".")
        if key:
            trait = self.vocabulary.traits[key]
            return trait.minimum if kind == "value" else 0, trait.maximum
        if field == "entelechie":
            return 0, limits.ENTELECHIE
        return 1 if field == "max_vitality" else 0, limits.VITALITY

    @property
    def has_lone_vitality(self) -> bool:
        return bool(self.values.get("bare")) and not self.values.keys() & {"vitality", "max_vitality"}

    def settled(self) -> dict[str, Any]:
        if self.has_lone_vitality:
            self.number("max_vitality", self.values["bare"], *self._sources["bare"])
        self._settle("bare", "vitality", "max_vitality", alone="vitality")
        for key, trait in self.vocabulary.traits.items():
            if trait.is_gauge:
                current, maximum = f"current.{key}", f"value.{key}"
                self._settle(f"bare.{key}", current, maximum, alone=maximum if trait.starts_full else current)
        return self.values

    def _settle(self, bare: str, current: str, maximum: str, alone: str) -> None:
        if bare in self.values:
            field = current if maximum in self.values else maximum if current in self.values else alone
            self.number(field, self.values.pop(bare), *self._sources[bare])
        if maximum in self.values and self.values.get(current, 0) > self.values[maximum]:
            label, where = self._sources[current]
            number = self.values[current]
            raise Refusal(_ABOVE, where=str(where), label=label, number=number, maximum=self.values[maximum])
