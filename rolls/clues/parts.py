"""A scene's clues for the GM, and those that a seat knows. What a seat is sent depends on no other clue."""

from collections.abc import Iterable
from itertools import chain, groupby
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext

from campaign.access.seats import Visit
from campaign.codex.conclusions import leading_from
from campaign.codex.drawing import draw, link
from campaign.codex.viewers import Viewer
from campaign.live.regions import Part, Regions
from campaign.memo import Memo
from campaign.models import Campaign, Clue, Scene
from rolls.clues import search
from rolls.clues.services import Known, known_to
from rolls.play import acts
from rolls.play.drawing import noting_refusal, register
from rolls.play.table import Table
from rolls.rules.plans import Side
from rolls.rules.search import ReadySearch

# Older clues come as a title, and their text when they are opened, so that a long campaign's page stays light.
MOST_WHOLE = 12

# With 200 known clues, not drawing them again saves 100 ms of each change at the table.
_cards = Memo[str](4096)


def for_seat(table: Table, visit: Visit) -> Regions:
    clues: list[Part] = []
    learnt = known_to(table.knowledge, visit.character_key)
    whole = {known.clue.key for known in learnt[:MOST_WHOLE]}
    for title, run in groupby(learnt, _heading):
        cards = [(known.clue.key, card(known, visit, whole=known.clue.key in whole)) for known in run]
        if title or clues:
            part = f"above-{cards[-1][0]}"
            clues.append((part, render_to_string("clues/for_players.html#heading", {"part": part, "title": title})))
        clues += cards
    return {"clues": clues}


def _heading(known: Known) -> str:
    """A clue may be given before its scene is played, and must not give the title away."""
    scene = known.clue.scene
    return scene.title if scene and scene.status in Scene.SHOWN else ""


def card(known: Known, visit: Visit, *, whole: bool) -> str:
    clue = known.clue
    text = draw(clue.text if whole else "", Viewer.at(visit.seat))
    context = {"known": known, "clue": clue, "text": text, "seat": visit.seat, "whole": whole}
    key = (visit.seat.key, get_language(), whole, clue.key, clue.title, text, clue.picture_id, repr(known[1:]))
    return _cards.get(key, lambda: render_to_string("clues/for_players.html#clue", context))


def worded(table: Table, roll: Side) -> str:
    words = " + ".join(table.catalog.traits[key].name for key in roll.traits)
    if roll.difficulty is None:
        return words
    return f"{words}, {gettext('difficulty')} {table.rules.actions.label(roll.difficulty)}"


def _roll(table: Table, roll: Side, clues: list[Clue]) -> dict[str, Any]:
    context: dict[str, Any] = {"name": search.name_of(roll), "words": worded(table, roll)}
    chances = {}
    with noting_refusal(context):
        if roll.traits:
            context["preview"] = preview = acts.preview(table, search.plan_for(table, roll, clues, table.able_party))
            assert isinstance(preview.ready, ReadySearch)
            chances = {clue.key: chance for clue, chance in preview.ready.finds}
    return context | {"clues": [(clue, chances.get(clue.key)) for clue in clues]}


@register.simple_tag
def searches(table: Table) -> list[dict[str, Any]]:
    """Return the rolls that find the playing scene's clues, each with its preview."""
    rolls = search.clues_by_roll(table, table.scene)
    leads = where_they_lead(table.campaign, chain(*rolls.values()))
    return [_roll(table, roll, clues) | {"leads": leads} for roll, clues in rolls.items()]


@register.simple_tag
def where_they_lead(campaign: Campaign, clues: Iterable[Clue]) -> dict[str, list[SafeString]]:
    """Return, by a clue's key, a link to each of its conclusions."""
    leads = leading_from(campaign, [clue.key for clue in clues])
    return {key: [link(Viewer.gm(campaign), each) for each in found] for key, found in leads.items()}


@register.filter
def of_clue(leads: dict[str, list[SafeString]], clue: Clue) -> list[SafeString]:
    return leads.get(clue.key, [])


@register.simple_tag
def clues_by_roll(table: Table, scene: Scene) -> list[tuple[str, list[Clue]]]:
    return [(worded(table, roll), clues) for roll, clues in search.clues_by_roll(table, scene).items()]
