"""The order of a fight, as it is drawn for the GM and for the players."""

from typing import Any

from django.template.loader import render_to_string

from campaign.live.regions import Part
from rolls.play.battle import Battle
from rolls.play.combat import prepared_fights
from rolls.play.combat.turns import beat_name
from rolls.play.table import Table
from rolls.rules import initiative
from rolls.rules.initiative import Order

PREPARED_AT_HAND = 3


def beats(battle: Battle, order: Order) -> list[dict[str, Any]]:
    return [
        {
            "score": score,
            "current": score == order.beat,
            "fighters": [
                {"character": battle.sheets[fighter.key].character, "state": battle.state(fighter.key, order)}
                for fighter in fighters
            ],
        }
        for score, fighters in order.beats
    ]


def gm_order(table: Table) -> list[Part]:
    context: dict[str, Any] = {"campaign": table.campaign, "is_gm": True}
    if battle := table.battle:
        order = battle.order
        in_beat = [fighter for fighter in order.present if fighter.score == order.beat]
        context |= {
            "fight": battle.fight,
            "round": order.round,
            "beats": beats(battle, order),
            "beat_name": beat_name(battle),
            "fresh": bool(initiative.acting(order)) and not any(one.spent or one.passed for one in in_beat),
            "decided": len(initiative.sides_left(order, battle.shapes())) <= 1,
        }
    else:
        context["prepared"] = prepared_fights.prepared(table.campaign)[:PREPARED_AT_HAND]
    return [("order", render_to_string("screen/order.html", context))]
