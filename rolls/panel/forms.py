"""The middle of the GM screen, read as a plan."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Trait
from campaign.web.responses import first_error
from rolls.magic import saved_spells
from rolls.magic.forms import SpellForm, fields_of_spell
from rolls.panel import deal
from rolls.play.fields import KeysField, NumbersField, flag_field, key_field, reason_field, typed_field
from rolls.play.table import Table
from rolls.rules.checks import Roll
from rolls.rules.combat import mobs
from rolls.rules.combat.attacks import Attack, dealt
from rolls.rules.combat.strikes import Strike
from rolls.rules.magic.casting import PLAIN, proposal
from rolls.rules.plans import Plan, Side
from rolls.rules.tasks import Opening

PARTY, IMPROVISED = "all", "improvised"
MODES = {"action": _("Action"), "attack": _("Attack"), "magic": _("Magic"), "opposed": _("Opposed")}
USUAL_TOTAL = 10
# What the GM has chosen that still holds when a saved spell is picked.
BESIDE_A_SPELL = ("reason", "typed", "willpower", "bonus", "into", "add_up", "task_name", "total", "most_rolls")
DEFENCES = ("", "parry", "dodge", "other")

Choices = dict[str, Any]


class PanelForm(forms.Form):
    who = key_field()
    among = KeysField()
    mode = forms.ChoiceField(choices=MODES, required=False)
    trait_0 = key_field()
    trait_1 = key_field()
    trait_2 = key_field()
    bare = forms.IntegerField(label=_("Dice or chances"), required=False)
    difficulty = forms.IntegerField(label=_("Difficulty"), required=False)
    magic_difficulty = forms.IntegerField(label=_("Difficulty"), required=False)
    needed = forms.IntegerField(label=_("Successes needed"), required=False)
    bonus = forms.IntegerField(label=_("Bonus"), required=False)
    willpower = flag_field()
    speciality = flag_field()
    reason = reason_field()
    typed = typed_field()

    versus = KeysField()
    versus_traits = KeysField()
    versus_bare = forms.IntegerField(label=_("Dice or chances"), required=False)
    versus_difficulty = forms.IntegerField(label=_("Difficulty"), required=False)
    versus_bonus = forms.IntegerField(label=_("Bonus"), required=False)

    # The rest of a spell is a `SpellForm`. `proposed` is the difficulty that the panel proposed for it when drawn.
    targets = KeysField()
    proposed = forms.IntegerField(required=False)
    # A button that casts a saved spell, and one that rolls its own fields whatever else the panel holds.
    saved = key_field()
    plain = flag_field()

    # The task that it adds to, or the one that it opens.
    into = key_field()
    add_up = flag_field()
    task_name = forms.CharField(label=_("Name"), required=False, max_length=limits.NAME)
    total = forms.IntegerField(label=_("Total to reach"), required=False)
    most_rolls = forms.IntegerField(label=_("Rolls allowed"), required=False)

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

    def __init__(self, data: QueryDict) -> None:
        # Few fields are ever sent. Not copying and cleaning the rest saves 2 ms, which a roll's request needs to stay
        # within twice the bare view.
        sent = {name: field for name, field in self.declared_fields.items() if name in data}
        self.base_fields = {}  # type: ignore[misc]
        super().__init__(data)
        self.fields = sent

    def clean(self) -> Choices:
        choices = BLANK | self.cleaned_data
        if choices["plain"]:
            return choices | {name: BLANK[name] for name in ("into", "add_up", "proposed")}
        if choices["mode"] == "magic":
            spell = SpellForm(self.data)
            if not spell.is_valid():
                self.add_error(None, first_error(spell))
            # Whatever was valid stays, so that one bad figure does not wipe the spell from the panel.
            choices["spell"] = spell.spell
        return choices


BLANK = {name: field.clean(None) for name, field in PanelForm.declared_fields.items()} | {"spell": PLAIN}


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
        sheet = table.sheet(choices["who"])
        plan = saved_spells.plan_of(sheet, saved_spells.find(sheet, choices["saved"]))
        side = replace(plan.sides[0], willpower=choices["willpower"], bonus=choices["bonus"] or 0)
        return _in_task(replace(plan, sides=(side,), **common), choices, table)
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
    return _in_task(Roll(sides, targets=targets, spell=spell, **common), choices, table)


def opening_of(choices: Choices, name: str = "") -> Opening:
    name = choices["task_name"] or name or choices["reason"][: limits.NAME].strip() or gettext("Long task")
    return Opening(name, total_of(choices), choices["most_rolls"])


def total_of(choices: Choices) -> int:
    """Ticking "Add up" turns the successes needed into the total."""
    needed: int = choices["needed"] if (choices["needed"] or 0) > 1 else USUAL_TOTAL
    return needed if choices["total"] is None else int(choices["total"])


def _in_task(plan: Roll, choices: Choices, table: Table) -> Roll:
    if choices["into"]:
        return plan.into(choices["into"])
    if not choices["add_up"]:
        return plan
    # The players read a task's name, and are not told those of an NPC's spells.
    is_known = plan.spell.name and all(sheet.character.is_player for sheet in table.found(plan.rollers))
    return replace(plan.into(""), opens=opening_of(choices, plan.spell.name if is_known else ""))


def _strikes(choices: Choices, table: Table) -> tuple[Strike, ...]:
    who, defence = choices["who"], choices["defence"]
    strike = Strike(who, (), choices["weapon"], knock_out=choices["knock_out"], **_options(choices))
    if mobs.is_mob_key(who):
        attackers = mobs.named_by(table.now, [who], to_act=True)
        pairs = mobs.deal(attackers, deal.counts_of(choices, len(attackers)))
        return dealt(table.state(target for _, target in pairs), strike, pairs, choices["parrying"])
    if choices["sweep"]:
        return (replace(strike, targets=table.named(choices["sweep"])),)
    target = choices["target"]
    if mobs.is_mob_key(target):  # Reading the fight is a fifth of an attack's time, so only a mob pays for it here.
        target = mobs.aimed_at(table.now, target)
    targets = (target,) if target else ()
    traits = {"dodge": table.game.dodge, "other": choices["parry_traits"]}.get(defence, ())
    return (replace(strike, targets=targets, parry=bool(defence), parry_traits=tuple(traits)),)


def sides_of(choices: Choices, table: Table) -> tuple[Side, ...]:
    magic = choices["mode"] == "magic"
    if choices["who"] == IMPROVISED:
        return (Side(bare=choices["bare"], magic=magic, **_options(choices)),)
    rollers = table.named(choices["among"] if choices["who"] == PARTY else [choices["who"]])
    return tuple(Side(key, () if magic else traits_of(choices), magic, **_options(choices)) for key in rollers)


def fields_of(plan: Plan, table: Table) -> Choices:
    """What a player can ask for, as the panel's fields."""
    intent, *parry = plan.intents
    fields: Choices
    if intent.what == "attack":
        fields = {"mode": "attack", "who": intent.who, "target": min(intent.subject), "defence": "parry" * bool(parry)}
        fields["speciality"] = isinstance(plan, Attack) and plan.strikes[0].speciality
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
    """Every field that makes the roll, so that they can be sent in place of what the panel shows."""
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


def traits_of(choices: Choices) -> tuple[str, ...]:
    return tuple(filter(None, (choices[f"trait_{slot}"] for slot in range(3))))


def _options(choices: Choices) -> Choices:
    magic = None if choices["magic_difficulty"] == choices["proposed"] else choices["magic_difficulty"]
    return {
        "difficulty": magic if choices["mode"] == "magic" else choices["difficulty"],
        "speciality": choices["speciality"] and choices["mode"] != "magic",
        "needed": 1 if choices["needed"] is None or choices["mode"] == "opposed" else choices["needed"],
        "bonus": choices["bonus"] or 0,
        "willpower": choices["willpower"],
    }


def _opponents(choices: Choices, table: Table) -> list[Side]:
    options = {"difficulty": choices["versus_difficulty"], "bonus": choices["versus_bonus"] or 0}
    traits = tuple(choices["versus_traits"]) or traits_of(choices)
    return [
        Side(bare=choices["versus_bare"], **options) if key == IMPROVISED else Side(key, traits, **options)
        for key in table.named(choices["versus"])
    ]
