"""A scene's clues for the GM, and those that a seat knows. What a seat is sent depends on no other clue."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.access.seats import Visit
from campaign.codex.conclusions import leading_from
from campaign.codex.drawing import draw, link
from campaign.codex.links import Found
from campaign.codex.sections import in_notebook, jottings
from campaign.codex.viewers import Viewer
from campaign.live.regions import Part
from campaign.models import Campaign, Clue, Scene
from rolls.clues import search
from rolls.clues.services import known_to
from rolls.play import acts
from rolls.play.drawing import noting_refusal, register
from rolls.play.table import Table
from rolls.rules.mystery.search import ReadySearch
from rolls.rules.plans import Side

# Older clues come as a title, and their text when they are opened, so that a long campaign's page stays light.
MOST_WHOLE = 12


@in_notebook("clues", _("Clues"), place=10)
def _known(visit: Visit, stretch: slice) -> list[Part]:
    learnt, viewer = known_to(visit.campaign, visit.character_key, stretch), Viewer.at(visit.seat)
    notes = jottings(visit, "clue", (known.clue.key for known in learnt))
    heroes = visit.campaign.characters.filter(is_player=True, archived=False)
    others = set(heroes.exclude(key=visit.character_key).values_list("name", flat=True)) if learnt else set()
    parts: list[Part] = []
    for place, known in enumerate(learnt, stretch.start):
        clue, whole = known.clue, place < MOST_WHOLE
        context = {"known": known, "clue": clue, "seat": visit.seat, "whole": whole, "jotting": notes.get(clue.key)}
        context["by_all"] = known.by_all or bool(others and others <= set(known.along_with))
        context |= {"link": link(viewer, Found.of(clue)), "text": draw(clue.text if whole else "", viewer)}
        # A clue may be given before its scene is played, and must not give the title away.
        context["place"] = clue.scene.told_title if clue.scene and clue.scene.status in Scene.SHOWN else ""
        parts.append((clue.key, render_to_string("clues/for_players.html", context)))
    return parts


def worded(table: Table, roll: Side) -> str:
    words = " + ".join(table.catalog.traits[key].name for key in roll.traits)
    if roll.difficulty is None:
        return words
    return f"{words}, {gettext('difficulty')} {table.rules.actions.label(roll.difficulty)}"


def _roll(table: Table, roll: Side, clues: list[Clue], searched: set[str]) -> dict[str, Any]:
    context: dict[str, Any] = {"name": search.name_of(roll), "words": worded(table, roll)}
    context["missed"] = [clue.key for clue in clues if context["name"] in searched and not clue.knowledge.all()]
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
    searched = set(table.scene.searches.values_list("roll", flat=True)) if table.scene and rolls else set()
    return [_roll(table, roll, clues, searched) | {"leads": leads} for roll, clues in rolls.items()]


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
