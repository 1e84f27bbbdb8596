"""What the GM has chosen in the roll panel, brought up to date with the table and the turn."""

from functools import cached_property
from typing import Any

from django.http import QueryDict

from campaign.explain import explain
from campaign.sheets.sheet import Sheet
from rolls.forms.panel import BLANK, IMPROVISED, MODES, PARTY, Choices, PanelForm
from rolls.play.table import Listed, Table
from rolls.rules.attacks import parry_obstacle
from rolls.rules.plans import Intent
from rolls.rules.state import Actor, State, Weapon
from rolls.rules.system import System

MOST_OFFERED = 50
# What belongs to one fighter's turn, and must not carry over to the next.
_OF_ONE_TURN = ("weapon", "defence", "parry_traits", "knock_out", "force", "difficulty", "needed", "bonus", "targets")


class Selection:
    def __init__(self, table: Table, query: QueryDict) -> None:
        self.table = table
        self.form = PanelForm(query)
        self.form.is_valid()
        self.choices: Choices = dict(self.form.cleaned_data)
        self._follow_the_turn(query.get("follow", ""))
        self._mend_choices(party_shown="party_shown" in query)

    @cached_property
    def sheet(self) -> Sheet | None:
        return next(iter(self.table.found([self.choices["who"]])), None)

    @property
    def modes(self) -> dict[str, Any]:
        return {mode: label for mode, label in MODES.items() if self.sheet or mode != "attack"}

    @property
    def system(self) -> System:
        return self.table.game.system_for(magic=self.choices["mode"] == "magic")

    @cached_property
    def others(self) -> list[Listed]:
        """Everyone else who is here, fighters first."""
        fighters = self.table.fighter_keys
        here = [
            one for one in self.table.cast if (one.in_scene or one.key in fighters) and one.key != self.choices["who"]
        ]
        return sorted(here, key=lambda one: one.key not in fighters)[:MOST_OFFERED]

    @cached_property
    def state(self) -> State:
        return self.table.state([self.choices["who"], *(one.key for one in self.others)])

    @property
    def actor(self) -> Actor | None:
        return self.table.state([self.choices["who"]]).actors.get(self.choices["who"])

    @cached_property
    def targets(self) -> tuple[list[Actor], list[Actor]]:
        """The foes, then everyone else who can be hit."""
        state, actor = self.state, self.actor
        others = [state.actors[one.key] for one in self.others if state.health(one.key) != "dead"]
        if own := state.fighter(self.choices["who"]):
            foes = [each for each in others if (state.fighter(each.key) or own).side != own.side]
        else:
            foes = [each for each in others if actor and each.is_player != actor.is_player]
        foes = [foe for foe in foes if state.health(foe.key) != "out"]
        return foes, [each for each in others if each not in foes]

    @property
    def weapon(self) -> Weapon | None:
        if not (actor := self.actor):
            return None
        return next((each for each in actor.weapons if each.key == self.choices["weapon"]), actor.weapon)

    @cached_property
    def parry_obstacle(self) -> str:
        target = self.state.actors.get(self.choices["target"])
        obstacle = parry_obstacle(self.state, target, self.weapon) if target and self.weapon else None
        return explain(obstacle) if obstacle else ""

    def _follow_the_turn(self, follow: str) -> None:
        """Open on the acting fighter's attack, unless the GM is busy with something else."""
        choices, acting = self.choices, self.table.now.acting
        turn = turn_name(self.table)
        idle = choices["mode"] == "attack" or not choices["turn"]
        if turn == choices["turn"] or follow == "no" or not (follow == "yes" or idle):
            return
        # After an undo, whoever has got their action back comes first.
        newly_acting = [key for key in acting if key not in choices["turn"].split()]
        choices.update(parry_offered="", request="")
        choices.update({name: BLANK[name] for name in _OF_ONE_TURN}, turn=turn, mode="attack" if acting else "action")
        if follow != "picked" and (newly_acting or (acting and choices["who"] not in acting)):
            choices["who"] = (newly_acting or acting)[0]

    def _mend_choices(self, *, party_shown: bool) -> None:
        """Drop what no longer applies to this character or this moment."""
        choices, table = self.choices, self.table
        if choices["who"] not in (PARTY, IMPROVISED) and not table.found([choices["who"]]):
            choices["who"] = next((one.key for one in table.party or table.cast), IMPROVISED)
        if choices["who"] == PARTY and not party_shown:
            choices["among"] = [one.key for one in table.party if one.vitality][:MOST_OFFERED]
        if choices["mode"] not in self.modes:
            choices["mode"] = "action"
        if not self.system.counts_successes:
            choices.update(needed=None, willpower=False)
        if choices["request"] not in [request.key for request in table.open_requests]:
            choices["request"] = ""
        choices["versus"] = [key for key in choices["versus"] if key != choices["who"]]
        if choices["mode"] == "attack" and self.weapon:
            foes, rest = self.targets
            aimed_here = choices["turn"] == self.form.cleaned_data.get("turn")
            if choices["target"] not in [each.key for each in (foes + rest if aimed_here else foes)]:
                choices["target"] = foes[0].key if len(foes) == 1 else ""
            choices["weapon"] = self.weapon.key
            asks_to_parry = any(
                each.planned.intents == (Intent(choices["target"], "parry"),) for each in table.open_requests
            )
            if choices["parry_offered"] != (offered := choices["target"] if asks_to_parry else ""):
                choices.update(parry_offered=offered, defence="parry" if offered else "")
            if self.parry_obstacle and not choices["force"]:
                choices["defence"] = ""


def turn_name(table: Table) -> str:
    return " ".join([table.now.order.beat_name, *table.now.acting]) if table.now.order else ""
