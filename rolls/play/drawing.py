"""How features draw their live parts, and how the pages gather them.

A feature's `parts` module may define any of these, each of which returns regions by name:
`for_gm(table)`, for the GM screen; `for_table(table)`, for every seat alike; `for_seat(table, visit)`, for one seat;
`for_player(table, visit, sheet)`, for a seat that has a character; `for_story(table, visit)`, for one seat, and drawn
again only after `story_changed`; and `for_overview(table)`, whose parts are sections of the campaign's own page.
A page shows a region where its template names it. What is drawn for a seat must not depend on anything hidden.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.template import Library
from django.template.loader import render_to_string
from django.utils.html import format_html

from campaign import features
from campaign.explain import explain
from campaign.live.regions import Moment, Part, Regions
from campaign.models import Campaign
from campaign.refusal import Refusal
from rolls.play.table import Table

# A feature declares tags here to show itself in the templates of those that cannot import it.
register = Library()


def shared_table(moment: Moment, secret: bool = False) -> Table:
    return moment.once(("table", secret), lambda: Table(moment.campaign, secret=secret))


def gathered(audience: str, *arguments: object) -> Regions:
    return {name: parts for drawer in _drawers(audience) for name, parts in drawer(*arguments).items()}


@cache
def _drawers(audience: str) -> list[Callable[..., Regions]]:
    return [getattr(parts, audience) for parts in features.modules("parts") if hasattr(parts, audience)]


def draw(part: str, template: str, context: dict[str, Any]) -> Part:
    return part, render_to_string(template, context)


def pulse(campaign: Campaign) -> Regions:
    """What is not a region, such as the roll panel, asks for itself again when the pulse changes."""
    return {"pulse": [("pulse", format_html('<span data-part="pulse">{}</span>', campaign.table_revision))]}


@contextmanager
def noting_refusal(context: dict[str, Any]) -> Iterator[None]:
    """Put a refusal's words in the context as its `problem`, to be shown in place of a preview."""
    try:
        yield
    except Refusal as refusal:
        context["problem"] = explain(refusal)
