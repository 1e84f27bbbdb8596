"""Hand-written SQL, for the few statements that every roll runs: the ORM takes far longer to build than to run them."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

Row = TypeVar("Row", bound=models.Model)

_readers: dict[type[models.Model], tuple[str, list[str], list[tuple[int, Any, Any]]]] = {}


def fetch(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def change(sql: str, *parameters: Any) -> int:
    """Gives the number of rows changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return int(cursor.rowcount)


def select(model: type[Row], condition: str, *parameters: object) -> list[Row]:
    """Whole instances, as the ORM would load them."""
    if model not in _readers:
        _readers[model] = _reader(model)
    sql, names, converters = _readers[model]
    database = connections[DEFAULT_DB_ALIAS]
    found = []
    for row in map(list, fetch(sql + condition, *parameters)):
        for place, convert, column in converters:
            row[place] = convert(row[place], column, database)
        found.append(model.from_db(database.alias, names, row))
    return found


def marks(values: Sequence[object]) -> str:
    """The placeholders of an IN."""
    return f"({', '.join(['%s'] * len(values)) or 'NULL'})"


def _reader(model: type[models.Model]) -> tuple[str, list[str], list[tuple[int, Any, Any]]]:
    fields, table = model._meta.concrete_fields, model._meta.db_table
    columns = [field.get_col(table) for field in fields]
    converters = [
        (place, convert, column)
        for place, column in enumerate(columns)
        for convert in (*connection.ops.get_db_converters(column), *column.get_db_converters(connection))
    ]
    listed = ", ".join(f'"{field.column}"' for field in fields)
    return f"SELECT {listed} FROM {table} WHERE ", [field.attname for field in fields], converters  # noqa: S608
