"""These types are kept as JSON, in the database or in a file. They need no Django, so the rules can use them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr, TypeAdapter

from campaign import limits
from campaign.refusal import Refusal, gettext_noop

Json = dict[str, Any]
Wanted = TypeVar("Wanted")


@dataclass(frozen=True)
class Searched:
    """This marks a field whose text the journal's search finds."""

    # A key is no word: it serves the filter by character.
    is_key: bool = False


def text(longest: int) -> Any:
    # PostgreSQL cannot store a NUL.
    return Field(max_length=longest, pattern=r"^[^\x00]*$")


Flag = StrictBool
Figure = Annotated[StrictInt, Field(ge=-(10**9), le=10**9)]
Count = Annotated[StrictInt, Field(ge=0, le=10**9)]
Key = Annotated[StrictStr, Field(pattern=r"^[A-Za-z0-9_-]{1,50}$")]
KeyOrBlank = Annotated[StrictStr, Field(pattern=r"^[A-Za-z0-9_-]{0,50}$")]
Name = Annotated[StrictStr, text(limits.NAME), Searched()]
Phrase = Annotated[StrictStr, text(limits.COMMAND), Searched()]
Prose = Annotated[StrictStr, text(limits.NOTES), Searched()]
MENTION = Searched(is_key=True)
# Looking a class up here is several times faster than pydantic's `isinstance`.
_STORED: set[type] = set()


def require_name(name: str) -> None:
    """Refuse a typed name that is blank, or that a `Name` could not hold."""
    if not 1 <= len(name) <= limits.NAME:
        raise Refusal(gettext_noop("A name takes from 1 to %(limit)s characters."), limit=limits.NAME)


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", revalidate_instances="never", defer_build=True)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        _STORED.add(cls)

    def as_json(self) -> Json:
        """Values at their default are left out, so a default can change only with a new format."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def find(self, wanted: type[Wanted]) -> Iterator[Wanted]:
        """Yield this part and those inside it, at any depth, that are of the wanted class."""
        return (part for part in self.parts() if isinstance(part, wanted))

    def parts(self) -> list["Stored"]:
        """Return this part, then those inside it, at any depth."""
        found = [self]
        for value in vars(self).values():
            if type(value) in _STORED:
                found += value.parts()
            elif type(value) is tuple:
                for each in value:
                    found += each.parts() if type(each) in _STORED else ()
        return found

    def labels(self) -> tuple[str, ...]:
        """Return words of the catalogue that its template shows, so that search finds it by them in any language."""
        return ()


def searched_in(parts: list[Stored]) -> dict[tuple[str, bool], None]:
    """Return each text that search finds in them, once, and whether it is a key."""
    return {
        (value, mark.is_key): None
        for part in parts
        for name, mark in _searched(type(part))
        if isinstance(value := getattr(part, name), str) and value
    }


@cache
def _searched(kind: type[Stored]) -> list[tuple[str, Searched]]:
    marks = ((name, mark) for name, field in kind.model_fields.items() for mark in field.metadata)
    return [(name, mark) for name, mark in marks if isinstance(mark, Searched)]


class Names(Stored):
    fr: Phrase
    en: Phrase

    def __str__(self) -> str:
        return self.en


class Who(Stored):
    """This is a character, under the name that it had then."""

    key: Annotated[Key, MENTION]
    name: Name


# A starter name is kept in both languages, and what a user typed only once.
Words = Annotated[Names | Prose, Searched()]


def from_json(kind: Any, stored: object) -> Any:
    """Read JSON as any annotated type, such as the plain dataclasses of the rules."""
    return adapter_of(kind).validate_python(stored)


def to_json(kind: Any, value: object) -> Any:
    """Return the value as checked JSON, without what is at its default."""
    stored = adapter_of(kind).dump_python(value, mode="json", exclude_defaults=True)
    from_json(kind, stored)
    return stored


@cache
def adapter_of(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
