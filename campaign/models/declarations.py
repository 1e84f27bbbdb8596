"""Saying more about a model's field, beside it, so that forms, copies, files and the journal need no list of names."""

from typing import Any, TypeAlias, TypeVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

ModelField: TypeAlias = "models.Field[Any, Any]"
Declared = TypeVar("Declared", bound=ModelField)
Declaration = TypeVar("Declaration")


def declare(field: Declared, declaration: object) -> Declared:
    """Migrations do not see the declaration."""
    vars(field)["declaration"] = declaration
    return field


def declarations(model: type[models.Model], sort: type[Declaration]) -> dict[str, Declaration]:
    """By the name of their field, in the model's order."""
    found = {field.name: vars(field).get("declaration") for field in model._meta.fields}
    return {name: each for name, each in found.items() if isinstance(each, sort)}


def field_of(model: type[models.Model], name: str) -> ModelField:
    return next(field for field in model._meta.fields if field.name == name)


def bounds(field: ModelField) -> tuple[int, int]:
    """Of a whole number. Django adds the database's own range to the validators that the model gives."""
    lowest = max(each.limit_value for each in field.validators if isinstance(each, MinValueValidator))
    highest = min(each.limit_value for each in field.validators if isinstance(each, MaxValueValidator))
    return lowest, highest
