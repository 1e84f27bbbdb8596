"""The index is no part of the schema. `migrate` removes it before any migration, and builds it if it is not today's.

So no migration meets a trigger or depends on today's code, and a restored backup is indexed at the next start.
"""

import logging
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.db import connection, transaction

from campaign import names
from campaign.hosting.backups.guard import is_migrated
from campaign.index import texts
from campaign.index.engines import engine, rows_for
from campaign.models import Entry
from campaign.models.declarations import field_of
from campaign.text import links, markdown, secrets, words

_TABLES = {
    "search_recipe": "digest text",
    "search_stale": "sort integer, row_id bigint",
    # All that ranking reads is kept apart from the long texts. SQLite needs the word `integer` to key a table by it.
    "search_row": "rowid {key} PRIMARY KEY, sort integer, row_id bigint, audience integer, name text, place text",
}
_BATCH = 1000
_LONG_JOURNALS = 10_000


def before_migrating(plan: list[Any], **_signal: Any) -> None:
    if plan:
        with transaction.atomic():
            _remove()


def after_migrating(**_signal: Any) -> None:
    exists = "search_recipe" in connection.introspection.table_names()
    if exists and rows_for("SELECT digest FROM search_recipe") == [(_recipe(),)]:
        texts.catch_up()
    elif is_migrated():
        build()


@transaction.atomic
def build() -> None:
    _remove()
    _reword_entries()
    with connection.cursor() as cursor:
        for statement in _statements():
            cursor.execute(statement)
        for sort, (model, _search) in enumerate(texts.searched()):
            cursor.execute(f"INSERT INTO search_stale SELECT {sort}, id FROM {model._meta.db_table}")
        cursor.execute("INSERT INTO search_recipe VALUES (%s)", [_recipe()])
    texts.catch_up()


def _remove() -> None:
    with connection.cursor() as cursor:
        for statement in (*engine().removal(), *(f"DROP TABLE IF EXISTS {name}" for name in (*_TABLES, "search_text"))):
            cursor.execute(statement)


def _statements() -> list[str]:
    key = "integer" if connection.vendor == "sqlite" else "bigint"
    statements = [f"CREATE TABLE {name} ({columns.format(key=key)})" for name, columns in _TABLES.items()]
    statements += engine().tables()
    for sort, (model, search) in enumerate(texts.searched()):
        columns = [str(field_of(model, name).column) for name in search.fields]
        statements += engine().watch(model._meta.db_table, columns, sort)
    return statements


def _recipe() -> str:
    """It changes with the declarations, and with the code that says what a word or a secret passage is."""
    code = [Path(str(module.__file__)).read_bytes() for module in (names, links, markdown, secrets, words, texts)]
    declared = [(each.texts, each.gm_texts, each.private, bool(each.readable)) for _model, each in texts.searched()]
    return sha256(repr((_statements(), declared, code)).encode()).hexdigest()


def _reword_entries() -> None:
    if (count := Entry.objects.count()) > _LONG_JOURNALS:
        logging.getLogger(__name__).warning("Indexing %s journal entries for search, once after this update.", count)
    last = 0
    while entries := list(Entry.objects.filter(pk__gt=last).order_by("pk")[:_BATCH]):
        changed = []
        for entry in entries:
            stored, facts = (entry.facts_index, entry.told_index), entry.for_gm
            told = facts if entry.told == entry.facts else None if entry.told is None else entry.for_players
            entry.index(facts, told)
            if stored != (entry.facts_index, entry.told_index):
                changed.append((entry.facts_index, entry.told_index, entry.pk))
        with connection.cursor() as cursor:
            cursor.executemany("UPDATE campaign_entry SET facts_index = %s, told_index = %s WHERE id = %s", changed)
        last = entries[-1].pk
