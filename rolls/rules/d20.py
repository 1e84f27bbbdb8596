"""The D20: roll at or under your chances; the margin says how well."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from campaign import limits
from campaign.dice import Faces
from campaign.refusal import Refusal, gettext_noop
from rolls.rules.system import Bar, Check, Die, Result

SIDES = 20
DEGREES = {0: "narrow", 2: "plain", 6: "clear", 11: "grand"}


@dataclass(frozen=True)
class D20:
    strictly_under: bool = False
    naturals: bool = False

    name: ClassVar[str] = "d20"
    usual_difficulty: ClassVar[int] = 0
    counts_successes: ClassVar[bool] = False

    @property
    def difficulties(self) -> tuple[int, ...]:
        return (8, 4, 2, 0, -2, -4, -8)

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

    def botch_chance(self, check: Check) -> Fraction:
        return Fraction(0)

    def standings(self, check: Check) -> dict[int, Fraction]:
        return {margin: Fraction(ways, SIDES) for margin, ways in self._margins(check).items()}

    def chart(self, check: Check) -> list[Bar]:
        margins = list(self._margins(check).elements())
        return [Bar(f"{gap}+", Fraction(sum(m >= gap for m in margins), SIDES), gap == 0) for gap in DEGREES]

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
