"""Damage and healing as they land on sheets, whatever caused them."""

from dataclasses import dataclass, field

from campaign.dice import Notation
from campaign.journal.recorder import Facts, Recording
from campaign.sheets.sheet import Sheet
from rolls.play import secrecy
from rolls.play.battle import Battle, health_of
from rolls.rules import damage, initiative
from rolls.rules.faces import DAMAGE, Cup


def throw(notation: Notation, cup: Cup, roller: str = "", part: str = DAMAGE) -> Facts:
    typed = cup.begin(part, roller) if notation.dice else False
    thrown = notation.roll(cup)
    return vars(thrown) | {"dice": [vars(die) for die in thrown.dice], "typed": typed}


@dataclass
class Aftermath:
    """Gathers one entry's blows, then moves the fight on and reports how everyone stands."""

    recording: Recording
    battle: Battle | None
    _blows: list[tuple[Sheet, Facts]] = field(default_factory=list)

    def wound(self, sheet: Sheet, rolled: int, *, armoured: bool, by: str = "", knock_out: bool = False) -> None:
        protection = sheet.protection if armoured else 0
        wound = damage.wound(sheet.character.vitality, rolled, protection, knock_out=knock_out)
        if wound.knocked_out and self.battle:
            self.battle.order = initiative.knock_out(self.battle.order, sheet.key)
        blow = {"protection": protection, "damage": wound.damage, "by": by}
        self._land(sheet, wound.after, blow | ({"health": "out"} if wound.knocked_out else {}))

    def heal(self, sheet: Sheet, points: int) -> None:
        character = sheet.character
        after = damage.heal(character.vitality, character.max_vitality, points)
        self._land(sheet, after, {"healed": after - character.vitality})

    def close(self) -> tuple[Facts, Facts]:
        """The GM's version and the players'."""
        died = self.battle.save() if self.battle else []
        blows = [(sheet, {"health": health_of(sheet, self.battle)} | blow) for sheet, blow in self._blows]
        facts = {"blows": [blow for _, blow in blows], "died": [secrecy.who(sheet) for sheet in died]}
        told = {
            "blows": [secrecy.blow_told(blow, sheet) for sheet, blow in blows if not sheet.character.hidden],
            "died": [secrecy.who(sheet) for sheet in secrecy.visible(died)],
        }
        return facts, told

    def _land(self, sheet: Sheet, vitality: int, blow: Facts) -> None:
        character = sheet.character
        self._blows.append((sheet, {"who": secrecy.who(sheet), "before": character.vitality, "after": vitality} | blow))
        self.recording.use(character)
        character.vitality = vitality
        character.save(update_fields=["vitality"])
