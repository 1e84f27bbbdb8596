"""The roll panel. It asks again at each choice, and shows the odds of what it would roll."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Any

from django.http import QueryDict

from campaign.explain import explain
from campaign.models import Gear, Trait
from campaign.refusal import Refusal
from campaign.sheets.sheet import Score, Sheet
from campaign.views.responses import valid
from rolls.forms.panel import BLANK, IMPROVISED, MODES, PARTY, Choices, PanelForm, fields_of_side, plan_of
from rolls.models import Request
from rolls.play import attacks, gathering, repeats, requests, settling
from rolls.play.attempts import WILLPOWER, Attempt, attempt
from rolls.play.battle import health_of
from rolls.play.table import Listed, Table
from rolls.play.turns import beat_name
from rolls.rules import initiative
from rolls.rules.system import System
from rolls.views import trait_buttons

MOST_OFFERED = 50
# What belongs to one fighter's turn, and must not carry over to the next.
_OF_ONE_TURN = ("weapon", "defence", "parry_traits", "knock_out", "force", "difficulty", "needed", "bonus", "targets")


class Panel:
    def __init__(self, table: Table, query: QueryDict) -> None:
        self.table = table
        self.form = PanelForm(query)
        self.form.is_valid()
        self.choices: Choices = dict(self.form.cleaned_data)
        self._follow_the_turn(query.get("follow", ""))
        self._mend_choices(party_shown="party_shown" in query)
        self.ready: settling.Ready | None = None
        self.problem = ""
        try:
            valid(self.form)
            self.ready = settling.prepare(table, plan_of(self.choices, table.campaign.system))
        except Refusal as refusal:
            self.problem = explain(refusal)

    @cached_property
    def sheet(self) -> Sheet | None:
        return next(iter(self.table.found([self.choices["who"]])), None)

    @property
    def modes(self) -> dict[str, Any]:
        return {mode: label for mode, label in MODES.items() if self.sheet or mode != "attack"}

    @property
    def system(self) -> System:
        return self.table.rules.magic if self.choices["mode"] == "magic" else self.table.rules.actions

    @property
    def difficulties(self) -> list[tuple[int, str, bool]]:
        chosen = self.choices["magic_difficulty" if self.choices["mode"] == "magic" else "difficulty"]
        chosen = self.system.usual_difficulty if chosen is None else chosen
        offered = dict.fromkeys([*self.system.difficulties, chosen])
        return [(value, self.system.label(value), value == chosen) for value in offered]

    @property
    def slots(self) -> list[trait_buttons.Slot]:
        sheets = [self.sheet] if self.sheet else self.table.found(self.choices["among"])
        return trait_buttons.slots(self.table.catalog, sheets, self.choices)

    @property
    def rollable_traits(self) -> list[Trait]:
        return [*self.table.catalog.traits_of(Trait.Kind.ATTRIBUTE), *self.table.catalog.traits_of(Trait.Kind.SKILL)]

    @property
    def willpower(self) -> Score | None:
        gauge = self.table.catalog.traits.get(WILLPOWER)
        return self.sheet.score(gauge) if self.sheet and gauge and not gauge.retired else None

    @cached_property
    def others(self) -> list[Listed]:
        """Everyone else who is here, fighters first."""
        fighters = {fighter.key for fighter in self.table.battle.order.present} if self.table.battle else set()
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

    @property
    def acting(self) -> bool:
        return bool(self.table.battle and self.table.battle.is_acting(self.choices["who"]))

    @cached_property
    def requests(self) -> list[Request]:
        return requests.pending(self.table.campaign) if self.choices["request"] or self.table.battle else []

    @cached_property
    def repeats(self) -> list[tuple[Attempt, bool, str]]:
        """Pinned and recent rolls, each with the fields that roll it."""
        found = []
        for side, pinned in repeats.at_hand(self.table, self.sheet).items() if self.sheet else ():
            with suppress(Refusal):  # The sheet or the house rules no longer allow it.
                found.append((attempt(self.table, side), pinned, json.dumps(fields_of_side(side, self.table))))
        return found

    @property
    def may_hand_over(self) -> bool:
        return bool(self.ready and self.table.rules.players_roll and gathering.players_in(self.ready))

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
            asks_to_parry = any(requests.is_parry_of(request, choices["target"]) for request in self.requests)
            if choices["parry_offered"] != (offered := choices["target"] if asks_to_parry else ""):
                choices.update(parry_offered=offered, defence="parry" if offered else "")
            if self.parry_obstacle and not choices["force"]:
                choices["defence"] = ""


def turn_name(table: Table) -> str:
    battle = table.battle
    return (
        " ".join([beat_name(battle), *(fighter.key for fighter in initiative.acting(battle.order))]) if battle else ""
    )
