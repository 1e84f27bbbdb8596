"""A text's rank depends on nothing but that text, so that no secret elsewhere can move it."""

from collections.abc import Mapping
from functools import reduce
from typing import Any, NamedTuple

from django.db.models import QuerySet

from campaign.index.engines import Sql, engine, holds, rows_for
from campaign.index.texts import FOR_GM, FOR_PLAYERS, searched
from campaign.models import Campaign, Entry
from campaign.models.declarations import InSearch, Model, path_to_campaign
from campaign.text.words import Term


class Seeker(NamedTuple):
    """A GM who looks over a player's shoulder is that player, without the `private` rows."""

    is_gm: bool
    character: str = ""
    private: bool = False
    # These take the place of their model's `readable` rows, where a feature lets the player know more.
    known: Mapping[Model, QuerySet[Any]] = {}


class Hit(NamedTuple):
    row: Any
    search: InSearch
    # This is all that the seeker may read of it, without markup.
    text: str


def find_rows(campaign: Campaign, seeker: Seeker, terms: list[Term], start: int, most: int) -> tuple[list[Hit], int]:
    """Return some of the rows that have all the terms, and how many there are.

    First comes a title that is the question, then titles that hold it, then texts that dwell on it, then the rest.
    """
    if not terms:
        return [], 0
    apart = [word for term in terms for word in term.apart()]
    anywhere, in_title, often = (
        engine().texts(campaign.pk, *where) for where in (("words", terms), ("title", terms), ("themes", apart))
    )
    allowed = [each for sort in range(len(searched())) if (each := _allowed(campaign, seeker, sort))]
    found = rows_for(
        f"""SELECT rowid, sort, row_id, count(*) OVER () FROM search_row
        WHERE rowid IN ({anywhere.text}) AND audience <> %s AND ({" OR ".join(each.text for each in allowed)})
        ORDER BY name = %s DESC, rowid IN ({in_title.text}) DESC, rowid IN ({often.text}) DESC, place, sort
        LIMIT %s OFFSET %s""",
        [
            *anywhere.parameters,
            FOR_PLAYERS if seeker.is_gm else FOR_GM,
            *(parameter for each in allowed for parameter in each.parameters),
            " ".join(word for term in terms for word in term.words),
            *in_title.parameters,
            *often.parameters,
            most,
            start,
        ],
    )
    return (_loaded(campaign, found), found[0][-1]) if found else ([], 0)


def find_entries(
    campaign: Campaign, among: QuerySet[Entry], column: str, terms: list[Term], most: int
) -> QuerySet[Entry]:
    """Keep the first of these entries that have all the terms in this column. They are sorted by "pk" or "-pk"."""
    return among.filter(pk__in=engine().entries(campaign.pk, among, column, terms, most) if terms else [])


def _allowed(campaign: Campaign, seeker: Seeker, sort: int) -> Sql | None:
    model, search = searched()[sort]
    if search.private and not seeker.private:
        return None
    if not seeker.is_gm:
        if not search.readable:
            return None
        rows = seeker.known[model] if model in seeker.known else search.readable(campaign, seeker.character)
    elif search.listed:
        rows = model._base_manager.filter(search.listed)
    else:
        return Sql(f"sort = {sort}")
    if rows.query.is_empty():
        return None
    text, parameters = holds(rows, "search_row.row_id")
    return Sql(f"(sort = {sort} AND {text})", parameters)


def _loaded(campaign: Campaign, found: list[Any]) -> list[Hit]:
    """A row that has been deleted since it was found is left out."""
    numbers = [number for number, *_ in found]
    blanks = ", ".join(["%s"] * len(numbers))
    texts = dict(rows_for(f"SELECT rowid, text FROM search_text WHERE rowid IN ({blanks})", numbers))
    rows = {
        (sort, row.pk): row
        for sort in {each[1] for each in found}
        for row in _with_owners(campaign, searched()[sort][0], [each[2] for each in found if each[1] == sort])
    }
    return [
        Hit(rows[sort, pk], searched()[sort][1], texts[number])
        for number, sort, pk, _count in found
        if (sort, pk) in rows and number in texts
    ]


def _with_owners(campaign: Campaign, model: Model, keys: list[int]) -> list[Any]:
    """An address is made of the keys of the row's owners, which would each take a query."""
    path = path_to_campaign(model).removesuffix("campaign").removesuffix("__")
    stored = model._base_manager.filter(pk__in=keys)
    rows: list[Any] = list(stored.select_related(path) if path else stored)
    for row in rows:
        reduce(getattr, filter(None, path.split("__")), row).campaign = campaign
    return rows
