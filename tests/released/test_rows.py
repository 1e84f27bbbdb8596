"""A release's database, its backup and its campaign files come through whole."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from django.apps import apps
from django.db import models

from tests.released.games import command, opened_from

# Django fills these by itself.
NOT_DATA = {"django_migrations", "sqlite_sequence", "django_content_type", "auth_permission"}
# The columns that a migration rewrote or dropped on purpose. What they meant is played in test_play.py.
RESHAPED = {"23fa230": {"rolls_request": {"from_player", "plan", "awaited"}}, "25c429c": {}}
# Search derives these. What it finds is checked in test_journal.py.
DERIVED = {"facts_index", "told_index", "facts_shown", "told_shown"}


def as_read(field, stored):
    if stored is not None and isinstance(field, models.JSONField):
        return json.loads(stored)
    if stored is not None and isinstance(field, models.DateTimeField):
        return datetime.fromisoformat(stored).replace(tzinfo=UTC)
    return stored


@pytest.mark.parametrize("way", [pytest.param("paravent", marks=pytest.mark.both_databases), "backup"])
def test_every_row_is_still_there(release, way, files_of, use_database, upgraded, restored):
    use_database(restored(release) if way == "backup" else upgraded(release))
    today = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    with closing(sqlite3.connect(f"file:{files_of(release) / way}.sqlite3?immutable=1", uri=True)) as then:
        then.row_factory = sqlite3.Row
        tables = {row["name"] for row in then.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        for table in tables - NOT_DATA:
            model, reshaped = today[table], RESHAPED[release.commit].get(table, set())
            fields = {field.column: field for field in model._meta.concrete_fields}
            rows = model._base_manager.in_bulk()
            for old in map(dict, then.execute(f"SELECT * FROM {table}")):
                row = rows[old[model._meta.pk.column]]
                for column in old.keys() - reshaped - DERIVED:
                    field = fields[column]
                    assert getattr(row, field.attname) == as_read(field, old[column]), (table, row.pk, column)


def versions_of(entry):
    return entry.for_gm.as_json(), entry.told and entry.for_players.as_json()


@opened_from("database d10", "database d20")
def test_the_campaign_file_gives_the_campaign_that_the_database_holds(game, files_of, tmp_path):
    def exported(each):
        command("export_campaign", each.campaign.key, file := tmp_path / f"{each.campaign.key}.json")
        # An entry is compared as it is read, since an import leaves out the facts that are at their default.
        journal = [
            (entry.key, entry.created, entry.audience, entry.stands, *versions_of(entry)) for entry in each.entries()
        ]
        return json.loads(file.read_bytes()) | {"journal": journal}

    assert exported(game.imported(files_of(game.release) / f"{game.system}.json")) == exported(game)
