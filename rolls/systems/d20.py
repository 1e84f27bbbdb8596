"""The D20: roll at or under your chances; the margin says how well."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from campaign import limits
from campaign.dice import Faces
from campaign.refusal import Refusal, gettext_noop
from campaign.starters import Starter, Traits, Weapon
from rolls.rules.dice.budget import Allowance
from rolls.rules.dice.prices import Prices
from rolls.rules.dice.system import ActionSystem, Bar, Check, Die, OddsTable, Result, System

SIDES = 20
DEGREES = {0: "narrow", 2: "plain", 6: "clear", 11: "grand"}


@dataclass(frozen=True)
class D20(System):
    strictly_under: bool = False
    naturals: bool = False

    name = "d20"
    sides = SIDES
    degrees = tuple(DEGREES.values())
    difficulties = (8, 4, 2, 0, -2, -4, -8)
    usual_difficulty = 0
    counts_successes = False
    wound_penalty = 2
    # An NPC's margin would give its chances away.
    public = ()

    @classmethod
    def under(cls, house_rules: Any) -> Self:
        return cls(house_rules.strictly_under, house_rules.naturals)

    def label(self, difficulty: int) -> str:
        return f"{difficulty:+}".replace("-", "−") if difficulty else "0"

    def verify(self, check: Check) -> None:
        if abs(check.difficulty) > limits.MODIFIER:
            raise Refusal(gettext_noop("A modifier goes from −%(limit)s to +%(limit)s."), limit=limits.MODIFIER)
        if check.needed != 1 or check.bought:
            raise Refusal(gettext_noop("A D20 roll has a margin, not a number of successes."))

    def size(self, check: Check) -> int:
        return check.rating + check.difficulty

    def roll(self, check: Check, faces: Faces) -> Result:
        return self._read(check, faces.draw(SIDES))

    def chance(self, check: Check) -> Fraction:
        return Fraction(self._margins(check).total(), SIDES)

    def surplus(self, score: int, needed: int) -> int:
        return score // 5

    def standings(self, check: Check) -> dict[int, Fraction]:
        return {margin: Fraction(ways, SIDES) for margin, ways in self._margins(check).items()}

    def chart(self, check: Check) -> list[Bar]:
        margins = list(self._margins(check).elements())
        return [Bar(f"{gap}+", Fraction(sum(m >= gap for m in margins), SIDES), gap == 0) for gap in DEGREES]

    def odds_tables(self) -> list[OddsTable]:
        return [OddsTable("d20", gettext_noop("D20: success"), gettext_noop("Chances"), range(1, 21), self.chance)]

    def _margins(self, check: Check) -> Counter[int]:
        results = (self._read(check, face) for face in range(1, SIDES + 1))
        return Counter(result.score for result in results if result.outcome == "success")

    def _read(self, check: Check, face: int) -> Result:
        margin = self.size(check) - face
        succeeds = margin > 0 if self.strictly_under else margin >= 0
        if self.naturals and face == (SIDES if succeeds else 1):
            succeeds, margin = not succeeds, 0
        degree = DEGREES[max(gap for gap in DEGREES if gap <= abs(margin))]
        return Result((Die(face, "hit" if succeeds else ""),), margin, "success" if succeeds else "failure", degree)


STARTER = Starter(
    title=gettext_noop("D20"),
    pitch=gettext_noop("Roll one D20 under two attributes + a skill. Starts with low fantasy."),
    traits=(
        Traits("attribute", "way", "Puissance/Power, Habileté/Finesse", minimum=1, maximum=10),
        Traits("attribute", "field", "Physique, Mental, Social", minimum=1, maximum=10),
        Traits(
            "skill",
            "",
            "Arc/Bow, Bagarre/Brawl, Discrétion/Stealth, Éloquence/Eloquence, Épée/Sword, Escalade/Climbing, "
            "Esquive/Dodge, Hache/Axe, Légendes/Lore, Navigation/Sailing, Soins/Healing, Vigilance/Alertness",
        ),
        Traits("gauge", "", "Expérience/Experience", maximum=99, start=99, players_raise=False),
    ),
    weapons=(
        Weapon("Mains nues/Bare hands", "1D6-2", "brawl"),
        Weapon("Dague/Dagger", "1D6", "sword"),
        Weapon("Sabre d’abordage/Cutlass", "1D6+1", "sword"),
        Weapon("Épée longue/Long sword", "2D6-1", "sword"),
        Weapon("Hache de guerre/Battle axe", "2D6", "axe"),
        Weapon("Arc court/Short bow", "1D6+1", "bow", unparriable=True),
    ),
    armour={"Gambison/Gambeson": 1, "Cuir clouté/Studded leather": 2, "Cotte de mailles/Chain mail": 4},
    vitality=12,
    headings=(
        "Identité/Identity",
        "Historiques/Backgrounds",
        "Atouts et handicaps/Merits and flaws",
        "Possessions/Belongings",
    ),
    initiative=("finesse", "physique"),
    attack=("finesse", "physique"),
    dodge=("finesse", "physique", "dodge"),
    search=("finesse", "mental", "alertness"),
    action=("way", "field"),
)
BUDGET = Allowance(attribute=(30,), skill=(8,), arete_in_skills=2)
SYSTEM = ActionSystem(D20, STARTER, players_roll=True, prices=Prices(attribute=2), budget=BUDGET)
