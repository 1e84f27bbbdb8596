"""Sources of faces. A roll has parts (each side, then the damage), and says when each begins."""

import re
import secrets

from campaign import limits
from campaign.dice import Faces
from campaign.refusal import Refusal, gettext_noop

DAMAGE, SOAK, INITIATIVE = "damage", "soak", "initiative"


class Cup(Faces):
    def begin(self, part: str) -> bool:
        """Start a part of the roll, and return whether its faces come from physical dice."""
        return False

    def skip_spare(self, most: int) -> None:
        """Pass over the faces before the next slash, if there are no more than `most`."""

    def finish(self, unneeded: int = 0) -> None:
        """Refuse faces that are left over, but for the `unneeded` dice of a blow that missed."""


class RandomCup(Cup):
    def draw(self, sides: int) -> int:
        return secrets.randbelow(sides) + 1


class TypedCup(Cup):
    """Physical dice, typed in the order they are needed. A slash may part one side from the next."""

    def __init__(self, text: str) -> None:
        if len(text) > limits.COMMAND:
            raise Refusal(gettext_noop("Typed dice take at most %(limit)s characters."), limit=limits.COMMAND)
        self._words: list[str] = re.findall(r"/|[^\s,;/]+", text)
        self._drawn = 0
        self._part = ""
        self._saw_ten = False
        self._began_mid_group = False
        for word in self._words:
            if not re.fullmatch(r"/|[0-9]{1,3}", word):
                raise Refusal(gettext_noop("“%(word)s” is not the face of a die. Type them like 3 9 5."), word=word)

    def begin(self, part: str) -> bool:
        self._began_mid_group = self._drawn > 0 and self._words[:1] != ["/"]
        if self._words[:1] == ["/"]:
            del self._words[0]
        self._part, self._saw_ten = part, False
        return True

    def draw(self, sides: int) -> int:
        if not self._words or self._words[0] == "/":
            raise Refusal(self._what_is_missing(), sides=sides, place=self._drawn + 1)
        face = int(self._words.pop(0))
        # A physical D10 shows its 10 as 0.
        face = 10 if (face, sides) == (0, 10) else face
        if not 1 <= face <= sides:
            raise Refusal(gettext_noop("A D%(sides)s has no face %(face)s."), sides=sides, face=face)
        self._drawn += 1
        self._saw_ten |= face == sides == 10
        return face

    def skip_spare(self, most: int) -> None:
        if "/" in self._words[: most + 1]:
            del self._words[: self._words.index("/")]

    def finish(self, unneeded: int = 0) -> None:
        left = [word for word in self._words if word != "/"]
        if len(left) > unneeded:
            raise Refusal(
                gettext_noop("Too many dice: this roll takes %(needed)s, and %(typed)s were typed."),
                needed=self._drawn + unneeded,
                typed=self._drawn + len(left),
            )

    def _what_is_missing(self) -> str:
        if self._words and self._began_mid_group:
            # The side before may as well have had a die too many.
            return gettext_noop("A slash stands where die %(place)s is expected. Count the dice before it.")
        if self._part.startswith(DAMAGE):
            return gettext_noop("Too few dice: die %(place)s, a D%(sides)s for the damage, is missing.")
        if self._part.startswith(SOAK):
            return gettext_noop("Too few dice: die %(place)s, a D%(sides)s for the soak, is missing.")
        if self._saw_ten and not self._part.startswith(INITIATIVE):
            return gettext_noop("Too few dice: die %(place)s, a D%(sides)s, is missing. A 10 adds a die.")
        return gettext_noop("Too few dice: die %(place)s, a D%(sides)s, is missing.")


def cup_for(typed: str) -> Cup:
    return TypedCup(typed) if typed.strip() else RandomCup()
