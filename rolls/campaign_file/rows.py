"""A model's rows as the file holds them. Their members, limits and defaults follow from the model's fields."""

from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, Literal

from django.db import models
from pydantic import AfterValidator, ConfigDict, Field, GetPydanticSchema, StrictStr, with_config
from pydantic_core import core_schema
from typing_extensions import TypedDict

from campaign.models.declarations import ModelField, bounds
from campaign.refusal import gettext_noop
from campaign.stored import Flag, Key, KeyOrBlank, text
from rolls.campaign_file.faults import EMPTY, OWN_WORDS

Part = dict[str, Any]
# The rows that an import has saved so far, by model and by key.
Saved = Mapping[type[models.Model], Mapping[str, Any]]

# Where a row stands in the file says whose it is.
_IMPLIED = ("id", "campaign", "character")


def record(others: Literal["forbid", "allow"] = "forbid", /, **members: Any) -> Any:
    return with_config(ConfigDict(extra=others))(TypedDict("Record", members))  # type: ignore[operator]


def optional(member: Any, default: object = None) -> Any:
    return Annotated[member | None if default is None else member, Field(default=default)]


def many(item: Any, most: int) -> Any:
    return Annotated[list[item], Field(max_length=most, fail_fast=True)]


def whole(lowest: int, highest: int) -> Any:
    """Whatever is wrong with it, the refusal gives both limits."""
    schema = core_schema.custom_error_schema(
        core_schema.int_schema(strict=True, ge=lowest, le=highest),
        OWN_WORDS,
        custom_error_message=gettext_noop("A whole number from %(lowest)s to %(highest)s is expected here."),
        custom_error_context={"lowest": lowest, "highest": highest},
    )
    return Annotated[int, GetPydanticSchema(lambda *_: schema)]


def type_of(field: ModelField) -> Any:
    """A link to another row is that row's key."""
    if field.is_relation:
        return Key
    if isinstance(field, models.SlugField):
        return KeyOrBlank if field.blank else Key
    if field.choices:
        return Literal[*([""] if field.blank else []), *dict(field.flatchoices)]
    if isinstance(field, models.BooleanField):
        return Flag
    if isinstance(field, models.IntegerField):
        return whole(*bounds(field))
    if isinstance(field, models.CharField | models.TextField) and field.max_length:
        return Annotated[StrictStr, text(field.max_length), *([] if field.blank else [AfterValidator(_filled)])]
    raise TypeError(f"The campaign file needs to be told what {field} holds.")


def _filled(words: str) -> str:
    if not words.strip():
        raise ValueError(EMPTY)
    return words


class Rows:
    """A field with a default may be left out, so older files still read when a model gains one.

    `always` names those that the file must give all the same. The fields in `omit` are left to the caller, and so are
    the members in `more`. `holds` gives the type of each field that is stored as JSON.
    """

    def __init__(
        self,
        model: type[models.Model],
        *,
        always: str = "",
        omit: Collection[str] = (),
        holds: Part | None = None,
        **more: Any,
    ) -> None:
        self.model: Any = model
        fields = {field.name: field for field in model._meta.fields if field.name not in (*_IMPLIED, *omit)}
        self.links: dict[str, Any] = {name: field.related_model for name, field in fields.items() if field.is_relation}
        self._columns = {name: f"{name}__key" if name in self.links else name for name in fields}
        self._defaults = {
            name: field.get_default()
            for name, field in fields.items()
            if (field.has_default() or field.blank or field.null) and name not in ("key", *always.split())
        }
        types = {name: (holds or {}).get(name) or type_of(field) for name, field in fields.items()}
        members = {name: types[name] | None if field.null else types[name] for name, field in fields.items()}
        members |= {name: optional(members[name], default) for name, default in self._defaults.items()}
        self.shape = record(**members, **more)

    def written(self, rows: models.QuerySet[Any], *more: str) -> Iterator[tuple[Any, ...]]:
        """Each row's members, then its values in the columns `more`."""
        for row in rows.values(*self._columns.values(), *more):
            yield self._trimmed({name: row[column] for name, column in self._columns.items()}), *map(row.get, more)

    def written_one(self, row: models.Model) -> Part:
        values = {name: getattr(row, name) for name in self._columns}
        return self._trimmed(values | {name: values[name] and values[name].key for name in self.links})

    def _trimmed(self, part: Part) -> Part:
        return {name: value for name, value in part.items() if self._defaults.get(name, ...) != value}

    def row(self, part: Part, saved: Saved, **more: Any) -> Any:
        """Not yet saved. A link to a row that is not saved yet is left empty."""
        values = {name: part[name] for name in self._columns}
        links = {name: saved.get(model, {}).get(part[name]) for name, model in self.links.items()}
        return self.model(**values | links, **more)
