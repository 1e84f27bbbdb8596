"""All that a seat is sent about the table. Nothing here may depend on what is hidden from the players."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import get_language

from campaign.access.seats import Visit
from campaign.explain import explain
from campaign.journal.readers import Reader, seat_window
from campaign.live.regions import Moment, Part, Regions
from campaign.memo import Memo
from campaign.refusal import Refusal
from campaign.sheets.sheet import Sheet
from rolls.clues.parts import scene_regions
from rolls.clues.services import Known, known_to
from rolls.combat.parts import beats
from rolls.models import Request
from rolls.play.portraits import face_at
from rolls.play.secrecy import vitality_is_known
from rolls.play.table import Table
from rolls.player import results, spells
from rolls.requests import asks, player_dice
from rolls.rules.attempts import wound_modifier
from rolls.rules.checks import Roll
from rolls.rules.combat import mobs
from rolls.rules.magic.casting import PLAIN
from rolls.rules.plans import Intent, Plan, rolled
from rolls.rules.state import Actor, State
from rolls.screen.views import shared_table

MOST_IN_VIEW = 60
# A wound or a turn leaves a sheet as it is. Not drawing five again saves 25 ms of an attack's update.
_sheets = Memo[str](512)


def seat_regions(moment: Moment, visit: Visit) -> Regions:
    language = get_language()
    own = moment.while_unchanged(("seat", visit.seat.pk, visit.preview, language), lambda: _of_table(moment, visit))
    entries = seat_window(moment, Reader(character=visit.character_key))
    journal: list[Part] = [(entry.key, entry.html) for entry in entries]

    def clues() -> list[Known]:
        return known_to(shared_table(moment).knowledge, visit.character_key)

    # The result goes first, since a page takes the regions in this order.
    newest = (results.for_a_phone if visit.character_key else results.for_the_shared_screen)(entries, clues)
    return newest | own | {"journal": journal or [("hint", render_to_string("player/parts.html#no-entries"))]}


def _of_table(moment: Moment, visit: Visit) -> Regions:
    table, key = shared_table(moment), visit.character_key
    shared = moment.once(("scene", get_language()), lambda: _shared(table))
    regions = shared | {name: [part for part in shared[name] if part[0] != key] for name in ("party", "cast")}
    regions |= scene_regions(table, visit)
    for sheet in table.found([key] if key else []):
        state = table.state([key]).without_hidden()
        context = {"seat": visit.seat, "actor": state.actor(key), "read_only": visit.preview, "rules": table.rules}
        others = [state.actors[other] for other in state.acting if other != key]
        turn = {"health": state.health(key), "state": state.stance(key), "acts": key in state.acting, "others": others}
        context |= _looks(table, state, state.actor(key)) | {"order": state.order}
        # A call for dice goes first, or its button could be out of sight below the requests that wait.
        own = sorted((one for one in table.requests if key in one.players.split()), key=lambda one: not one.is_handed)
        cards = {each.key: _request(table, each, key) for each in own}
        regions |= {
            "status": [("status", render_to_string("player/parts.html#status", context | turn))],
            "sheet": [("sheet", _sheet(table, sheet, visit))],
            "requests": [
                (part, render_to_string("player/request.html", context | card)) for part, card in cards.items()
            ],
        }
    return regions


def _sheet(table: Table, sheet: Sheet, visit: Visit) -> str:
    context = {"seat": visit.seat, "sheet": sheet, "read_only": visit.preview}
    key = (visit.seat.key, visit.preview, get_language(), table.setting.stamp, sheet.contents)
    return _sheets.get(key, lambda: render_to_string("player/parts.html#sheet", context))


def _shared(table: Table) -> Regions:
    fighters, present = table.fighter_keys, asks.in_view(table)
    # The sheet that a mob was copied from is not one more character beside it. Scripts still find it.
    copied = {mobs.mob_name(one.name) for one in present if one.copy_of and one.key in fighters}
    sources = {one.key for one in present if one.name in copied and not one.is_player} - set(fighters)
    in_view = sorted(present, key=lambda one: (not one.is_player, one.key not in fighters))[:MOST_IN_VIEW]
    state = table.state(one.key for one in in_view).without_hidden()
    people: Regions = {"party": [], "cast": []}
    for band in mobs.bands(state, (one.key for one in in_view)):
        actor = band.members[0]
        context = {"band": band, "actor": actor, "health": state.health(actor.key), "known": vitality_is_known(actor)}
        context["members"] = [(one, health, vitality_is_known(one)) for one, health in band.healths]
        context |= _looks(table, state, actor) | {"is_source": actor.key in sources}
        card = render_to_string(f"player/parts.html#{'mob' if band.is_mob else 'character'}", context)
        people["party" if actor.is_player else "cast"].append((band.key, card))
    order: list[Part] = []
    if state.order and state.order.present:
        fight = {"round": state.order.round, "beats": beats(state)}
        order.append(("order", render_to_string("player/parts.html#order", fight)))
    # "What are my chances?" asks for itself again when these change.
    switches = repr((state.game.actions, state.game.magic, state.game.paradox, table.rules.players_see_odds))
    name = format_html('<span data-part="name">{}</span>', table.campaign.name)
    return people | {
        "order": order,
        "tasks": [
            (key, render_to_string("player/parts.html#task", {"key": key, "task": task}))
            for key, task in state.tasks.items()
        ],
        "campaign": [("name", name)],
        "rules": [("rules", format_html('<i data-part="rules" data-rules="{}"></i>', switches))],
    }


def _looks(table: Table, state: State, actor: Actor) -> dict[str, Any]:
    return {"face": face_at(table, actor.key), "wounds": wound_modifier(state.game, actor)}


def _request(table: Table, request: Request, player: str) -> dict[str, Any]:
    """The player's own request, their part of a roll that the GM has handed out, or how either ended."""
    plan = request.planned
    intent = next(each for each in plan.intents if each.who == player)
    card: dict[str, Any] = {"asked": request, "subject": intent.what, "traits": asks.trait_names(table, intent)}
    card |= {"spell_name": asks.spell_name(plan, player), "targets": _targets_in_view(table, plan, intent)}
    try:
        handed = player_dice.HandedRoll(table, request) if request.is_handed and table.rules.players_roll else None
    except Refusal:
        handed = None
    if handed is None:
        return card | {"willpower": intent.willpower} | (_asked_with(table, plan) if request.is_asked else {})
    own = next(need for need in handed.preview.ready.needs({}) if need.roller == player)
    seen = table.state(request.planned.characters).without_hidden().actors
    attackers = [each.who for each in request.planned.intents if each.what == "attack" and player in each.subject]
    opponents = {"attack": sorted(intent.subject), "parry": attackers[:1]}.get(intent.what, [])
    return card | {
        "need": handed.awaited.get(player),
        "attempt": own.attempt,
        "stakes": own.attempt and spells.stakes_of(handed.preview.ready, handed.preview.events, own.attempt),
        "made": rolled(handed.made, own.part),
        "against": [seen[key] for key in opponents if key in seen],
    }


def _asked_with(table: Table, plan: Plan) -> dict[str, Any]:
    """What a player's own request would cost now, or why it can no longer be rolled."""
    if not (isinstance(plan, Roll) and (plan.spell != PLAIN or plan.task)):
        return {}
    try:
        return {"stakes": spells.foreseen(table.state(plan.characters).without_hidden(), plan)}
    except Refusal as refusal:
        return {"problem": explain(refusal)}


def _targets_in_view(table: Table, plan: Plan, intent: Intent) -> list[str]:
    keys = sorted(intent.subject) if intent.what == "attack" else list(plan.targets) if isinstance(plan, Roll) else []
    state = table.state(keys).without_hidden()
    bands = (mobs.band_of(state, key) for key in keys if mobs.is_mob_key(key))
    return [*(band.name for band in bands if band), *(state.actors[key].name for key in keys if key in state.actors)]
