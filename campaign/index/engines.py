"""All that differs between SQLite's FTS5 and PostgreSQL's full-text search is here.

Neither is asked to cut words or to score them. Their scores count the words of every text, secret ones included.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from campaign.models import Entry
from campaign.text.words import Term

# These columns of `search_text` hold words with a space between each two.
COLUMNS = ("title", "themes", "words")


class Sql(NamedTuple):
    text: str
    parameters: Sequence[Any] = ()


def rows_for(text: str, parameters: Sequence[Any] = ()) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(text, parameters)
        return list(cursor.fetchall())


def holds(rows: QuerySet[Any], key: str) -> Sql:
    """Return the condition that one of the rows has the primary key in this column of an outer query."""
    text, parameters = rows.filter(pk=RawSQL(key, ())).order_by().values("pk").query.sql_with_params()  # noqa: S611
    return Sql(f"EXISTS ({text})", parameters)


class Fts5:
    def tables(self) -> list[str]:
        """Return the statements that make `search_text`, and that index the journal now and from now on."""
        # A mention stays one word, so that no search matches a piece of a key.
        options = """columnsize=0, tokenize="ascii tokenchars '[]_-'" """
        create = "CREATE VIRTUAL TABLE {} USING fts5({}, " + options + ")"
        columns = "campaign_id, facts_index, told_index"
        insert = f"INSERT INTO search_entry (search_entry, rowid, {columns}) VALUES"
        add = f"{insert} (NULL, new.id, new.campaign_id, new.facts_index, new.told_index);"
        remove = f"{insert} ('delete', old.id, old.campaign_id, old.facts_index, old.told_index);"
        return [
            create.format("search_text", f"campaign_id, {', '.join(COLUMNS)}, text UNINDEXED"),
            create.format("search_entry", f"{columns}, content=campaign_entry, content_rowid=id"),
            "INSERT INTO search_entry (search_entry) VALUES ('rebuild')",
            f"CREATE TRIGGER search_entry_in AFTER INSERT ON campaign_entry BEGIN {add} END",
            f"CREATE TRIGGER search_entry_out AFTER DELETE ON campaign_entry BEGIN {remove} END",
            f"CREATE TRIGGER search_entry_edit AFTER UPDATE OF {columns} ON campaign_entry BEGIN {remove} {add} END",
        ]

    def watch(self, table: str, columns: Sequence[str], sort: int) -> list[str]:
        """Return the statements after which a row goes into `search_stale` when it comes, goes or changes there."""
        note = f"BEGIN INSERT INTO search_stale VALUES ({sort}, {{}}.id); END"
        changed = " OR ".join(f'old."{column}" IS NOT new."{column}"' for column in columns)
        return [
            f"CREATE TRIGGER search_{table}_in AFTER INSERT ON {table} {note.format('new')}",
            f"CREATE TRIGGER search_{table}_out AFTER DELETE ON {table} {note.format('old')}",
            f"CREATE TRIGGER search_{table}_edit AFTER UPDATE ON {table} WHEN {changed} {note.format('new')}",
        ]

    def removal(self) -> list[str]:
        """Return the statements that remove whatever exists of the two above, but for the rows' tables."""
        triggers = rows_for("SELECT name FROM sqlite_master WHERE type = 'trigger' AND name GLOB 'search_*'")
        return [*(f"DROP TRIGGER {name}" for (name,) in triggers), "DROP TABLE IF EXISTS search_entry"]

    def take_stale(self) -> list[tuple[int, int]]:
        """Empty `search_stale`, and return what it held."""
        stale = rows_for("SELECT sort, row_id FROM search_stale")
        rows_for("DELETE FROM search_stale")
        return stale

    def texts(self, campaign: int, column: str, terms: list[Term]) -> Sql:
        """Return a query for the `rowid` of each text that has all the terms in this column."""
        return Sql("SELECT rowid FROM search_text WHERE search_text MATCH %s", [self._query(campaign, column, terms)])

    def entries(self, campaign: int, among: QuerySet[Entry], column: str, terms: list[Term], most: int) -> list[int]:
        """Return the first of these entries that have all the terms. They must be sorted by "pk" or "-pk"."""
        # The index leads, and is read no further than is needed: a common word is in most of a long journal.
        keys = among.values_list("pk", flat=True)
        first, last = keys.first(), keys.last()
        if first is None or last is None:
            return []
        kept = holds(among, "search_entry.rowid")
        found = rows_for(
            f"""SELECT rowid FROM search_entry WHERE search_entry MATCH %s AND rowid BETWEEN %s AND %s AND {kept.text}
            ORDER BY rowid {"DESC" if first > last else "ASC"} LIMIT %s""",
            [self._query(campaign, column, terms), *sorted((first, last)), *kept.parameters, most],
        )
        return [pk for (pk,) in found]

    def _query(self, campaign: int, column: str, terms: list[Term]) -> str:
        phrases = (f'{column}:"{" ".join(term.words)}"{"*" * term.is_open}' for term in terms)
        return " AND ".join([*phrases, f"campaign_id:{campaign}"])


