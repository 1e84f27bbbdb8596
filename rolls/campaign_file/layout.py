"""What the campaign file holds, as the models declare it. The stored sample files keep its names under test."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

from django.core import exceptions
from django.db import models
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    StrictStr,
    TypeAdapter,
    ValidationError,
    with_config,
)
from pydantic_core import PydanticCustomError, core_schema
from typing_extensions import TypedDict

from campaign import limits
from campaign.models import Campaign, Picture
from campaign.models.declarations import (
    Contents,
    InFile,
    Model,
    ModelField,
    bounds,
    declaration_of,
    declared_models,
    field_of,
    links_of,
)
from campaign.models.named import Named
from campaign.refusal import gettext_noop
from campaign.stored import Flag, Json, Key, KeyOrBlank, adapter_of, text, to_json
from rolls.campaign_file.entries import Instant
from rolls.campaign_file.faults import EMPTY, OWN_WORDS, Place

FORMAT = 2
_MOST_ENTRIES = 10_000_000


def _record(**members: Any) -> Any:
    return with_config(ConfigDict(extra="forbid"))(TypedDict("Record", members))  # type: ignore[operator]


def _optional(member: Any, default: object = None) -> Any:
    return Annotated[member | None if default is None else member, Field(default=default)]


def _many(item: Any, most: int) -> Any:
    return Annotated[list[item], Field(max_length=most, fail_fast=True)]


def _whole(lowest: int, highest: int) -> Any:
    """Whatever is wrong with it, the refusal gives both limits."""
    schema = core_schema.custom_error_schema(
        core_schema.int_schema(strict=True, ge=lowest, le=highest),
        OWN_WORDS,
        custom_error_message=gettext_noop("A whole number from %(lowest)s to %(highest)s is expected here."),
        custom_error_context={"lowest": lowest, "highest": highest},
    )
    return Annotated[int, GetPydanticSchema(lambda *_: schema)]


def _type_of(field: ModelField) -> Any:
    if field.is_relation:
        # The key of a row that is not in the file, such as a seat's, could be a secret.
        if field.related_model is Picture or field.related_model in FORMATS:
            return Key
    elif isinstance(field, models.SlugField):
        return KeyOrBlank if field.blank else Key
    elif field.choices:
        return Literal[*([""] if field.blank else []), *dict(field.flatchoices)]
    elif isinstance(field, models.IntegerField):
        return _whole(*bounds(field))
    elif isinstance(field, models.BooleanField | models.DateTimeField):
        return Flag if isinstance(field, models.BooleanField) else Instant
    elif isinstance(field, models.CharField | models.TextField) and field.max_length:
        return Annotated[StrictStr, text(field.max_length), AfterValidator(lambda words: _fit(field, words))]
    raise TypeError(f"The declaration must say what {field} holds, or omit it from the campaign file.")


def _has_fresh_default(field: ModelField) -> bool:
    """A default such as the present time differs for each row, so an export always writes the field."""
    return field.has_default() and callable(field.default)


def _fit(field: ModelField, words: str) -> str:
    if not (field.blank or words.strip()):
        raise ValueError(EMPTY)
    try:
        field.run_validators(words)
    except exceptions.ValidationError as error:
        raise PydanticCustomError(OWN_WORDS, "%(cause)s", {"cause": error.messages[0]}) from None
    return words


def _shape_of(held: Contents) -> Any:
    if not held.given:
        return held.shape
    given = TypeAdapter[Any](held.given)
    return Annotated[held.shape, BeforeValidator(lambda value: value if given.validate_python(value) else None)]


def _rewritten(held: Contents, stored: Any) -> Any:
    """Return stored JSON as this version writes it. What does not fit is left as it is: an export drops nothing."""
    if isinstance(stored, dict):
        stored = {name: value for name, value in stored.items() if name not in (held.own_key or None, *held.constants)}
    shape = adapter_of(held.shape)
    try:
        checked = shape.validate_python(stored, extra="forbid")
    except ValidationError:
        return stored
    return shape.dump_python(checked, mode="json", exclude_defaults=not held.given)


class FileRow(NamedTuple):
    place: Place
    members: Json
    owner: Place = ()
    # A row with no key of its own has its owner's here.
    key: str = ""


class RowFormat:
    """How the rows of one model are written, checked and read back."""

    def __init__(self, model: Model, declared: InFile) -> None:
        self.model, self.declared, self.owner = model, declared, declaration_of(model).owner
        self.parent = links_of(model).get(self.owner)
        self.is_single = not self.owner or field_of(model, self.owner).one_to_one
        self._languages = ("fr", "en") if issubclass(model, Named) else ()
        # Where a row stands in the file says whose it is, and gives its order.
        left_out = {
            "id",
            "campaign",
            self.owner,
            "order",
            *declared.omit,
            *(f"name_{code}" for code in self._languages),
        }
        fields = [field for field in model._meta.fields if field.name not in left_out]
        members = {name: held.member for name, held in declared.holds.items()}
        # The next four go by the names of the members.
        self.fields = {members.get(field.name) or field.name: field for field in fields}
        self.holds = {held.member or name: held for name, held in declared.holds.items()}
        self.links = {name: target for name, target in links_of(model).items() if name in self.fields}
        self._defaults = {
            name: field.get_default()
            for name, field in self.fields.items()
            if (field.has_default() or field.blank or field.null)
            and name not in ("key", *declared.always)
            and (name in self.holds or not _has_fresh_default(field))
        }
        self.columns = [f"{field.name}__key" if field.is_relation else field.name for field in fields]
        self.columns += [f"name_{code}" for code in self._languages]

    @cached_property
    def shape(self) -> Any:
        members = {name: self._member(name, field) for name, field in self.fields.items()}
        if self._languages:
            members["name"] = _record(
                **{code: _type_of(field_of(self.model, f"name_{code}")) for code in self._languages}
            )
        for inner in (each for each in FORMATS.values() if each.parent is self.model):
            name, rows = (
                inner.declared.name,
                inner.shape if inner.is_single else _many(inner.shape, inner.declared.most),
            )
            members[name] = rows if name in self.declared.always else _optional(rows, None if inner.is_single else [])
        return members[self.declared.bare] if self.declared.bare else _record(**members)

    def _member(self, name: str, field: ModelField) -> Any:
        if held := self.holds.get(name):
            return _optional(_shape_of(held)) if name in self._defaults else _shape_of(held)
        member = _type_of(field) | None if field.null else _type_of(field)
        if _has_fresh_default(field) and name != "key":
            return Annotated[member, Field(default_factory=field.get_default)]
        return _optional(member, self._defaults[name]) if name in self._defaults else member

    def written(self, values: Sequence[Any]) -> Any:
        """Return a row as the file holds it, without its inner lists, from its values in the `columns`."""
        row = {
            name: value
            for name, value in zip(self.fields, values, strict=False)
            if self._defaults.get(name, ...) != value
        }
        if self._languages:
            row = {"key": row["key"], "name": dict(zip(self._languages, values[len(self.fields) :], strict=True))} | row
        for name in self.holds.keys() & row.keys():
            row[name] = _rewritten(self.holds[name], row[name])
        for name in self._times:
            row[name] = row.get(name) and row[name].isoformat()
        return row[self.declared.bare] if self.declared.bare else row

    @cached_property
    def _times(self) -> list[str]:
        return [name for name, field in self.fields.items() if isinstance(field, models.DateTimeField)]

    def stored(self, row: FileRow) -> Json:
        """Return the values of the model's fields, but for its links."""
        values = {name: row.members[name] for name in self.fields.keys() & row.members.keys() - self.links.keys()}
        for name, held in self.holds.items():
            if (value := values.pop(name)) is not None:
                value = replace(value, **{held.own_key: row.key}) if held.own_key else value
                stored = to_json(held.shape, value)
                values[self.fields[name].name] = {**held.constants, **stored} if held.constants else stored
        return values | {f"name_{code}": row.members["name"][code] for code in self._languages}

    def rows_in(self, file: Json) -> Iterator[FileRow]:
        """Yield this model's rows, wherever they stand in a file that has the right shape."""
        if not self.parent:
            yield FileRow((), file)
            return
        name, bare = self.declared.name, self.declared.bare
        for owner in FORMATS[self.parent].rows_in(file):
            held, place = owner.members[name], (*owner.place, name)
            for rank, row in enumerate([held] * (held is not None) if self.is_single else held):
                members = {bare: row} if bare else row
                own_place = place if self.is_single else (*place, rank)
                yield FileRow(own_place, members, owner.place, members.get("key", owner.key))

    def place_of(self, row: FileRow, member: str) -> Place:
        return row.place if self.declared.bare else (*row.place, member)


FORMATS = {model: RowFormat(model, declared.file) for model, declared in declared_models().items() if declared.file}
MEMBERS: dict[str, Any] = {
    "paravent": Literal["campaign"],
    "format": _whole(1, FORMAT),
    **FORMATS[Campaign].shape.__annotations__,
    "pictures": _optional(_many(_record(key=Key, content=StrictStr), limits.PICTURES), []),
    # The module `entries` checks the journal, one entry at a time.
    "journal": _many(Any, _MOST_ENTRIES),
}
CAMPAIGN = TypeAdapter[Json](_record(**MEMBERS))
