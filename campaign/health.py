"""Sheets and weapons hold health levels in this way. How they play is in rolls/rules/health/levels.py."""

from collections.abc import Mapping
from math import ceil
from typing import Any, Literal, NamedTuple

from campaign import limits
from campaign.dice import Notation

BOXES = 7
# A kind that is not named is lethal. Points of vitality have none.
DamageKind = Literal["", "bashing", "lethal", "aggravated"]
SIGNS = {"bashing": "/", "lethal": "X", "aggravated": "✱"}
# These are the dice lost on each rung. The last serves for the one action of a fighter who falls in its own beat.
PENALTIES = (0, 1, 1, 2, 2, 5, 5)
# Only under health levels do these fields of a character mean anything. Its other lost boxes are lethal.
LEVELS_FIELDS = ("bashing", "aggravated", "killed", "soaks")
# A spell that names no number of levels wounds or heals so many for each success.
LEVELS_A_SUCCESS = 2


class Track(NamedTuple):
    """A sheet's boxes are counted by their marks."""

    bashing: int
    lethal: int
    aggravated: int
    left: int

    @classmethod
    def of(cls, left: int, boxes: int, bashing: int, aggravated: int) -> "Track":
        return cls(bashing, boxes - left - bashing - aggravated, aggravated, left)

    @property
    def marks(self) -> tuple[int, int, int]:
        return self.bashing, self.lethal, self.aggravated

    @property
    def runs(self) -> list[tuple[str, int]]:
        """Return the boxes in the order that they are drawn: the gravest marks first, and those that are left last."""
        return [(kind, getattr(self, kind)) for kind in (*reversed(SIGNS), "left")]

    @property
    def rung(self) -> int:
        """It goes from 0, for someone who is at most bruised, to 6, for the incapacitated."""
        return max(0, BOXES - 1 - self.left) if any(self.marks) else 0

    def healed(self, levels: int) -> "Track":
        """The lightest marks go first."""
        kept = []
        for count in self.marks:
            kept.append(max(0, count - levels))
            levels = max(0, levels - count)
        return Track._make([*kept, sum(self) - sum(kept)])


class DamagePool(NamedTuple):
    dice: int
    adds_strength: bool
    kind: DamageKind

    @classmethod
    def proposed(cls, dice: Notation, *, is_shot: bool, is_blunt: bool = False) -> "DamagePool":
        """Return the pool of a weapon that has only dice. The scale is set so that the starter weapons get theirs."""
        mean, kind = (dice.lowest + dice.highest) / 2, "bashing" if is_blunt else "lethal"
        size = max(ceil(mean / 2), int(mean - 3)) if is_shot else int((mean - 1) / 2)
        return cls._make([min(max(size, 0), limits.DICE), not is_shot, kind])

    @property
    def as_dice(self) -> str:
        """A weapon made under health levels has dice too, for the day that the rule is turned off."""
        return f"1D10{2 * self.dice - (4 if self.adds_strength else 6):+}".removesuffix("+0")


def as_boxes(vitality: int, maximum: int) -> int:
    """Return the boxes left to a sheet that keeps its share of vitality."""
    return ceil(vitality * BOXES / maximum)


def following(before: Mapping[str, Any], changed: Mapping[str, Any]) -> dict[str, Any]:
    """Return what an edit of a sheet's boxes changes in the fields that it left alone.

    Boxes that are freed lose the lightest marks. New marks, or death, take the boxes that they need.
    """
    names = ("vitality", "max_vitality", "bashing", "aggravated")
    after = {**before, **changed}
    if not all(isinstance(values.get(name), int) for name in names for values in (before, after)):
        return {}
    was, lost = Track.of(*(before[name] for name in names)), after["max_vitality"] - after["vitality"]
    found: dict[str, Any] = {}
    if changed.keys().isdisjoint(("bashing", "aggravated")):
        healed = was.healed(max(0, sum(was.marks) - lost))
        found = {"bashing": healed.bashing, "aggravated": healed.aggravated}
    elif "vitality" not in changed:
        found["vitality"] = max(0, after["max_vitality"] - max(lost, after["bashing"] + after["aggravated"]))
    if changed.get("killed"):
        found["vitality"] = 0
    elif after["vitality"]:
        found["killed"] = False
    return {name: value for name, value in found.items() if name not in changed and value != before[name]}
