"""The order of a fight, as it is drawn for the GM and for the players."""

from typing import Any

from campaign.live.regions import Regions
from campaign.models import Scene
from rolls.combat.prepared import prepared
from rolls.models import Fight
from rolls.play import life_cycle
from rolls.play.drawing import draw, register
from rolls.play.table import Table
from rolls.rules import initiative
from rolls.rules.combat import mobs
from rolls.rules.state import State

PREPARED_AT_HAND = 3


def beats(state: State) -> list[dict[str, Any]]:
    order = state.running_order()
    return [
        {
            "score": rank,
            "waiting": fighters[0].waits_for is not None,
            "current": rank == order.beat,
            "bands": [_band(band) for band in mobs.bands(state, (one.key for one in fighters))],
        }
        for rank, fighters in order.beats
    ]


def _band(band: mobs.Band) -> dict[str, Any]:
    """A mob stands as its most active member does."""
    state, able = band.state, band.able
    leader = next(iter(band.ready), band.members[0])
    stance = state.stance(leader.key)
    return {
        "key": band.key,
        "name": band.name,
        "count": len(able) if band.is_mob else None,
        "hidden": band.hidden,
        "side": state.odd_side(leader.key),
        "state": "acting" if band.is_mob and stance == "dying" else stance,
        "health": state.health(leader.key),
        "members": [(one, state.stance(one.key)) for one in band.members] if band.is_mob else [],
    }


def for_gm(table: Table) -> Regions:
    context: dict[str, Any] = {"campaign": table.campaign, "is_gm": True}
    state = table.now
    if order := state.order:
        in_beat = [fighter for fighter in order.present if fighter.rank == order.beat]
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
        fights = [fight for fight in prepared(table.campaign) if not fight.fought]
        context["of_scene"] = of_scene = [one for one in fights if table.scene and one.scene_id == table.scene.pk]
        context["prepared"] = of_scene or [one for one in fights if not one.scene_id][:PREPARED_AT_HAND]
        context["offers_scenes"] = not table.scene and table.campaign.scenes.exists()
    # A running fight stays above the roll, prepared ones are part of the story, and any other starts from the cast.
    offers = context.get("prepared") or context.get("offers_scenes")
    return {
        "order": [draw("order", "combat/order.html", context)] if order else [],
        "fights": [draw("prepared", "combat/order.html#prepared", context)] if offers else [],
        "muster": [] if order else [draw("muster", "combat/order.html#muster", context)],
    }


def for_table(table: Table) -> Regions:
    seen = table.now.without_hidden()
    if not (seen.order and seen.order.present):
        return {"order": []}
    return {
        "order": [draw("order", "combat/order.html#for-players", {"round": seen.order.round, "beats": beats(seen)})]
    }


@register.simple_tag
def prepared_for(scene: Scene) -> list[Fight]:
    return [fight for fight in prepared(scene.campaign) if fight.scene_id == scene.pk]
