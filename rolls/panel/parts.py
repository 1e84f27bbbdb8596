"""The roll panel. It asks again at each choice, and shows the odds of what it would roll."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from django.http import QueryDict

from campaign.explain import explain
from campaign.models import Line, Trait
from campaign.refusal import Refusal
from campaign.sheets.sheet import Score
from campaign.web.responses import valid
from rolls.checks import repeats
from rolls.magic.parts import AtHand, spell_buttons, spells_at_hand
from rolls.panel.forms import fields_of_side, plan_of
from rolls.panel.selection import Selection
from rolls.play import acts, trait_buttons
from rolls.play.forms import traits_of
from rolls.play.table import Table
from rolls.requests import player_dice
from rolls.rules.attempts import willpower_of
from rolls.rules.checks import Roll
from rolls.rules.combat.strikes import parry_obstacle
from rolls.rules.combat.turns import later_fighters
from rolls.rules.state import Actor
from rolls.tasks.forms import total_of


class DealtRow(NamedTuple):
    target: Actor
    attackers: int
    may_parry: bool


class Panel(Selection):
    def __init__(self, table: Table, query: QueryDict) -> None:
        super().__init__(table, query)
        self.preview: acts.Preview | None = None
        self.problem = ""
        try:
            valid(self.form)
            plan = plan_of(self.choices | {"in_turn": self.acting}, table)
            self.preview = acts.preview(table, plan, self.choices["request"])
        except Refusal as refusal:
            self.problem = explain(refusal)

    @property
    def difficulties(self) -> list[tuple[int, str, bool]]:
        magic = self.choices["mode"] == "magic"
        chosen = self.choices["magic_difficulty" if magic else "difficulty"]
        chosen = (self.choices["proposed"] if magic else self.system.usual_difficulty) if chosen is None else chosen
        offered = dict.fromkeys([*self.system.difficulties, chosen])
        return [(value, self.system.label(value), value == chosen) for value in offered]

    @property
    def slots(self) -> list[trait_buttons.Slot]:
        sheets = [self.sheet] if self.sheet else self.table.found(self.choices["among"])
        return trait_buttons.slots(self.table, sheets, self.choices)

    @property
    def rollable_traits(self) -> list[Trait]:
        return [*self.table.catalog.traits_of(Trait.Kind.ATTRIBUTE), *self.table.catalog.traits_of(Trait.Kind.SKILL)]

    @property
    def willpower(self) -> Score | None:
        gauge = willpower_of(self.table.game)
        return self.sheet.score(self.table.catalog.traits[gauge.key]) if self.sheet and gauge and not self.mob else None

    @property
    def gm_lines(self) -> list[Line]:
        listings = self.sheet.lists(for_gm=True) if self.sheet else []
        return [line for listing in listings for line in listing.lines if line.gm_only]

    @property
    def has_more(self) -> bool:
        """Return whether anything under More is set."""
        choices = self.choices
        return bool(choices["bonus"] or choices["reason"] or choices["add_up"] or choices["needed"] not in (None, 1))

    @property
    def aims_at_a_friend(self) -> bool:
        return any(self.choices["target"] in (band.key, *(one.key for one in band.members)) for band in self.targets[1])

    @property
    def acting(self) -> bool:
        return set(self.keys) <= set(self.table.now.acting)

    @property
    def later(self) -> list[Actor]:
        """Return one fighter for each beat that the acting fighter could wait for."""
        state = self.table.now
        firsts: dict[float, Actor] = {}
        for actor in later_fighters(state):
            if fighter := state.fighter(actor.key):
                firsts.setdefault(fighter.rank, actor)
        return list(firsts.values())

    @property
    def dealt_rows(self) -> tuple[list[DealtRow], list[DealtRow]]:
        """Return the rows of the foes, then the others."""

        def row(target: Actor) -> DealtRow:
            may_parry = bool(self.weapon and not parry_obstacle(self.state, target, self.weapon))
            return DealtRow(target, self.deal[target.key], may_parry)

        foes, rest = ([row(one) for band in bands for one in band.able] for bands in self.targets)
        return foes, rest

    @cached_property
    def repeats(self) -> list[tuple[acts.Preview, bool, str]]:
        """Return the pinned and recent rolls, each with the fields that roll it."""
        found = []
        for side, pinned in repeats.at_hand(self.table, self.sheet).items() if self.sheet and not self.mob else ():
            with suppress(Refusal):  # The sheet or the house rules no longer allow it.
                fields = fields_of_side(side, self.table)
                # The button sends its traits in the panel's order, whatever order they were typed in.
                as_sent = replace(side, traits=traits_of(fields))
                preview = acts.preview(self.table, Roll((as_sent,)))
                found.append((preview, pinned, json.dumps(fields | {"shown": preview.fingerprint, "plain": True})))
        return found

    @cached_property
    def saved_spells(self) -> list[AtHand]:
        def foresee(key: str) -> acts.Preview:
            return acts.preview(self.table, plan_of(self.choices | {"saved": key}, self.table))

        return spells_at_hand(self.sheet, foresee) if self.sheet and not self.mob else []

    @property
    def casting(self) -> dict[str, Any]:
        return spell_buttons(self.table.game, self.actor, self.choices["spell"]) if self.actor else {}

    @property
    def total(self) -> int:
        return total_of(self.choices)

    @property
    def may_hand_over(self) -> bool:
        return bool(self.preview and not player_dice.obstacle_to_handing(self.table, self.preview))
