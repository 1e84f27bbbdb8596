"""The GM may act against the order of a fight. The entry then says so."""

from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from rolls.play.battle import Battle, health_of
from rolls.rules.initiative import Order


def require_alive(battle: Battle | None, actor: Sheet) -> None:
    if health_of(actor, battle) == "dead":
        raise Refusal(gettext_noop("%(name)s is dead. Raise their vitality first."), name=actor.name)


def turn_overruled(battle: Battle | None, actor: Sheet) -> tuple[list[str], list[str]]:
    """What is overruled as the GM sees the order, and as the players do: a hidden foe may hold the turn."""
    require_alive(battle, actor)
    if battle is None:
        return ["no-fight"], ["no-fight"]
    return _overruled(battle, actor, battle.order), _overruled(battle, actor, battle.players_order())


def _overruled(battle: Battle, actor: Sheet, order: Order) -> list[str]:
    if battle.is_acting(actor.key, order) or battle.state(actor.key, order) == "dying":
        return []
    return ["second-action" if battle.state(actor.key, order) == "spent" else "out-of-turn"]
