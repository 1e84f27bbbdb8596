"""Rolls with chosen faces, and every roll that can happen."""

from fractions import Fraction

from rolls.rules.dice.faces import TypedCup


def throw(system, check, faces):
    """The roll must take exactly these faces."""
    cup = TypedCup(faces)
    cup.begin("roll")
    result = system.roll(check, cup)
    cup.finish()
    return result


class _Script:
    """Gives its faces, then 2s, which never add a die."""

    def __init__(self, faces):
        self.faces = iter(faces)

    def draw(self, sides):
        return next(self.faces, 2)


def every_roll(system, check, sides=10, most_tens=5):
    """Each result with its chance. Once a run has `most_tens` tens, one ending stands for all."""
    scripts = [()]
    while scripts:
        faces = scripts.pop()
        result = system.roll(check, _Script(faces))
        if len(result.dice) == len(faces) or faces.count(10) >= most_tens:
            yield result, Fraction(1, sides ** len(faces))
        else:
            scripts.extend((*faces, face) for face in range(1, sides + 1))


def chance_of(outcome, rolls):
    return sum(chance for result, chance in rolls if result.outcome == outcome)
