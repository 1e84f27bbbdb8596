"""A declared row is indexed as one text for the GM and one for players, or as one for both if they read the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from campaign.batches import batches
from campaign.index.engines import COLUMNS, engine, rows_for
from campaign.models.declarations import InSearch, Model, declared_models, path_to_campaign
from campaign.models.pages import Spoilers
from campaign.names import sort_key
from campaign.text.words import without_markup, words_of

FOR_GM, FOR_PLAYERS, FOR_BOTH = AUDIENCES = range(3)
_MOST_SORTS = 100
_BATCH = 200
# A text dwells on a word that it uses this many times.
_OFTEN = 3


@cache
def searched() -> list[tuple[Model, InSearch]]:
    """A model's place in this list is its `sort` in the index."""
    return [(model, declared.search) for model, declared in declared_models().items() if declared.search]


def catch_up() -> None:
    """Index the rows that the triggers have noted. Each writer calls it before it commits."""
    if connection.needs_rollback or not rows_for("SELECT 1 FROM search_stale LIMIT 1"):
        return
    with transaction.atomic(), connection.cursor() as cursor:
        stale = defaultdict(set)
        for sort, row in engine().take_stale():
            stale[sort].add(row)
        for sort, rows in stale.items():
            for batch in batches(sorted(rows), _BATCH):
                _index(cursor, sort, batch)


def index_again(rows: QuerySet[Any]) -> None:
    """No trigger sees that what these rows read as has changed with another row."""
    sort = [model for model, _search in searched()].index(rows.model)
    if stale := [(sort, pk) for pk in rows.values_list("pk", flat=True)]:
        with connection.cursor() as cursor:
            cursor.executemany("INSERT INTO search_stale VALUES (%s, %s)", stale)


def _index(cursor: Any, sort: int, rows: list[int]) -> None:
    model, search = searched()[sort]
    old = [_number(sort, row, audience) for row in rows for audience in AUDIENCES]
    for table in ("search_row", "search_text"):
        cursor.execute(f"DELETE FROM {table} WHERE rowid IN ({', '.join(['%s'] * len(old))})", old)
    heads, bodies, spoilers = [], [], cache(Spoilers)
    stored = model._base_manager.filter(pk__in=rows).order_by("pk")
    for row in stored.values("pk", "key", path_to_campaign(model), *search.fields):
        for audience, text in _versions(search, row, spoilers(row[path_to_campaign(model)]).cut_from):
            title = (audience == FOR_PLAYERS and row.get(search.players_title)) or row.get(search.title, "")
            number, title_words, words = _number(sort, row["pk"], audience), words_of(title), words_of(text)
            themes = [word for word, count in Counter(words).items() if count >= _OFTEN]
            # Equals go by their random keys, since the order in which they were prepared is the GM's secret.
            heads.append((number, sort, row["pk"], audience, " ".join(title_words), f"{sort_key(title)} {row['key']}"))
            columns = map(" ".join, (title_words, title_words + themes, title_words + words))
            bodies.append((number, row[path_to_campaign(model)], *columns, text))
    cursor.executemany("INSERT INTO search_row VALUES (%s, %s, %s, %s, %s, %s)", heads)
    names = ", ".join(COLUMNS)
    cursor.executemany(
        f"INSERT INTO search_text (rowid, campaign_id, {names}, text) VALUES (%s, %s, %s, %s, %s, %s)", bodies
    )


def _number(sort: int, row: int, audience: int) -> int:
    return (row * _MOST_SORTS + sort) * len(AUDIENCES) + audience


def _versions(search: InSearch, row: dict[str, Any], unspoilt: Callable[[str], str]) -> Iterator[tuple[int, str]]:
    def read(*names: str, with_secrets: bool) -> str:
        texts = (row[name] if with_secrets else unspoilt(row[name]) for name in names if row[name])
        return " · ".join(without_markup(text, with_secrets=with_secrets) for text in texts)

    whole = read(*search.texts, *search.gm_texts, with_secrets=True)
    if search.private or not search.readable:
        yield FOR_PLAYERS if search.private else FOR_GM, whole
        return
    is_shown = not search.shown_if or any(row[flag] for flag in search.shown_if)
    shown = read(*search.texts, with_secrets=search.shared) if is_shown and not row.get(search.withheld_if) else ""
    yield from [(FOR_BOTH, whole)] if shown == whole else [(FOR_GM, whole), (FOR_PLAYERS, shown)]
