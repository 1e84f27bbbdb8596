"""These types are kept as JSON, in the database or in a file. They need no Django, so the rules can use them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr, TypeAdapter

from campaign import limits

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


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", revalidate_instances="never", defer_build=True)

    def as_json(self) -> Json:
        """Values at their default are left out, so a default can change only with a new format."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def find(self, wanted: type[Wanted]) -> Iterator[Wanted]:
        """Yield this part and those inside it, at any depth, that are of the wanted class."""
        if isinstance(self, wanted):
            yield self
        for value in vars(self).values():
            for part in value if type(value) is tuple else (value,):
                if isinstance(part, Stored):
                    yield from part.find(wanted)

    def searched(self) -> Iterator[tuple[str, Searched]]:
        for name, mark in _searched(type(self)):
            if isinstance(value := getattr(self, name), str) and value:
                yield value, mark

    def labels(self) -> tuple[str, ...]:
        """Return words of the catalogue that its template shows, so that search finds it by them in any language."""
        return ()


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
