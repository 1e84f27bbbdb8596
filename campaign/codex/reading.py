"""What one viewer reads of a page, a character, a scene or a clue. Templates take all of it from here."""

from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString

from campaign.codex.drawing import draw, link
from campaign.codex.index import TEXTS, is_open
from campaign.codex.links import backlinks
from campaign.codex.viewers import Viewer


@dataclass(frozen=True)
class Reading:
    sort: str
    row: Any
    text: SafeString
    gm_text: SafeString
    backlinks: list[SafeString]


def reading(viewer: Viewer, row: Any) -> Reading:
    """The caller has made sure that the viewer knows the row."""
    sort = str(row._meta.model_name)
    first, *others = (getattr(row, name) for name in TEXTS[sort])
    text = draw(first if viewer.is_gm or is_open(row) else "", viewer)
    gm_text = draw("".join(others) if viewer.is_gm else "", viewer)
    return Reading(sort, row, text, gm_text, [link(viewer, each) for each in backlinks(viewer, sort, row.key)])
