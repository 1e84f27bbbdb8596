"""What a file states about one character, checked as it comes."""

from typing import Any, NamedTuple

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import sides
from campaign.sheet_files.drafts import Kept, Misfit, Place, SheetDraft
from campaign.sheet_files.vocabulary import Vocabulary

_TWICE = gettext_noop("%(where)s: %(label)s is “%(text)s” here but “%(other)s” earlier (%(earlier)s). Keep one.")
_OUTSIDE = gettext_noop("%(where)s: %(label)s goes from %(minimum)s to %(maximum)s, not %(number)s.")
_ABOVE = gettext_noop("%(where)s: %(label)s is %(number)s, above its maximum, %(maximum)s.")
_TOO_LONG = gettext_noop("%(where)s: %(label)s takes at most %(limit)s characters.")


class Said(NamedTuple):
    """A value as the file wrote it."""

    meaning: str
    label: str
    text: str
    where: Place


class Statements:
    """A gauge, or vitality, given as one bare number is kept as `bare.KEY` until the rest of the sheet is known."""

    def __init__(self, where: Place, vocabulary: Vocabulary) -> None:
        self.where = where
        self.vocabulary = vocabulary
        self.values: dict[str, Any] = {}
        # What a title, a tab or a `Type` says. It gives way to a label such as `NPC`.
        self.is_player: bool | None = None
        self._says_side = False
        self.rotes: dict[str, dict[str, int]] = {}
        self.lines: list[Kept] = []
        self.unclear: list[tuple[Said, Refusal]] = []
        self._prose: dict[str, list[str]] = {}
        self._prose_length = 0
        self._sources: dict[str, tuple[str, Place]] = {}
        self._heard: dict[tuple[str, Place], Said] = {}

    def takes_side(self, label: str, text: str) -> bool:
        """Whether this is a mark such as `Type: NPC`, which is then noted."""
        is_player = sides.is_player_in(text) if fold(label) in sides.LABELS | sides.NPC_LABELS else None
        is_player = None if is_player and fold(label) in sides.NPC_LABELS else is_player
        self._says_side |= is_player is not None
        self.is_player = self.is_player if is_player is None else is_player
        return is_player is not None

    def hear(self, said: Said) -> None:
        self._heard[said.label, said.where] = said

    def said(self, field: str) -> Said:
        label, where = self._sources.get(field, ("", self.where))
        return self._heard.get((label, where)) or Said(field, label, str(self.values.get(field, "")), where)

    def withdraw(self, said: Said) -> None:
        """All that came of it: both halves of `9/12`."""
        for field in [field for field, source in self._sources.items() if source == (said.label, said.where)]:
            self.values.pop(field, None)
            del self._sources[field]

    def add_prose(self, field: str, text: str) -> bool:
        """False if there is no room for it."""
        if self._prose_length + len(self.values.get(field, "")) + len(text) >= limits.NOTES:
            return False
        self._prose_length += len(text) + 1
        self._prose.setdefault(field, []).append(text)
        return True

    def draft(self) -> SheetDraft:
        values, inherits = dict(self.settled()), False
        if "is_player" not in values and "name" in values:
            values["name"], marked = sides.without_mark(values["name"])
            if (is_player := self.is_player if marked is None else marked) is not None:
                values["is_player"], inherits = is_player, marked is None and not self._says_side
        unlabelled = {field: prose for field, prose in self._prose.items() if field not in values}
        for field, prose in self._prose.items():
            values[field] = "\n".join(filter(None, (values.get(field), *prose)))
        return SheetDraft(
            values.get("name", ""), str(self.where), values, tuple(self.lines), unlabelled, inherits, self.rotes
        )

    def state(self, field: str, value: object, label: str, where: Place) -> None:
        if (other := self.values.setdefault(field, value)) != value:
            earlier = str(self._sources[field][1])
            text, other = str(value)[:80], str(other)[:80]
            raise Misfit(field, _TWICE, where=str(where), label=label, text=text, other=other, earlier=earlier)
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
            try:
                self.number(field, self.values[bare], *self._sources[bare])
            except Refusal as refusal:
                raise Misfit(bare, refusal.message, **refusal.details) from None
            del self.values[bare]
        if maximum in self.values and self.values.get(current, 0) > self.values[maximum]:
            label, where = self._sources[current]
            number = self.values[current]
            raise Misfit(current, _ABOVE, where=str(where), label=label, number=number, maximum=self.values[maximum])
