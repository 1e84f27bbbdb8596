"""All that the database holds, to compare two moments."""

from django.apps import apps
from django.db import connection

from campaign.models import Campaign, Change
from campaign.models.journalled import Journalled
from campaign.models.seats import OpenStream
from rolls.models.outbox import Posted, Webhook

_MODELS = [model for app in ("campaign", "rolls") for model in apps.get_app_config(app).get_models()]
_MODELS.remove(Change)  # The largest table, and it changes only with the entries.
# These move between steps, as messages leave and phones poll.
_MODELS = [model for model in _MODELS if model not in (Posted, Webhook, OpenStream)]


def everything_stored():
    """By model, then by id. Plain SQL, as it is read several times a step."""
    stored = {}
    with connection.cursor() as cursor:
        for model in _MODELS:
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(model._meta.db_table)}")
            columns = [column[0] for column in cursor.description]
            rows = (dict(zip(columns, row, strict=True)) for row in cursor.fetchall())
            stored[model] = {row[model._meta.pk.column]: row for row in rows}
    return stored


def differences(before, after):
    """Each as (model, row before, row after). A campaign's counters only tell pages to look again."""

    def plain(model, row):
        return row and (row | dict.fromkeys(Campaign.unjournalled_fields) if model is Campaign else row)

    return [
        (model, before[model].get(pk), after[model].get(pk))
        for model in _MODELS
        if before[model] != after[model]
        for pk in sorted(before[model].keys() | after[model].keys())
        if plain(model, before[model].get(pk)) != plain(model, after[model].get(pk))
    ]


def journalled(changes):
    return [change for change in changes if issubclass(change[0], Journalled)]