class TsVector:
    """Its methods promise the same as those of `Fts5`."""

    def tables(self) -> list[str]:
        indexed = [("search_text", column) for column in COLUMNS]
        indexed += [("campaign_entry", "facts_index"), ("campaign_entry", "told_index")]
        columns = ", ".join(f"{column} text" for column in (*COLUMNS, "text"))
        # A vector holds at most a megabyte, and a letter may take four bytes.
        vector = "array_to_tsvector(array_remove(string_to_array(left($1, 250000), ' '), ''))"
        note = "INSERT INTO search_stale VALUES (TG_ARGV[0]::integer, coalesce(new.id, old.id)); RETURN NULL;"
        return [
            f"CREATE TABLE search_text (rowid bigint PRIMARY KEY, campaign_id bigint, {columns})",
            f"CREATE FUNCTION search_vector(text) RETURNS tsvector IMMUTABLE LANGUAGE sql AS $$ SELECT {vector} $$",
            f"CREATE FUNCTION search_note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {note} END $$",
            *(f"CREATE INDEX search_{name} ON {table} USING gin (search_vector({name}))" for table, name in indexed),
        ]

    def watch(self, table: str, columns: Sequence[str], sort: int) -> list[str]:
        note = f"EXECUTE FUNCTION search_note({sort})"
        changed = " OR ".join(f'old."{column}" IS DISTINCT FROM new."{column}"' for column in columns)
        return [
            f"CREATE TRIGGER search_in_out AFTER INSERT OR DELETE ON {table} FOR EACH ROW {note}",
            f"CREATE TRIGGER search_edit AFTER UPDATE ON {table} FOR EACH ROW WHEN ({changed}) {note}",
        ]

    def removal(self) -> list[str]:
        return ["DROP FUNCTION IF EXISTS search_vector, search_note CASCADE"]

    def take_stale(self) -> list[tuple[int, int]]:
        return rows_for("DELETE FROM search_stale RETURNING sort, row_id")

    def texts(self, campaign: int, column: str, terms: list[Term]) -> Sql:
        text, parameters = self._condition(column, terms)
        return Sql(f"SELECT rowid FROM search_text WHERE campaign_id = %s AND {text}", [campaign, *parameters])

    def entries(self, campaign: int, among: QuerySet[Entry], column: str, terms: list[Term], most: int) -> list[int]:
        found = among.filter(RawSQL(*self._condition(column, terms), BooleanField()))  # noqa: S611
        # Sorted by its plain key, the whole journal would be walked in that order for a word that it lacks.
        order = RawSQL("-campaign_entry.id" if "-pk" in among.query.order_by else "campaign_entry.id + 0", ())  # noqa: S611
        return list(found.order_by(order.asc()).values_list("pk", flat=True)[:most])

    def _condition(self, column: str, terms: list[Term]) -> Sql:
        """A vector keeps no place past its 16,383rd word, so a phrase is looked for in the words themselves."""
        query = " & ".join(f"'{word.words[0]}'{':*' * word.is_open}" for term in terms for word in term.apart())
        phrases = [term.spaced for term in terms if len(term.words) > 1]
        in_order = f" AND strpos(' ' || {column} || ' ', %s) > 0" * len(phrases)
        return Sql(f"search_vector({column}) @@ %s::tsquery{in_order}", [query, *phrases])


def engine() -> Fts5 | TsVector:
    return Fts5() if connection.vendor == "sqlite" else TsVector()
