"""The pages that a seat was given, the people whom it has met, and the party's page."""

from typing import Any

from django.db.models import Min
from django.utils.translation import gettext_lazy as _

from campaign.access.seats import Visit
from campaign.codex import drawing
from campaign.codex.links import Found
from campaign.codex.sections import LISTED, NEWEST, SECTIONS, Section, in_notebook, jottings
from campaign.codex.sights import maps_in
from campaign.codex.viewers import Viewer
from campaign.live.regions import Part, Regions
from campaign.models import Meeting, Page, PageKnowledge
from rolls.notebook.services import party_text
from rolls.play.drawing import draw
from rolls.play.table import Table


def for_story(table: Table, visit: Visit) -> Regions:
    regions = {section.name: section.parts(visit, NEWEST) for section in SECTIONS}
    filled = [section for section in SECTIONS if regions[section.name]]
    for section in filled:
        heading = draw("heading", "notebook/parts.html#heading", {"section": section})
        regions[section.name] = [heading, *paged(visit, section, regions[section.name], 0)]
    contents = [draw("contents", "notebook/parts.html#contents", {"sections": filled})] if filled[1:] else []
    return regions | {"contents": contents}


def paged(visit: Visit, section: Section, parts: list[Part], start: int) -> list[Part]:
    """If there is one part too many, a button that asks for the older ones takes its place."""
    context = {"seat": visit.seat, "section": section, "start": start + LISTED}
    return [*parts[:LISTED], draw("older", "notebook/parts.html#older", context)] if parts[LISTED:] else parts


@in_notebook("party_page", _("Party page"), place=20)
def _party_page(visit: Visit, stretch: slice) -> list[Part]:
    if not visit.character_key:
        return []
    text = drawing.draw(party_text(visit.campaign), Viewer.at(visit.seat), by_player=True)
    return [draw("party-page", "notebook/parts.html#party-page", {"seat": visit.seat, "text": text})][stretch]


@in_notebook("pages", _("Pages"), place=30)
def _pages(visit: Visit, stretch: slice) -> list[Part]:
    known = PageKnowledge.open_to(visit.campaign, visit.character_key)
    given = known.exclude(page__in=maps_in(visit.campaign).values("pk")).values("page").annotate(first=Min("pk"))
    newest = [row["page"] for row in given.order_by("-first")[stretch]]
    pages = Page.objects.only("key", "title", "kind", "closed").in_bulk(newest)
    notes, viewer = jottings(visit, "page", (page.key for page in pages.values())), Viewer.at(visit.seat)
    return [
        draw(page.key, "notebook/parts.html#page", _about(viewer, page, notes))
        for page in (pages[pk] for pk in newest if pk in pages)
    ]


@in_notebook("people", _("People"), place=40)
def _people(visit: Visit, stretch: slice) -> list[Part]:
    """Whether someone is now hidden or archived makes no difference, so it is not given away."""
    meetings = Meeting.of(visit.campaign, visit.character_key).select_related("character__picture")
    newest = list(meetings.defer("character__description", "character__gm_notes").reverse()[stretch])
    notes, viewer = jottings(visit, "character", (each.character.key for each in newest)), Viewer.at(visit.seat)
    return [
        draw(met.character.key, "notebook/parts.html#person", _about(viewer, met.character, notes) | {"met": met})
        for met in newest
    ]


def _about(viewer: Viewer, row: Any, notes: dict[str, str]) -> dict[str, Any]:
    return {
        "row": row,
        "link": drawing.link(viewer, Found.of(row), viewer.title_of(row)),
        "jotting": notes.get(row.key),
    }


def for_overview(table: Table) -> Regions:
    text = drawing.draw(party_text(table.campaign), Viewer.gm(table.campaign), by_player=True)
    context = {"campaign": table.campaign, "text": text}
    return {"party_page": [draw("party-page", "notebook/parts.html#for-gm", context)] if text else []}
