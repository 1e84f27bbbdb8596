"""A long list comes a page at a time. `components/pager.html` draws the way to the others."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

LISTED = 30


class Paged(NamedTuple):
    rows: "Page[Any]"
    # These are addresses, which keep the rest of the query. The first and the last are empty at the ends of the list.
    previous: str
    here: str
    next: str


def paged(
    request: HttpRequest, rows: Sequence[Any] | QuerySet[Any, Any], size: int = LISTED, name: str = "page", at: int = 0
) -> Paged:
    """Return the page that the query's `name` asks for, or else the one that holds the row numbered `at`."""
    page = Paginator(rows, size).get_page(request.GET.get(name, at // size + 1))

    def address(number: int) -> str:
        query = request.GET.copy()
        query[name] = str(number)
        return f"{request.path}?{query.urlencode()}" if number in page.paginator.page_range else ""

    return Paged(page, *(address(page.number + step) for step in (-1, 0, 1)))
