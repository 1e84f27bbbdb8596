from campaign.models import Trait
from campaign.sheets.sheet import Sheet
from rolls.models import Fight
from rolls.rules import damage, initiative
from rolls.rules.initiative import Order, Shape


class Battle:
    """A running fight, with its fighters' sheets. `order` is settled against their vitality."""

    def __init__(self, fight: Fight, sheets: list[Sheet], initiative_traits: list[Trait]) -> None:
        self.fight = fight
        self.sheets = {sheet.key: sheet for sheet in sheets}
        self._initiative_traits = initiative_traits
        self._scores: dict[str, int] = {}
        self.order, self._ended = initiative.settle(fight.order, self.shapes())
        self._dying = [fighter.key for fighter in self.order.present if self.state(fighter.key) == "dying"]

    def score(self, sheet: Sheet) -> int:
        if sheet.key not in self._scores:
            self._scores[sheet.key] = sum(sheet.score(trait).value for trait in self._initiative_traits)
        return self._scores[sheet.key]

    def shapes(self) -> dict[str, Shape]:
        return {key: Shape(self.score(sheet), sheet.character.alive) for key, sheet in self.sheets.items()}

    def players_order(self) -> Order:
        """The order as it would be with no hidden fighter in it."""
        return self._settled_for_players()[0]

    def held_back(self) -> list[str]:
        """Those whose beat would be over if it were not for a hidden fighter."""
        return self._settled_for_players()[1]

    def end_held_back_beats(self) -> None:
        """When the fight ends: the players have already seen these durations go down."""
        for key in self.held_back():
            _count_down_conditions(self.sheets[key])

    def _settled_for_players(self) -> tuple[Order, list[str]]:
        if not any(sheet.character.hidden for sheet in self.sheets.values()):
            return self.order, []
        visible = {key: shape for key, shape in self.shapes().items() if not self.sheets[key].character.hidden}
        return initiative.settle(self.order, visible)

    def state(self, key: str, order: Order | None = None) -> initiative.State | None:
        order = order or self.order
        fighter = order.fighter(key)
        return initiative.state(order, fighter, self.sheets[key].character.alive) if fighter else None

    def is_acting(self, key: str, order: Order | None = None) -> bool:
        return any(fighter.key == key for fighter in initiative.acting(order or self.order))

    def may_parry(self, key: str, order: Order | None = None) -> bool:
        fighter = (order or self.order).fighter(key)
        return fighter is None or initiative.may_parry(fighter, self.sheets[key].character.alive)

    def join(self, sheet: Sheet, side: int) -> None:
        self.sheets[sheet.key] = sheet
        self.order = initiative.join(self.order, sheet.key, self.score(sheet), side)

    def spend(self, key: str) -> None:
        if self.order.fighter(key):
            self.order = initiative.spend(self.order, key)

    def save(self) -> list[Sheet]:
        """Move the turn on if it is due, count conditions down, and give those who were dying and have now died."""
        self.order, ended = initiative.settle(self.order, self.shapes())
        for key in [*self._ended, *ended]:
            _count_down_conditions(self.sheets[key])
        self._ended = []
        if self.order != self.fight.order:
            self.fight.order = self.order
            self.fight.save(update_fields=["state"])
        return [self.sheets[key] for key in self._dying if self.state(key) == "dead"]


def health_of(sheet: Sheet, battle: Battle | None, order: Order | None = None) -> str:
    state = battle.state(sheet.key, order) if battle else None
    if state in ("dying", "out"):
        return state
    return damage.health(sheet.character.vitality, sheet.character.max_vitality)


def _count_down_conditions(bearer: Sheet) -> None:
    for condition in list(bearer.conditions):
        if condition.rounds == 1:
            bearer.conditions.remove(condition)
            condition.delete()
        elif condition.rounds:
            condition.rounds -= 1
            condition.save(update_fields=["rounds"])
