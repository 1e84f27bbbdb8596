"""The left of the GM screen: a card for each character."""

from typing import Any

from django.template.loader import render_to_string

from campaign.live.regions import Part, Regions
from campaign.names import fold
from rolls.play import acts
from rolls.play.portraits import face_at
from rolls.play.table import Listed, Table
from rolls.rules.attempts import wound_modifier
from rolls.rules.combat import mobs
from rolls.rules.magic.casting import PARADOX, QUINTESSENCE, Backlash, backlash_dice, spheres_of
from rolls.rules.state import State

# Past these the search box finds the rest, so a cast of hundreds costs no more than a cast of thirty.
MOST_IN_PARTY = 30
MOST_NPCS = 24


def cast_regions(table: Table) -> Regions:
    fighters = table.fighter_keys
    party = table.party[:MOST_IN_PARTY]
    rest = [one for one in table.cast if not (one.is_player and one.in_scene)]
    rest.sort(key=lambda one: (one.key not in fighters, not one.in_scene))
    shown = rest[: max(MOST_NPCS, len(fighters))]
    here = [one for one in shown if one.in_scene or one.key in fighters]
    aside = shown[len(here) :]
    table.found(one.key for one in party + shown)
    context = {"campaign": table.campaign, "party": party, "npcs": here, "aside": aside}
    context["unlisted"] = len(table.cast) - len(party) - len(shown)

    def with_hint(listed: list[Listed], hint: str) -> list[Part]:
        html = render_to_string(f"cast/cast.html#{hint}", context).strip()
        return cards(table, listed) + ([("hint", html)] if html else [])

    return {
        "party": with_hint(party, "no-party"),
        "npcs": with_hint(here, "no-npcs"),
        "aside": with_hint(aside, "no-aside"),
    }


def search(table: Table, text: str) -> list[Part]:
    wanted = fold(text)
    found = [one.key for one in table.cast if wanted in fold(one.name)][:MOST_NPCS]
    state = table.state(found)
    return [(key, _card(table, state, key)) for key in found if key in state.actors]


def cards(table: Table, listed: list[Listed]) -> list[Part]:
    """A mob takes one row, which unfolds into its members' cards."""
    state = table.state(one.key for one in listed)
    parts: list[Part] = []
    for band in mobs.bands(state, (one.key for one in listed)):
        members = [(one.key, _card(table, state, one.key)) for one in band.members]
        context = {"campaign": table.campaign, "band": band, "members": members, "face": face_at(table, members[0][0])}
        parts += [(band.key, render_to_string("cast/mob.html", context))] if band.is_mob else members
    return parts


def _card(table: Table, state: State, key: str) -> str:
    actor = state.actors[key]
    context: dict[str, Any] = {"campaign": table.campaign, "actor": actor, "health": state.health(key)}
    gauges = [gauge for name in (QUINTESSENCE, PARADOX) if (gauge := state.game.gauge(name))]
    held = [(gauge, actor.gauges[gauge.key].points) for gauge in gauges]
    if spheres_of(state.game, actor) or any(points for _, points in held):
        context |= {"held": held, "backlash": backlash_dice(state.game, actor)}
        context["shown"] = context["backlash"] and acts.preview(table, Backlash(key)).fingerprint
    context |= {"face": face_at(table, key), "wounds": wound_modifier(state.game, actor)}
    return render_to_string("cast/card.html", context)
