"""The order of a fight, as it is drawn for the GM and for the players."""

from typing import Any

from django.template.loader import render_to_string

from campaign.live.regions import Part
from rolls.play.combat import prepared_fights
from rolls.play.requests import life_cycle
from rolls.play.table import Table
from rolls.rules import initiative
from rolls.rules.state import State

PREPARED_AT_HAND = 3


def beats(state: State) -> list[dict[str, Any]]:
    order = state.running_order()
    return [
        {
            "score": score,
            "current": score == order.beat,
            "fighters": [{"character": state.actors[one.key], "state": state.stance(one.key)} for one in fighters],
        }
        for score, fighters in order.beats
    ]


def gm_order(table: Table) -> list[Part]:
    context: dict[str, Any] = {"campaign": table.campaign, "is_gm": True}
    state = table.now
    if order := state.order:
        in_beat = [fighter for fighter in order.present if fighter.score == order.beat]
        context |= {
            "fight": table.fight,
            "round": order.round,
            "beats": beats(state),
            "beat_name": order.beat_name,
            "fresh": bool(state.acting) and not any(one.spent or one.passed for one in in_beat),
            "unfinished": any(request.gathered for request in life_cycle.lapsing_with_the_fight(table)),
            "decided": len(initiative.sides_left(order, state.shapes)) <= 1,
        }
    else:
        context["prepared"] = prepared_fights.prepared(table.campaign)[:PREPARED_AT_HAND]
    return [("order", render_to_string("screen/order.html", context))]
