"""A model describes itself, so that no other code needs a list of models or of fields. Migrations see none of it.

Each model has `declared = Declaration(...)`. The campaign file, the admin site and search are built from that, and
deletion follows the model's links.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from dataclasses import field as attribute
from typing import Any, TypeAlias, TypeVar

from django.apps import apps
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from campaign.refusal import Refusal, gettext_noop

Model: TypeAlias = type[models.Model]
ModelField: TypeAlias = "models.Field[Any, Any]"
# Each flaw of a list in a campaign file comes with the steps that lead to it, starting with its row's place.
Flaws = Iterable[tuple[Refusal, Sequence[str | int]]]
Declared = TypeVar("Declared", bound=ModelField)
Sort = TypeVar("Sort")

NO_SUCH_KEY = gettext_noop("“%(key)s” is the key of nothing that can stand here.")
KEY_IN_USE = gettext_noop("The key “%(key)s” is already in use.")
TOO_MANY = gettext_noop("There are more than %(limit)s of these.")
UNKNOWN = gettext_noop("Paravent knows nothing of this name here.")


@dataclass(frozen=True)
class Contents:
    """It describes a JSON field, or one that names a row by its key and has no link to it."""

    # It is any type that pydantic can check.
    shape: Any
    _: KW_ONLY
    # Each path, such as "fighters.*.key", leads to keys of that model's rows. "" is the value itself.
    names: Mapping[str, Model] = attribute(default_factory=dict)
    # The file may call it something other than the field's name.
    member: str = ""
    # This member repeats the key of the row, or else of its owner, so the file leaves it out.
    own_key: str = ""
    # These members are the same in every row, so the file leaves them out.
    constants: Mapping[str, object] = attribute(default_factory=dict)
    # This TypedDict names members that a file must give although they have defaults. An export then spells out all.
    given: Any = None


@dataclass(frozen=True)
class InFile:
    """The rows are a list called `name` inside their owner, with a member for each field. Never rename either.

    A link is written as a key, and a field called `order` as the row's place in the list. A field with a default may be
    left out, so older files still read when a model gains one.
    """

    name: str
    _: KW_ONLY
    # The default is more than play can reach, for lists that have no limit of their own.
    most: int = 100_000
    # A file must give these fields and inner lists, even when they are empty or at their default.
    always: Sequence[str] = ()
    # These fields never leave the server, and an import gives them their default.
    omit: Sequence[str] = ()
    holds: Mapping[str, Contents] = attribute(default_factory=dict)
    # Each row is written as the value of this one field.
    bare: str = ""
    # Given the rows of one list, it finds what no field, constraint or invariant would refuse.
    flaws: Callable[[list[dict[str, Any]]], Flaws] | None = None
    # Where a campaign has one row at most, this gives the one to write when it has none.
    usual: Callable[[Any], models.Model] | None = None


@dataclass(frozen=True)
class InAdmin:
    """The rows have a list with these `columns`, and a page each with their editable fields, but for JSON ones."""

    columns: Sequence[str] = ("__str__",)
    _: KW_ONLY
    # In place of pages, the rows are a table with those columns on the page of the row that this link leads to.
    inside: str = ""
    sorted_by: Sequence[str] = ()
    # A link offers its campaign's rows that are not retired. These conditions narrow that further.
    offers: Mapping[str, models.Q] = attribute(default_factory=dict)
    # Each of these fields comes down with the field that is its maximum, unless it was itself changed.
    maximums: Mapping[str, str] = attribute(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class InSearch:
    """Search finds the rows by these text fields.

    The model needs a `key` and, unless it is `private`, a `get_absolute_url`.
    """

    title: str = ""
    # This is one of the `gm_texts`. Where it is filled, players find the row under it instead of the `title`.
    players_title: str = ""
    # Players find these without their secret passages.
    texts: Sequence[str] = ()
    gm_texts: Sequence[str] = ()
    # If it names any flags, players find the `texts` only where one of them is set.
    shown_if: Sequence[str] = ()
    # This is one of the `gm_texts`. Where it is filled, players find none of the `texts`.
    withheld_if: str = ""
    # The GM finds only the rows that meet this condition.
    listed: models.Q | None = None
    # Given a campaign and a character's key, it returns the rows whose title and `texts` that player may read.
    readable: Callable[[Any, str], models.QuerySet[Any]] | None = None
    # These are a player's own words. Nothing is cut from them, and no GM finds them, even in the seat's preview.
    private: bool = False
    # All the players write these, so nothing is cut from them either.
    shared: bool = False
    # Given a row and a seat, it returns the address at which that seat reads it.
    at_seat: Callable[[Any, Any], str] | None = None
    # Given a row, it says what that is, where the model's name does not.
    label: Callable[[Any], object] | None = None

    @property
    def fields(self) -> list[str]:
        return [name for name in (self.title, *self.texts, *self.gm_texts, *self.shown_if) if name]


def in_tab(name: str) -> Callable[[Any, Any], str]:
    """Return the `at_seat` of rows that a player reads in this tab of their page."""
    return lambda _row, seat: f"{seat.get_absolute_url()}#tab-{name}" if seat.character_id else ""


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """With None, the model is left out of that part of Paravent, unless code is written there for it alone."""

    # This link leads to the campaign, or to another row that belongs to it.
    owner: str = "campaign"
    file: InFile | None
    admin: InAdmin | None
    search: InSearch | None = None


def declared_models() -> dict[Model, Declaration]:
    """Return them in the order of their definition, so that a model comes after those that it needs."""
    return {model: declaration_of(model) for model in apps.get_models() if "declared" in vars(model)}


def declaration_of(model: Model) -> Declaration:
    declared: Declaration = vars(model)["declared"]
    return declared


def links_of(model: Model) -> dict[str, Any]:
    """Return the model that each link leads to, by the link's name."""
    return {field.name: field.related_model for field in model._meta.fields if field.is_relation}


def path_to_campaign(model: Model) -> str:
    """Return the lookup that leads from a row to its campaign, such as "character__campaign"."""
    if "campaign" in (links := links_of(model)):
        return "campaign"
    owner = declaration_of(model).owner
    return f"{owner}__{path_to_campaign(links[owner])}" if owner else "pk"


def rows_of(model: Model, campaign: models.Model) -> models.QuerySet[Any]:
    return model._base_manager.filter(**{path_to_campaign(model): campaign.pk})


def campaign_of(row: models.Model) -> Any:
    owner = declaration_of(type(row)).owner
    return campaign_of(getattr(row, owner)) if owner else row


def declare(field: Declared, declaration: object) -> Declared:
    """Say more about one field, beside it."""
    vars(field)["declaration"] = declaration
    return field


def declarations(model: Model, sort: type[Sort]) -> dict[str, Sort]:
    """Return what `declare` has said of the model's fields, by their names and in their order."""
    found = {field.name: vars(field).get("declaration") for field in model._meta.fields}
    return {name: each for name, each in found.items() if isinstance(each, sort)}


def field_of(model: Model, name: str) -> ModelField:
    return next(field for field in model._meta.fields if field.name == name)


def bounds(field: ModelField) -> tuple[int, int]:
    """Return the lowest and highest value that an integer field accepts."""
    lowest = max(each.limit_value for each in field.validators if isinstance(each, MinValueValidator))
    highest = min(each.limit_value for each in field.validators if isinstance(each, MaxValueValidator))
    return lowest, highest
