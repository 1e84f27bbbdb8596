"""What the GM has chosen in the roll panel, brought up to date with the table and the turn."""

from functools import cached_property
from typing import Any

from django.http import QueryDict

from campaign.explain import explain
from campaign.models import Gear
from campaign.sheets.sheet import Sheet
from rolls.forms.panel import BLANK, IMPROVISED, MODES, PARTY, Choices, PanelForm
from rolls.models import Request
from rolls.play.battle import health_of
from rolls.play.combat import attacks
from rolls.play.combat.turns import beat_name
from rolls.play.requests import asks
from rolls.play.table import Listed, Table
from rolls.rules import initiative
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
        return self.table.rules.system_for(magic=self.choices["mode"] == "magic")

    @cached_property
    def others(self) -> list[Listed]:
        """Everyone else who is here, fighters first."""
        fighters = self.table.fighter_keys
        here = [
            one for one in self.table.cast if (one.in_scene or one.key in fighters) and one.key != self.choices["who"]
        ]
        return sorted(here, key=lambda one: one.key not in fighters)[:MOST_OFFERED]

    @cached_property
    def targets(self) -> tuple[list[Sheet], list[Sheet]]:
        """The foes, then everyone else who can be hit."""
        battle, sheet = self.table.battle, self.sheet
        sheets = [
            each for each in self.table.found(one.key for one in self.others) if health_of(each, battle) != "dead"
        ]
        sides = {fighter.key: fighter.side for fighter in battle.order.present} if battle else {}
        if sheet and sheet.key in sides:
            foes = [each for each in sheets if sides.get(each.key, sides[sheet.key]) != sides[sheet.key]]
        else:
            foes = [each for each in sheets if sheet and each.character.is_player != sheet.character.is_player]
        foes = [foe for foe in foes if health_of(foe, battle) != "out"]
        return foes, [each for each in sheets if each not in foes]

    @property
    def weapon(self) -> Gear | None:
        chosen = (each for each in self.sheet.weapons if each.key == self.choices["weapon"]) if self.sheet else iter(())
        return next(chosen, self.sheet.weapon if self.sheet else None)

    @cached_property
    def parry_obstacle(self) -> str:
        target = next(iter(self.table.found([self.choices["target"]])), None)
        obstacle = attacks.parry_obstacle(self.table, target, self.weapon) if target and self.weapon else None
        return explain(obstacle) if obstacle else ""

    @cached_property
    def requests(self) -> list[Request]:
        return asks.pending(self.table.campaign) if self.choices["request"] or self.table.battle else []

    def _follow_the_turn(self, follow: str) -> None:
        """Open on the acting fighter's attack, unless the GM is busy with something else."""
        battle, choices = self.table.battle, self.choices
        acting = [fighter.key for fighter in initiative.acting(battle.order)] if battle else []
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
        if choices["request"] not in [request.key for request in self.requests]:
            choices["request"] = ""
        choices["versus"] = [key for key in choices["versus"] if key != choices["who"]]
        if choices["mode"] == "attack" and self.weapon:
            foes, rest = self.targets
            aimed_here = choices["turn"] == self.form.cleaned_data.get("turn")
            if choices["target"] not in [each.key for each in (foes + rest if aimed_here else foes)]:
                choices["target"] = foes[0].key if len(foes) == 1 else ""
            choices["weapon"] = self.weapon.key
            asks_to_parry = any(asks.is_parry_of(request, choices["target"]) for request in self.requests)
            if choices["parry_offered"] != (offered := choices["target"] if asks_to_parry else ""):
                choices.update(parry_offered=offered, defence="parry" if offered else "")
            if self.parry_obstacle and not choices["force"]:
                choices["defence"] = ""


def turn_name(table: Table) -> str:
    battle = table.battle
    return (
        " ".join([beat_name(battle), *(fighter.key for fighter in initiative.acting(battle.order))]) if battle else ""
    )
