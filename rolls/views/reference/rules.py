"""The rules as this campaign plays them, for the GM and for a seat."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.accounts.access import gm_view
from campaign.models import Campaign
from campaign.seats.access import Visit, seat_view
from rolls.models import HouseRules
from rolls.models.house_rules import PLAYERS_ROLL_BY_DEFAULT
from rolls.play.table import Table
from rolls.rules.system import Check, System

POOLS = range(1, 13)
CHANCES = range(1, 21)


class Grid(NamedTuple):
    difficulties: list[str]
    usual: str
    rows: list[tuple[int, list[tuple[str, Fraction]]]]


@gm_view
@require_safe
def rules(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    context = {"frame": "campaign_base.html", "campaign": campaign}
    return render(request, "reference/rules.html", context | _in_force(campaign, is_gm=True))


@seat_view
@require_safe
def seat_rules(request: HttpRequest, visit: Visit) -> HttpResponse:
    context = {"frame": "player/base.html", "seat": visit.seat}
    return render(request, "reference/rules.html", context | _in_force(visit.seat.campaign, is_gm=False))


def _in_force(campaign: Campaign, *, is_gm: bool) -> dict[str, Any]:
    table = Table(campaign)
    house, catalog, pair = table.rules, table.catalog, table.initiative_traits
    return {
        "rules": house,
        "is_d20": campaign.system == Campaign.System.D20,
        "usual_rollers": house.players_roll == PLAYERS_ROLL_BY_DEFAULT[campaign.system],
        "initiative": " + ".join(trait.name for trait in pair),
        "usual_initiative": {trait.key for trait in pair} == set(catalog.starter.initiative),
        "attack": " + ".join(catalog.traits[key].name for key in catalog.starter.attack),
        "odds": _odds(house) if is_gm or house.players_see_odds else None,
    }


def _odds(house: HouseRules) -> dict[str, Grid]:
    pool = house.magic
    grids = {"pool": _grid(pool, POOLS, pool.chance), "three": _grid(pool, POOLS, pool.chance, needed=3)}
    if house.botch != HouseRules.Botch.OFF:
        grids["botch"] = _grid(pool, POOLS, pool.botch_chance)
    if house.campaign.system == Campaign.System.D20:
        grids["d20"] = _grid(house.actions, CHANCES, house.actions.chance)
    return grids


def _grid(system: System, ratings: range, chance: Callable[[Check], Fraction], needed: int = 1) -> Grid:
    labels = {difficulty: system.label(difficulty) for difficulty in system.difficulties}
    rows = [
        (rating, [(label, chance(Check(rating, difficulty, needed))) for difficulty, label in labels.items()])
        for rating in ratings
    ]
    return Grid(list(labels.values()), labels[system.usual_difficulty], rows)
