"""The plainest queries go without the ORM, which takes several times longer to build one than to run it.

It is only for what every roll or drawn text runs, where it saves 18 ms of a key press's 56, and for imports and
deletions in bulk. Each keyword names a column, and gives the value that it must have, or a list or tuple of them.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from pydantic_core import to_json

from campaign.batches import batches

# An old SQLite takes no more in one statement.
_MOST_PARAMETERS = 999
Row = TypeVar("Row", bound=models.Model)
Converter = tuple[int, Callable[..., Any], Any]


def select(model: type[Row], **where: Any) -> list[Row]:
    """Return whole instances, oldest first."""
    names = [field.attname for field in model._meta.concrete_fields]
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in values(model, " ".join(names), **where)]


def values(model: type[models.Model], fields: str, *, newest: int = 0, **where: Any) -> list[Any]:
    """Return tuples of these fields, named with spaces between: all, oldest first, or so many of the `newest`."""
    if [] in where.values():
        return []
    database = connections[DEFAULT_DB_ALIAS]
    columns, converters = _columns(model, fields)
    condition, parameters = _condition(where)
    # Without the +, SQLite would rather read a campaign's every row in order than look up a list of keys and sort them.
    pk = "+" * (list in map(type, where.values())) + str(model._meta.pk.column)
    order = f"{pk} DESC LIMIT {newest:d}" if newest else pk
    with database.cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {model._meta.db_table} WHERE {condition} ORDER BY {order}", parameters)  # noqa: S608
        rows = list(map(list, cursor.fetchall()))
    for place, convert, column in converters:
        for row in rows:
            row[place] = convert(row[place], column, database)
    return list(map(tuple, rows))


def update(model: type[models.Model], assignment: str, **where: Any) -> int:
    """Update rows without journalling them, and return how many changed."""
    condition, parameters = _condition(where)
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(f"UPDATE {model._meta.db_table} SET {assignment} WHERE {condition}", parameters)  # noqa: S608
        return int(cursor.rowcount)


def insert(model: type[Row], rows: Iterable[Row]) -> None:
    """Add these rows without journalling them. They do not learn their primary keys."""
    database, fields = connections[DEFAULT_DB_ALIAS], [field for field in model._meta.fields if not field.primary_key]
    parameters = [[getattr(row, field.attname) for field in fields] for row in rows]
    for place, field in enumerate(fields):
        for row in parameters if isinstance(field, models.DateTimeField) else ():
            row[place] = field.get_db_prep_save(row[place], database)
        for row in parameters if isinstance(field, models.JSONField) else ():
            row[place] = None if row[place] is None else to_json(row[place]).decode()
    columns, blanks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    with database.cursor() as cursor:
        # SQLite writes out its search index after each statement, so one statement takes many rows.
        for batch in batches(parameters, _MOST_PARAMETERS // len(fields)):
            all_blanks = ", ".join([f"({blanks})"] * len(batch))
            statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES {all_blanks}"  # noqa: S608
            cursor.execute(statement, [value for row in batch for value in row])


def delete(model: type[models.Model], keys: list[int]) -> None:
    """Delete the rows with these primary keys, without journalling them or following their links."""
    condition, parameters = _condition({str(model._meta.pk.column): keys})
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {condition}", parameters)  # noqa: S608


def _condition(where: dict[str, Any]) -> tuple[str, list[Any]]:
    choices = {column: value if isinstance(value, list | tuple) else [value] for column, value in where.items()}
    tests = (f'"{column}" IN ({", ".join(["%s"] * len(among))})' for column, among in choices.items())
    return " AND ".join(tests), [value for among in choices.values() for value in among]


@cache
def _columns(model: type[models.Model], names: str) -> tuple[str, list[Converter]]:
    database, meta = connections[DEFAULT_DB_ALIAS], model._meta
    fields: list[Any] = [meta.pk if name == "pk" else meta.get_field(name) for name in names.split()]
    converters = [
        (place, convert, column)
        for place, column in enumerate(field.get_col(meta.db_table) for field in fields)
        # Both drivers already give a bool.
        if not isinstance(column.output_field, models.BooleanField)
        for convert in (*database.ops.get_db_converters(column), *column.get_db_converters(database))
    ]
    return ", ".join(f'"{field.column}"' for field in fields), converters
