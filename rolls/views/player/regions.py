"""All that a seat is sent about the table. Nothing here may depend on what is hidden from the players."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import get_language

from campaign.journal.readers import Reader, render_window
from campaign.live.regions import Moment, Part, Regions
from campaign.refusal import Refusal
from campaign.seats.access import Visit
from campaign.sheets.sheet import Sheet
from rolls.models import Request
from rolls.play import acts, secrecy
from rolls.play.battle import health_of
from rolls.play.combat.attacks import ReadyAttack
from rolls.play.requests import asks, player_dice
from rolls.play.table import Table
from rolls.rules import initiative
from rolls.rules.faces import DAMAGE
from rolls.rules.plans import Attack, plan_from_json
from rolls.views.screen.order import beats
from rolls.views.screen.page import shared_table

MOST_IN_VIEW = 60


class Scene:
    """The table as the players see it."""

    def __init__(self, table: Table) -> None:
        self.table = table = _with_conditions_counted_down(table)
        self.battle = table.battle
        self.order = self.battle.players_order() if self.battle else None
        fighters = self.order.present_keys if self.order else set()
        in_view = [one for one in table.cast if not one.hidden and (one.in_scene or one.key in fighters)]
        in_view.sort(key=lambda one: (not one.is_player, one.key not in fighters))
        self.sheets = table.found(one.key for one in in_view[:MOST_IN_VIEW])

    def health(self, sheet: Sheet) -> str:
        return health_of(sheet, self.battle, self.order)

    def state(self, key: str) -> str | None:
        return self.battle.state(key, self.order) if self.battle else None

    @property
    def acting(self) -> list[Sheet]:
        return self.table.found(fighter.key for fighter in initiative.acting(self.order)) if self.order else []


def _with_conditions_counted_down(table: Table) -> Table:
    """A duration that waited for a hidden foe to end the beat would give it away. Nothing is saved."""
    held_back = table.found(table.battle.held_back()) if table.battle else []
    if not any(condition.rounds for sheet in held_back for condition in sheet.conditions):
        return table
    copy = Table(table.campaign)  # The GM's screen is drawn from the same table.
    for sheet in copy.found(each.key for each in held_back):
        sheet.conditions[:] = [condition for condition in sheet.conditions if condition.rounds != 1]
        for condition in sheet.conditions:
            condition.rounds = condition.rounds and condition.rounds - 1
    return copy


def seat_regions(moment: Moment, visit: Visit) -> Regions:
    language = get_language()
    own = moment.while_unchanged(("seat", visit.seat.pk, visit.preview, language), lambda: _of_table(moment, visit))
    entries = render_window(moment, Reader(character=visit.character_key))
    return own | {"journal": entries or [("hint", render_to_string("player/parts.html#no-entries"))]}


def _of_table(moment: Moment, visit: Visit) -> Regions:
    scene = moment.once("scene", lambda: Scene(shared_table(moment)))
    shared = moment.once(("scene", get_language()), lambda: _shared(scene))
    regions = shared | {"cast": [part for part in shared["cast"] if part[0] != visit.character_key]}
    for sheet in scene.table.found([visit.character_key] if visit.character_key else []):
        context = {"seat": visit.seat, "sheet": sheet, "read_only": visit.preview, "rules": scene.table.rules}
        turn = {"health": scene.health(sheet), "state": scene.state(sheet.key), "acting": scene.acting}
        turn["alongside"] = [each for each in scene.acting if each is not sheet]
        pending = moment.once("requests", lambda: asks.pending(moment.campaign))
        cards = [(request.key, _request(scene.table, request, sheet)) for request in pending]
        regions |= {
            "status": [("status", render_to_string("player/parts.html#status", context | turn))],
            "sheet": [("sheet", _sheet(scene.table, sheet, visit))],
            "requests": [(key, render_to_string("player/request.html", context | card)) for key, card in cards if card],
        }
    return regions


def _sheet(table: Table, sheet: Sheet, visit: Visit) -> str:
    """The slowest part to draw, and one that a wound or a turn leaves as it is."""
    character = sheet.character
    shown = (character.description, character.entelechie, character.open_to_player)
    context = {"seat": visit.seat, "sheet": sheet, "read_only": visit.preview}
    name = (visit.seat.key, visit.preview, get_language(), shown)
    return table.shelf.get(name, lambda: render_to_string("player/parts.html#sheet", context))


def _shared(scene: Scene) -> Regions:
    cast: list[Part] = []
    for sheet in scene.sheets:
        context = {"sheet": sheet, "health": scene.health(sheet), "known": secrecy.vitality_is_known(sheet)}
        cast.append((sheet.key, render_to_string("player/parts.html#character", context)))
    order: list[Part] = []
    if scene.battle and scene.order and scene.order.present:
        fight = {"round": scene.order.round, "beats": beats(scene.battle, scene.order)}
        order.append(("order", render_to_string("player/parts.html#order", fight)))
    rules = scene.table.rules
    # "What are my chances?" asks for itself again when these change.
    switches = repr((rules.actions, rules.magic, rules.players_see_odds))
    name = format_html('<span data-part="name">{}</span>', scene.table.campaign.name)
    return {
        "cast": cast,
        "order": order,
        "campaign": [("name", name)],
        "rules": [("rules", format_html('<i data-part="rules" data-rules="{}"></i>', switches))],
    }


def _request(table: Table, request: Request, sheet: Sheet) -> dict[str, Any] | None:
    """The player's own request, or their own part of a roll that the GM has handed out."""
    plan = plan_from_json(request.plan)
    card: dict[str, Any] = {"asked": request, "reason": plan.reason}
    if request.from_player:
        if request.character.key != sheet.key:
            return None
        if isinstance(plan, Attack):
            return card | {"subject": "attack" if plan.attacker else "parry"}
        traits = [table.catalog.traits[key] for key in plan.sides[0].traits if key in table.catalog.traits]
        return card | {"subject": "magic" if plan.sides[0].magic else "action", "traits": traits}
    try:
        ready = acts.prepare(table, plan)
    except Refusal:
        return None
    own_part = player_dice.players_in(ready).get(sheet.key)
    if own_part is None or not table.rules.players_roll:
        return None
    part = request.awaited.get(sheet.key)
    return card | {
        "part": part,
        "against": secrecy.visible([ready.attacker, ready.target] if isinstance(ready, ReadyAttack) else []),
        "attempt": player_dice.attempts_of(ready)[own_part],
        "damage": player_dice.damage_of(ready) if part == DAMAGE else None,
        "faces": request.gathered.get(own_part, {}).get("faces", []),
    }
