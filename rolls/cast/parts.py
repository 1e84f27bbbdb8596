"""A card for each character, on the left of the GM screen and on the players' pages."""

from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string

from campaign.access.seats import Visit
from campaign.live.regions import Part, Regions
from campaign.models import Character, Seat
from campaign.names import fold
from campaign.pictures.access import SHOWN
from campaign.sheets.portraits import Face
from campaign.sheets.sheet import Sheet
from rolls.play import acts
from rolls.play.drawing import draw
from rolls.play.secrecy import vitality_is_known
from rolls.play.table import Listed, Table
from rolls.rules.attempts import willpower_of, wound_modifier
from rolls.rules.combat import mobs
from rolls.rules.initiative import PARTY
from rolls.rules.magic.casting import PARADOX, QUINTESSENCE, Backlash, backlash_dice, spheres_of
from rolls.rules.state import Actor, State

# Past these the search box finds the rest, so a cast of hundreds costs no more than a cast of thirty.
MOST_IN_PARTY = 30
MOST_NPCS = 24
MOST_IN_VIEW = 60


def for_gm(table: Table) -> Regions:
    cast, unread = table.at_hand_and(MOST_NPCS)
    rest = [one for one in cast if not (one.is_player and one.in_scene)]
    fighters, party = table.fighter_keys, table.party[:MOST_IN_PARTY]
    on_stage = fighters | {one.key for one in rest if one.in_scene} - _sources(table)
    rest.sort(key=lambda one: (one.key not in fighters, one.key not in on_stage))
    shown = rest[: max(MOST_NPCS, len(fighters))]
    here = [one for one in shown if one.key in on_stage]
    aside = shown[len(here) :]
    table.found(one.key for one in party + shown)
    context = {"campaign": table.campaign, "party": party, "npcs": here, "aside": aside}
    # Those who are off stage are counted beside the search box that finds them.
    left_out = unread + sum(one.key not in on_stage for one in rest[len(shown) :])
    context["unlisted"] = len(table.names) - len(party) - len(shown) - left_out

    def with_hint(listed: list[Listed], hint: str, **more: int) -> list[Part]:
        html = render_to_string(f"cast/cast.html#{hint}", context | more).strip()
        return cards(table, listed) + ([("hint", html)] if html else [])

    return {
        "party": with_hint(party, "no-party"),
        "npcs": with_hint(here, "no-npcs"),
        "aside": with_hint(aside, "no-npcs", unlisted=left_out) if left_out else with_hint(aside, "no-aside"),
    }


def _sources(table: Table) -> set[str]:
    """The sheet that a mob was copied from is not one more character beside it. Scripts still find it."""
    copied = {mobs.mob_name(one.name) for one in table.in_view if one.copy_of}
    return {one.key for one in table.at_hand if one.name in copied and not one.is_player} - table.fighter_keys


def search(table: Table, text: str) -> list[Part]:
    wanted, (cast, _) = fold(text), table.at_hand_and(MOST_NPCS, text)
    found = [one.key for one in cast if wanted in fold(one.name)][:MOST_NPCS]
    state = table.state(found)
    return [(key, _card(table, state, key)) for key in found if key in state.actors]


def cards(table: Table, listed: list[Listed]) -> list[Part]:
    """A mob takes one row, which unfolds into its members' cards."""
    state = table.state(one.key for one in listed)
    parts: list[Part] = []
    for band in mobs.bands(state, (one.key for one in listed)):
        members = [(one.key, _card(table, state, one.key)) for one in band.members]
        context = {"campaign": table.campaign, "band": band, "members": members, "face": _face(table, band)}
        context["is_ally"] = _is_ally(table, state, band.members[0].key)
        parts += [(band.key, render_to_string("cast/mob.html", context))] if band.is_mob else members
    return parts


def _is_ally(table: Table, state: State, key: str) -> bool:
    """In a fight it is the side that counts, whoever travels with the party."""
    return state.odd_side(key) == PARTY if state.fighter(key) else table.sheet(key).character.companion


def _face(table: Table, band: mobs.Band) -> Face:
    """A mob's initials hold no member's number."""
    return table.face(band.members[0].key)._replace(initials=band.name[:1].upper())


def _card(table: Table, state: State, key: str) -> str:
    actor = state.actors[key]
    context = _looks(table, state, actor) | {"campaign": table.campaign, "fighting": bool(state.fighter(key))}
    context |= {"is_ally": _is_ally(table, state, key), "captive": table.sheet(key).character.captive}
    if willpower := willpower_of(state.game):
        context |= {"willpower": willpower, "resolve": actor.gauges[willpower.key].points}
    gauges = [gauge for name in (QUINTESSENCE, PARADOX) if (gauge := state.game.gauge(name))]
    held = [(gauge, actor.gauges[gauge.key].points) for gauge in gauges]
    if spheres_of(state.game, actor) or any(points for _, points in held):
        context |= {"held": held, "backlash": backlash_dice(state.game, actor)}
        context["shown"] = context["backlash"] and acts.preview(table, Backlash(key)).fingerprint
    return render_to_string("cast/card.html", context)


def for_table(table: Table) -> Regions:
    fighters, present = table.fighter_keys, table.in_view
    sources = _sources(table)
    in_view = sorted(present, key=lambda one: (not one.is_player, one.key not in fighters))[:MOST_IN_VIEW]
    state = table.state(one.key for one in in_view).without_hidden()
    people: Regions = {"party": [], "cast": []}
    for band in mobs.bands(state, (one.key for one in in_view)):
        actor = band.members[0]
        context = {"band": band, "known": vitality_is_known(actor)}
        context["members"] = [(one, health, vitality_is_known(one)) for one, health in band.healths]
        context |= _looks(table, state, actor) | {"is_source": actor.key in sources}
        card = render_to_string(f"cast/for_players.html#{'mob' if band.is_mob else 'character'}", context)
        people["party" if actor.is_player else "cast"].append((band.key, card))
    return people


def for_player(table: Table, visit: Visit, sheet: Sheet) -> Regions:
    key, state = sheet.key, table.state([sheet.key]).without_hidden(sheet.key)
    context = _looks(table, state, state.actor(key)) | {"order": state.order, "state": state.stance(key)}
    context |= {"acts": key in state.acting, "others": [state.actors[other] for other in state.acting if other != key]}
    context["elsewhere"] = table.is_elsewhere(key)
    return {"status": [draw("status", "cast/for_players.html#status", context)]}


def _looks(table: Table, state: State, actor: Actor) -> dict[str, Any]:
    health, wounds = state.health(actor.key), wound_modifier(state.game, actor)
    fighters = state.order.fighters if state.order else ()
    surrendered = actor.alive and any(one.key == actor.key and one.gave_up == "surrender" for one in fighters)
    return {
        "actor": actor,
        "health": health,
        "face": table.face(actor.key),
        "wounds": wounds,
        "surrendered": surrendered,
    }


@SHOWN.append
def _portrayed(seat: Seat) -> QuerySet[Character]:
    """A seat may fetch the portrait of its own character, and of those whom the players see at the table."""
    own = [seat.character_id] if seat.character_id else []
    return Character.objects.filter(pk__in=own + [one.pk for one in Table(seat.campaign).in_view])
