"""Each kind of journal entry is a subclass of `Facts`, declared beside the service that writes it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, ClassVar, Self

from django.conf import settings
from django.db import models
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from pydantic import Field, SerializeAsAny, StrictInt, TypeAdapter, ValidationInfo, field_serializer, field_validator
from pydantic_core import PydanticKnownError

from campaign import features
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Count, Flag, Json, KeyOrBlank, Stored, searched_in
from campaign.text.markdown import as_said
from campaign.text.words import without_markup, words_of

_declared: defaultdict[str, list[type["Facts"]]] = defaultdict(list)


class Group(models.TextChoices):
    """The journal's filter offers these choices."""

    ROLLS = "rolls", _("Rolls")
    ATTACKS = "attacks", _("Attacks")
    FIGHTS = "fights", _("Fights and turns")
    WOUNDS = "wounds", _("Wounds, conditions and gauges")
    CLUES = "clues", _("Scenes and clues")
    NOTES = "notes", _("Notes")
    ANSWERS = "answers", _("Answers to requests")
    REVEALS = "reveals", _("Revealed secrets")
    UPKEEP = "upkeep", _("Sheets and settings")
    UNDOS = "undos", _("Undoings")


class Facts(Stored):
    """templates/FEATURE/entries/KIND.html words them. Classes that share a kind are told apart by their `did`."""

    KIND: ClassVar[str]
    GROUP: ClassVar[Group | None] = None
    # If this is set, the players can have a version of it.
    TOLD: ClassVar[bool] = False
    FORMAT: ClassVar[int] = 1
    # The GM may correct the text field of this name afterwards.
    CORRECTABLE: ClassVar[str] = ""
    # This gives what the players' version holds of that field.
    TO_TELL: ClassVar[Callable[[str], str]] = as_said

    # Its words have had this many standing corrections.
    corrected: Count = 0
    # It settles what the post with this key asked for.
    under: KeyOrBlank = ""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if "KIND" in vars(cls):
            _declared[cls.KIND].append(cls)

    @classmethod
    def upgrade(cls, stored: Json, older_format: int) -> Json:
        """Reshape facts stored in an older format for the present one. They have not been checked yet."""
        return stored

    @property
    def template(self) -> str:
        _app, feature, *_modules = _declared[self.KIND][0].__module__.split(".")
        return f"{feature}/entries/{self.KIND}.html"

    @property
    def verdict(self) -> tuple[str, int | None] | None:
        """Return the outcome and the score of a single roll, which scripts read in the page."""
        return None

    @property
    def holds_dice(self) -> bool:
        return any(vars(part).get("dice") for part in self.parts())

    @property
    def words(self) -> str | None:
        """Return the text that the GM may correct, or None if there is none."""
        return getattr(self, self.CORRECTABLE) if self.CORRECTABLE else None

    @property
    def needs_words(self) -> bool:
        return type(self).model_fields[self.CORRECTABLE].is_required()

    def reworded(self, words: str) -> Self:
        return self.model_copy(update={self.CORRECTABLE: words})

    def to_tell(self, words: str) -> str:
        return type(self).TO_TELL(words)

    @property
    def index(self) -> str:
        """Return the words that search looks in, then the characters that it names."""
        parts = self.parts()
        texts = searched_in(parts)
        labels = dict.fromkeys(in_every_language(label) for part in parts for label in part.labels())
        words = words_of(" ".join(text for text, is_key in texts if not is_key))
        return " ".join([*words, *labels, *(mention(text) for text, is_key in texts if is_key)])

    def without_secrets(self) -> Self:
        shown = self.words and without_markup(self.words, with_secrets=False)
        return self if shown == self.words else self.reworded(shown or "")


def mention(key: str) -> str:
    """A key is indexed in brackets, which no word has."""
    return f"[{key.lower()}]"


def mentions_in(index: str) -> list[str]:
    """They come last in an entry's index."""
    return "".join(index.partition("[")[1:]).split()


@cache
def in_every_language(label: str) -> str:
    words = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            words += words_of(translation.gettext(label))
    return " ".join(dict.fromkeys(words))


class Edit(Facts):
    """Either the GM or a player can make this change. The journal notes which of them did."""

    by_player: Flag = False


class Unreadable(Facts):
    """It stands in for stored facts that do not fit their kind, so that one entry cannot take a whole page down."""

    @property
    def template(self) -> str:
        return "journal/unreadable.html"


class TakenBack(Facts):
    """This is all that players read of an entry once it is undone."""

    was_a_roll: Flag

    @property
    def template(self) -> str:
        return "journal/taken_back.html"


class Quote(Facts):
    """This entry holds a copy of another one's facts."""

    kind: str
    format: StrictInt
    of: SerializeAsAny[Facts]

    @classmethod
    def quoting(cls, facts: Facts, **more: object) -> Self:
        if isinstance(facts, Unreadable):
            raise Refusal(gettext_noop("This entry is damaged, and cannot be shown."))
        return cls.model_validate({"kind": facts.KIND, "format": facts.FORMAT, "of": facts, **more})

    @classmethod
    def may_quote(cls, kind: type[Facts]) -> bool:
        return cls.KIND != kind.KIND

    @field_validator("kind", mode="plain")
    @classmethod
    def _quotable(cls, kind: object) -> object:
        return one_of(kind, [name for name, each in kinds().items() if cls.may_quote(each)])

    @field_validator("of", mode="before")
    @classmethod
    def _read(cls, of: object, before: ValidationInfo) -> object:
        if isinstance(of, Facts) or not {"kind", "format"} <= before.data.keys():
            return of
        return read_facts(before.data["kind"], before.data["format"], of)

    @field_serializer("format")
    def _upgraded_format(self, _as_read: int) -> int:
        return self.of.FORMAT


@cache
def kinds() -> dict[str, type[Facts]]:
    features.load()  # Importing a module declares its kinds.
    # Of the classes that share a kind, one that players may be told of stands for it.
    return {name: max(classes, key=lambda each: each.TOLD) for name, classes in sorted(_declared.items())}


@cache
def kinds_in(group: Group) -> list[str]:
    return [name for name, kind in kinds().items() if group == kind.GROUP]


def one_of(word: object, allowed: Collection[Any]) -> object:
    if not isinstance(word, Hashable) or word not in allowed:
        raise PydanticKnownError("literal_error", {"expected": ", ".join(map(repr, allowed))})
    return word


def read_facts(kind: str, stored_format: int, stored: object) -> Facts:
    """Raise a `ValueError`, such as pydantic's `ValidationError`, if they do not fit."""
    one_of(kind, kinds())
    declared = kinds()[kind]
    one_of(stored_format, range(1, declared.FORMAT + 1))
    if stored_format < declared.FORMAT and isinstance(stored, dict):
        stored = declared.upgrade(stored, stored_format)
    return _checker(kind).validate_python(stored)


@cache
def _checker(kind: str) -> TypeAdapter[Facts]:
    classes: list[Any] = _declared[kind]
    either = reduce(or_, classes)
    tagged: Any = Annotated[either, Field(discriminator="did")] if len(classes) > 1 else either
    return TypeAdapter(tagged)
