"""The middle of the GM screen, read as a plan."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign.models import Trait
from campaign.web.responses import first_error
from rolls.magic.forms import SpellForm, fields_of_spell
from rolls.magic.services import casting_of
from rolls.play.forms import (
    IMPROVISED,
    Choices,
    KeysField,
    NumbersField,
    flag_field,
    key_field,
    options_of,
    sides_of,
    traits_of,
)
from rolls.play.table import Table
from rolls.rules.checks import Roll
from rolls.rules.combat import mobs
from rolls.rules.combat.attacks import Attack, dealt
from rolls.rules.combat.mobs import evenly
from rolls.rules.combat.strikes import Strike
from rolls.rules.magic.casting import PLAIN, proposal
from rolls.rules.plans import Plan, Side
from rolls.tasks.forms import OpeningForm, in_task

# What the GM has chosen that still holds when a saved spell is picked.
BESIDE_A_SPELL = ("reason", "typed", "willpower", "bonus", "into", "add_up", "task_name", "total", "most_rolls")
DEFENCES = ("", "parry", "dodge", "other")


class PanelForm(OpeningForm):
    # The rest of a spell is a `SpellForm`. `saved` is the button that casts a saved one.
    targets = KeysField()
    saved = key_field()

    versus = KeysField()
    versus_traits = KeysField()
    versus_bare = forms.IntegerField(label=_("Dice or chances"), required=False)
    versus_difficulty = forms.IntegerField(label=_("Difficulty"), required=False)
    versus_bonus = forms.IntegerField(label=_("Bonus"), required=False)

    target = key_field()
    weapon = key_field()
    defence = forms.ChoiceField(choices=[(name, name) for name in DEFENCES], required=False)
    parry_traits = KeysField()
    knock_out = flag_field()
    force = flag_field()
    in_turn = flag_field()
    # The targets of one attack on several.
    sweep = KeysField()
    # A mob's targets: those that are ticked, the counts as they were drawn and as they are now, and who parries.
    dealt_to = KeysField()
    dealt = forms.CharField(required=False)
    counts = NumbersField()
    parrying = KeysField()
    # Whose beat a fighter would wait for.
    after = key_field()

    # The turn that the panel was drawn for, and the player's request that it is adjusting.
    turn = forms.CharField(required=False)
    request = key_field()
    # The target whose wish to parry has been ticked for the GM, once.
    parry_offered = key_field()
    hand_over = flag_field()
    # The fingerprint of the preview that the GM saw.
    shown = key_field()

    def clean(self) -> Choices:
        choices = super().clean() | {"spell": PLAIN}
        if choices["plain"]:
            return choices | {"into": "", "add_up": False}
        if choices["mode"] == "magic":
            spell = SpellForm(self.data)
            if not spell.is_valid():
                self.add_error(None, first_error(spell))
            # Whatever was valid stays, so that one bad figure does not wipe the spell from the panel.
            choices["spell"] = spell.spell
        return choices


BLANK = PanelForm.blank() | {"spell": PLAIN}


class AdjustForm(forms.Form):
    adjust = key_field()
    # A saved spell to put in the panel.
    load = key_field()
    who = key_field()


def plan_of(choices: Choices, table: Table) -> Plan:
    """`choices` is a `PanelForm`'s cleaned data."""
    mode = choices["mode"]
    common = {"reason": choices["reason"]}
    if choices["saved"]:
        options = {"willpower": choices["willpower"], "bonus": choices["bonus"] or 0}
        plan = casting_of(table.sheet(choices["who"]), choices["saved"], **options)
        return in_task(replace(plan, **common), choices, table)
    if mode == "attack":
        return Attack(_strikes(choices, table), choices["force"], choices["in_turn"], **common)
    sides = sides_of(choices, table)
    if mode == "opposed":
        return Roll((*sides, *_opponents(choices, table)), opposed=True, **common)
    spell, targets = choices["spell"], table.named(choices["targets"]) if mode == "magic" else ()
    if targets and not spell.effect:
        spell = replace(spell, effect="wound")
    elif not (targets or spell.name):
        spell = spell.without_effect
    return in_task(Roll(sides, targets=targets, spell=spell, **common), choices, table)


