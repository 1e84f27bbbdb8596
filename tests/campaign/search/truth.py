from django.db import connection

from campaign.index.building import build
from campaign.index.engines import rows_for
from campaign.models import Entry


def assert_the_index_is_true():
    """It holds what it would if it were built anew."""

    def held():
        tables = [rows_for(f"SELECT rowid, * FROM {name} ORDER BY 1") for name in ("search_row", "search_text")]
        return tables, list(Entry.objects.order_by("pk").values_list("facts_index", "told_index"))

    assert rows_for("SELECT * FROM search_stale") == []
    if connection.vendor == "sqlite":
        rows_for("INSERT INTO search_entry (search_entry, rank) VALUES ('integrity-check', 1)")
    else:
        connection.check_constraints()  # PostgreSQL alters no table that has checks pending.
    kept = held()
    build()
    assert kept == held()
