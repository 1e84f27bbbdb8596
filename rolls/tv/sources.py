"""Where the TV's pictures come from. One more source gives the `tv` line and tv/show.html to another model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string

from campaign.codex.sights import Sight, maps_in
from campaign.models import Campaign, Page


@dataclass(frozen=True)
class Source:
    """Its rows have a `key`, a name in the field called `title`, and a `picture` unless it has a way to `draw` them."""

    rows: Callable[[Campaign], QuerySet[Any]]
    title: str = "title"
    # Given a row, it returns the `img` that the whole table may see now. It is called again as the campaign changes.
    draw: Callable[[Any], str] | None = None

    def showable(self, campaign: Campaign) -> QuerySet[Any]:
        return self.rows(campaign) if self.draw else self.rows(campaign).exclude(picture=None)


# Where two have the same name, a typed line means the one whose source comes first.
SOURCES = {
    "clue": Source(lambda campaign: campaign.clues.all()),
    "map": Source(maps_in, draw=lambda page: render_to_string("tv/parts.html#picture", {"picture": Sight(page)})),
    "page": Source(lambda campaign: campaign.pages.exclude(kind__in=(Page.Kind.CONCLUSION, Page.Kind.MAP))),
    "scene": Source(lambda campaign: campaign.scenes.all()),
    "character": Source(lambda campaign: campaign.characters.filter(archived=False), "name"),
}