def _strikes(choices: Choices, table: Table) -> tuple[Strike, ...]:
    who, defence = choices["who"], choices["defence"]
    strike = Strike(who, (), choices["weapon"], knock_out=choices["knock_out"], **options_of(choices))
    if mobs.is_mob_key(who):
        attackers = mobs.named_by(table.now, [who], to_act=True)
        pairs = mobs.deal(attackers, counts_of(choices, len(attackers)))
        return dealt(table.state(target for _, target in pairs), strike, pairs, choices["parrying"])
    if choices["sweep"]:
        return (replace(strike, targets=table.named(choices["sweep"])),)
    target = choices["target"]
    if mobs.is_mob_key(target):  # Reading the fight is a fifth of an attack's time, so only a mob pays for it here.
        target = mobs.aimed_at(table.now, target)
    targets = (target,) if target else ()
    traits = {"dodge": table.game.dodge, "other": choices["parry_traits"]}.get(defence, ())
    return (replace(strike, targets=targets, parry=bool(defence), parry_traits=tuple(traits)),)


def fields_of(plan: Plan, table: Table) -> Choices:
    """Return what a player can ask for, as the panel's fields."""
    intent, *parry = plan.intents
    fields: Choices
    if intent.what == "attack":
        fields = {"mode": "attack", "who": intent.who, "target": min(intent.subject), "defence": "parry" * bool(parry)}
        if isinstance(plan, Attack):
            fields |= {"speciality": plan.strikes[0].speciality, "weapon": plan.strikes[0].weapon}
    else:
        assert isinstance(plan, Roll)
        fields = fields_of_side(plan.sides[0], table) | fields_of_spell(plan.spell)
        fields |= {
            "into": plan.task,
            "targets": list(plan.targets),
            "proposed": proposal(table.game, plan.spell).difficulty,
        }
    return fields | {"willpower": intent.willpower, "reason": plan.reason}


def fields_of_side(side: Side, table: Table) -> Choices:
    """Return every field that makes the roll, so that they can be sent in place of what the panel shows."""
    difficulty = "" if side.difficulty is None else side.difficulty
    fields = {"mode": "magic" if side.magic else "action", "who": side.who, "needed": side.needed, "bonus": side.bonus}
    fields["magic_difficulty" if side.magic else "difficulty"] = difficulty
    slots = ["", "", ""]
    groups = table.catalog.starter.action
    for trait in (table.catalog.traits[key] for key in side.traits if key in table.catalog.traits):
        slot = groups.index(trait.group) if trait.group in groups else len(groups) - 1
        if trait.kind != Trait.Kind.ATTRIBUTE or slots[slot]:
            slot = len(groups)
        slots[slots.index("") if slots[slot] else slot] = trait.key
    return (
        fields
        | {f"trait_{slot}": key for slot, key in enumerate(slots)}
        | {"targets": "", "request": "", "willpower": "", "speciality": side.speciality}
    )


def _opponents(choices: Choices, table: Table) -> list[Side]:
    options = {"difficulty": choices["versus_difficulty"], "bonus": choices["versus_bonus"] or 0}
    traits = tuple(choices["versus_traits"]) or traits_of(choices)
    return [
        Side(bare=choices["versus_bare"], **options) if key == IMPROVISED else Side(key, traits, **options)
        for key in table.named(choices["versus"])
    ]


def written(counts: dict[str, int]) -> str:
    return " ".join(f"{key}:{count}" for key, count in counts.items())


def counts_of(choices: dict[str, Any], attackers: int) -> dict[str, int]:
    """Ticking a target deals everyone again. Counting one out takes the difference from the others."""
    pairs = (pair.partition(":") for pair in choices["dealt"].split())
    shown = {key: int(count) for key, _, count in pairs if count.isascii() and count.isdigit() and len(count) < 4}
    ticked = choices["dealt_to"]
    if set(ticked) != {key for key, count in shown.items() if count} or sum(shown.values()) > attackers:
        return evenly(attackers, ticked)
    counts = dict(shown)
    for key, typed in zip(shown, choices["counts"], strict=False):
        if typed is not None and typed != shown[key]:
            counts[key] = min(max(typed, 0), attackers)
            others = [other for other in ticked if other != key]
            while others and (excess := sum(counts.values()) - attackers):
                other = (max if excess > 0 else min)(others, key=counts.__getitem__)
                if excess > 0 and not counts[other]:
                    break
                counts[other] += -1 if excess > 0 else 1
    return {key: count for key, count in counts.items() if count}
