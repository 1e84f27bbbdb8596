"""What the GM has chosen in the roll panel, brought up to date with the table and the turn."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from django.http import QueryDict

from campaign.explain import explain
from campaign.sheets.sheet import Sheet
from rolls.panel.forms import BLANK, PanelForm, counts_of, written
from rolls.play.forms import IMPROVISED, MODES, PARTY, Choices, traits_of
from rolls.play.table import Listed, Table
from rolls.rules.attempts import speciality_of
from rolls.rules.combat import mobs
from rolls.rules.combat.mobs import Band
from rolls.rules.combat.strikes import parry_obstacle
from rolls.rules.dice.system import System
from rolls.rules.magic.casting import PLAIN, moved_by, proposal, spheres_of
from rolls.rules.plans import Intent
from rolls.rules.state import Actor, State, TaskFigures, TraitFigures, WeaponFigures

MOST_OFFERED = 50
# What belongs to one fighter's turn, and must not carry over to the next.
_OF_ONE_TURN = (
    *("weapon", "defence", "parry_traits", "knock_out", "force", "difficulty", "needed", "bonus", "after"),
    *("targets", "sweep", "dealt", "dealt_to", "counts", "parrying"),
    *("speciality", "spell", "into", "add_up"),
)


class Selection:
    def __init__(self, table: Table, query: QueryDict) -> None:
        self.table = table
        self.form = PanelForm(query)
        self.form.is_valid()
        self.choices: Choices = BLANK | self.form.cleaned_data
        # How many of a mob go to each possible target.
        self.deal: dict[str, int] = {}
        self._follow_the_turn(query.get("follow", ""))
        self._mend_choices(party_shown="party_shown" in query, loaded="loaded" in query)

    @cached_property
    def mob(self) -> Band | None:
        who = self.choices["who"]
        return mobs.band_of(self.table.now, who) if mobs.is_mob_key(who) else None

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Return the character's key or, for a mob, the keys of those who would act."""
        return mobs.named_by(self.table.now, [self.choices["who"]], to_act=True)

    @cached_property
    def sheet(self) -> Sheet | None:
        """Return the character's sheet or, for a mob, that of its first member."""
        return next(iter(self.table.found(self.keys[:1])), None)

    @property
    def modes(self) -> dict[str, Any]:
        may_cast = self.sheet.character.entelechie if self.sheet else self.table.has_magic(for_gm=True)
        lacking = {"attack": not self.sheet, "magic": not may_cast}
        return {mode: label for mode, label in MODES.items() if not lacking.get(mode)}

    @property
    def system(self) -> System:
        return self.table.game.system_for(magic=self.choices["mode"] == "magic")

    @cached_property
    def others(self) -> list[Listed]:
        """Return everyone else who is here, fighters first."""
        fighters = self.table.fighter_keys
        here = [one for one in self.table.at_hand if (one.in_scene or one.key in fighters) and one.key not in self.keys]
        return sorted(here, key=lambda one: one.key not in fighters)[:MOST_OFFERED]

    @cached_property
    def state(self) -> State:
        return self.table.state([*self.keys, *(one.key for one in self.others)])

    @property
    def actor(self) -> Actor | None:
        return self.state.actors.get(self.keys[0])

    @cached_property
    def bands(self) -> list[Band]:
        """Return `others`, with each mob together.

        The fellows of whoever is chosen stay apart, or it would be among them.
        """
        found = mobs.bands(self.state, (one.key for one in self.others))
        own = self.actor.mob if self.actor else ""
        apart = (
            [Band(self.state, (one,)) for one in band.members] if band.members[0].mob == own else [band]
            for band in found
        )
        return [band for each in apart for band in each if band.able or not band.members[0].mob]

    @cached_property
    def targets(self) -> tuple[list[Band], list[Band]]:
        """Return the foes, then everyone else who can be hit."""
        state, actor = self.state, self.actor
        others = [band for band in self.bands if state.is_woundable(band.most_wounded.key)]
        if own := state.fighter(self.keys[0]):
            foes = [band for band in others if (state.fighter(band.members[0].key) or own).side != own.side]
        else:
            foes = [band for band in others if actor and band.members[0].is_player != actor.is_player]
        foes = [foe for foe in foes if foe.able]
        return foes, [band for band in others if band not in foes]

    @property
    def weapon(self) -> WeaponFigures | None:
        if not (actor := self.actor):
            return None
        return next((each for each in actor.weapons if each.key == self.choices["weapon"]), actor.weapon)

    @cached_property
    def spheres(self) -> list[tuple[TraitFigures, int]]:
        return spheres_of(self.table.game, self.actor) if self.actor and not self.mob else []

    @property
    def speciality(self) -> str:
        """Return the speciality that any of those who would roll has in the picked skill."""
        choices = self.choices
        traits = self.weapon.traits if choices["mode"] == "attack" and self.weapon else traits_of(choices)
        keys = self.table.named(choices["among"]) if choices["who"] == PARTY else self.keys
        actors = self.table.state(keys).actors
        known = (speciality_of(self.table.game, actors[key], traits) for key in keys if key in actors)
        return ", ".join(dict.fromkeys(filter(None, known))) if choices["mode"] != "magic" else ""

    @property
    def open_tasks(self) -> dict[str, TaskFigures]:
        return {key: task for key, task in self.table.now.tasks.items() if task.state == "open"}

    @cached_property
    def parry_obstacle(self) -> str:
        target = self.state.actors.get(mobs.aimed_at(self.state, self.choices["target"]))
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
        chosen = mobs.named_by(self.table.now, [choices["who"]])
        if follow != "picked" and (newly_acting or (acting and set(chosen).isdisjoint(acting))):
            band = mobs.band_of(self.table.now, (newly_acting or acting)[0])
            choices["who"] = band.key if band else ""

    def _mend_choices(self, *, party_shown: bool, loaded: bool) -> None:
        """Drop what no longer applies to this character or this moment."""
        choices, table = self.choices, self.table
        if len(members := mobs.named_by(table.now, [choices["who"]], to_act=True)) == 1:
            choices["who"] = members[0]
        if len(members) == 1 and choices["who"] not in (PARTY, IMPROVISED) and not table.found([choices["who"]]):
            choices["who"] = next((one.key for one in table.party or table.cast), IMPROVISED)
        if choices["who"] == PARTY and not party_shown:
            choices["among"] = table.able_party[:MOST_OFFERED]
        if choices["mode"] not in self.modes:
            choices["mode"] = "action"
        if not self.system.counts_successes:
            choices.update(needed=None, willpower=False)
        if choices["request"] not in [request.key for request in table.open_requests]:
            choices["request"] = ""
        choices["versus"] = [key for key in choices["versus"] if key != choices["who"]]
        if choices["into"] not in self.open_tasks or choices["mode"] in ("attack", "opposed"):
            choices["into"] = ""
        self._mend_spell()
        needs_a_target = loaded and choices["spell"].effect == "wound" and not choices["targets"]
        if needs_a_target and len(foes := self.targets[0]) == 1:
            choices["targets"] = [foes[0].most_wounded.key]
        if choices["mode"] == "attack" and self.mob:
            self._deal_the_mob()
        elif choices["mode"] == "attack" and self.weapon:
            foes, rest = self.targets
            offered = {*_keys_of(foes + rest)}
            choices["sweep"] = [key for key in choices["sweep"] if key in offered]
            aimed_here = choices["turn"] == self.form.cleaned_data.get("turn")
            if choices["target"] not in _keys_of(foes + rest if aimed_here else foes):
                choices["target"] = foes[0].key if len(foes) == 1 else ""
            choices["weapon"] = self.weapon.key
            if choices["parry_offered"] != (
                parrier := choices["target"] if self._asks_to_parry(choices["target"]) else ""
            ):
                choices.update(parry_offered=parrier, defence="parry" if parrier else "")
            if self.parry_obstacle and not choices["force"]:
                choices["defence"] = ""
        choices["speciality"] &= bool(self.speciality)

    def _mend_spell(self) -> None:
        """Drop the spheres that this caster lacks. The chosen difficulty moves as the proposed one does."""
        choices, ratings = self.choices, {trait.key: rating for trait, rating in self.spheres}
        spell = choices["spell"]
        usable = tuple((key, level) for key, level in spell.spheres if level <= ratings.get(key, 0))
        if not self.sheet or self.mob:
            spell = PLAIN
        elif not usable and not spell.name:
            spell = replace(spell, spheres=(), manner=PLAIN.manner, quintessence=0)
        elif not spell.name:
            spell = replace(spell, spheres=usable)
        proposed = proposal(self.table.game, spell).difficulty
        if None not in (choices["proposed"], choices["magic_difficulty"]):
            change = proposed - choices["proposed"]
            choices["magic_difficulty"] = moved_by(self.table.game, choices["magic_difficulty"], change)
        choices.update(spell=spell, proposed=proposed)

    def _asks_to_parry(self, key: str) -> bool:
        return any(each.planned.intents == (Intent(key, "parry"),) for each in self.table.open_requests)

    def _deal_the_mob(self) -> None:
        """Its turn opens with everyone dealt out to all the foes, and with a parry for whoever asked for one."""
        choices = self.choices
        foes, rest = ([one.key for band in bands for one in band.able] for bands in self.targets)
        # An attack on one who is hidden would make the whole turn secret.
        in_view = [key for key in foes if not self.state.actors[key].hidden] or foes
        ticked = choices["dealt_to"] if choices["dealt"] else in_view
        choices["dealt_to"] = [key for key in ticked if key in foes + rest]
        wishing = list(filter(self._asks_to_parry, foes + rest))
        if (wishes := "-".join(wishing)) != choices["parry_offered"]:
            choices.update(parry_offered=wishes, parrying=[*choices["parrying"], *wishing])
        counts = dict.fromkeys(foes + rest, 0) | counts_of(choices, len(self.keys))
        self.deal = counts
        choices.update(dealt=written(counts), dealt_to=[key for key, count in counts.items() if count], counts=[])


def _keys_of(bands: list[Band]) -> list[str]:
    return [key for band in bands for key in (band.key, *(one.key for one in band.able))]


def turn_name(table: Table) -> str:
    return " ".join([table.now.order.beat_name, *table.now.acting]) if table.now.order else ""
