"""The rules as this campaign plays them and the dice that it has rolled, for the GM and for a seat."""

from fractions import Fraction
from typing import Any, NamedTuple

from django.http import HttpResponse

from campaign.codex.reading import Reading
from campaign.codex.viewers import Viewer
from campaign.health import BOXES, PENALTIES, Track
from campaign.models import Campaign, Page, Trait
from campaign.models.declarations import field_of
from campaign.web.paging import paged
from rolls.models.house_rules import HouseRules, price_rule
from rolls.play.calls import Call
from rolls.play.table import Table
from rolls.reference.charts import charts_of
from rolls.reference.tally import FIRST_STEP, STEP, tally
from rolls.rules.dice.system import Check, OddsTable, System
from rolls.rules.growth import prices_in_use
from rolls.rules.magic.casting import MANNERS, PARADOX, QUINTESSENCE, paradox_for, uses_spheres
from rolls.rules.state import Game
from rolls.systems import SYSTEMS

# The GM's own rules come whole, so many at a time.
WRITTEN_RULES = 10


class Grid(NamedTuple):
    table: OddsTable
    difficulties: list[str]
    usual: str
    rows: list[tuple[int, list[tuple[str, Fraction]]]]


def rules(call: Call) -> HttpResponse:
    viewer = Viewer.at(call.visit.seat) if call.visit else Viewer.gm(call.campaign)
    pages = paged(call.request, viewer.known("page").filter(kind=Page.Kind.RULE), WRITTEN_RULES)
    written = {"paged": pages, "written": [Reading(viewer, page) for page in pages.rows]}
    return _framed(call, "reference/rules.html", _in_force(call.table, is_gm=viewer.is_gm) | written)


def statistics(call: Call) -> HttpResponse:
    counts = tally(
        call.campaign, is_gm=not call.visit, most=STEP if "HX-Request" in call.request.headers else FIRST_STEP
    )
    return _framed(call, "reference/statistics.html", {"is_counting": True} if counts is None else charts_of(counts))


def _framed(call: Call, template: str, context: dict[str, Any]) -> HttpResponse:
    return call.render(template, frame="player/base.html" if call.visit else "campaign_base.html", **context)


def _in_force(table: Table, *, is_gm: bool) -> dict[str, Any]:
    campaign = table.campaign
    house, catalog, game = table.rules, table.catalog, table.game
    has_magic = table.has_magic(for_gm=is_gm)
    systems = dict.fromkeys([game.actions, *[game.magic] * has_magic] if is_gm or house.players_see_odds else [])
    return {
        "has_magic": has_magic,
        "rules": house,
        "game": game,
        # The D20 text gives combat, and borrows its magic.
        "is_d20": campaign.system == "d20",
        "usual_rollers": house.players_roll == SYSTEMS[campaign.system].players_roll,
        "initiative": " + ".join(catalog.traits[key].name for key in game.initiative),
        "usual_initiative": set(game.initiative) == set(catalog.starter.initiative),
        "attack": " + ".join(catalog.traits[key].name for key in catalog.starter.attack),
        "rungs": [(Track.of(BOXES - 1 - rung, BOXES, 0, 0), -dice) for rung, dice in enumerate(PENALTIES)],
        "quintessence": game.gauge(QUINTESSENCE),
        "paradox": game.gauge(PARADOX),
        "manners": _manners(game) if uses_spheres(game) and catalog.traits_of(Trait.Kind.SPHERE) else [],
        "prices": _prices(campaign, game),
        "grids": [_grid(system, odds) for system in systems for odds in system.odds_tables()],
    }


def _prices(campaign: Campaign, game: Game) -> list[tuple[object, int, bool]]:
    """Return each price with its label, and whether it is the action system's own."""
    usual = SYSTEMS[campaign.system].prices
    return [
        (field_of(HouseRules, price_rule(name)).verbose_name, price, price == getattr(usual, name))
        for name, price in prices_in_use(game).items()
    ]


def _manners(game: Game) -> list[tuple[str, int, str]]:
    """Return each manner with what it adds to the difficulty, and a botch's Paradox as a formula of the level."""
    rows = []
    for manner, added in MANNERS.items():
        constant, at_one = (paradox_for(game.paradox, manner, level)["botch"] for level in (0, 1))
        times = at_one - constant
        rows.append((str(manner), added, f"{times if times > 1 else ''}L{f' + {constant}' if constant else ''}"))
    return rows


def _grid(system: System, odds: OddsTable) -> Grid:
    labels = {difficulty: system.label(difficulty) for difficulty in system.difficulties}
    rows = [
        (rating, [(label, odds.chance(Check(rating, difficulty, odds.needed))) for difficulty, label in labels.items()])
        for rating in odds.ratings
    ]
    return Grid(odds, list(labels.values()), labels[system.usual_difficulty], rows)
