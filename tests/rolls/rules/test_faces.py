import pytest

from campaign.dice import parse
from campaign.refusal import Refusal
from rolls.rules.dice.faces import DAMAGE, TypedCup, cup_for
from rolls.rules.dice.system import Check
from rolls.rules.pool import Pool
from rolls.systems.d20 import D20
from tests.rolls.rules.throws import throw


def two_pools_of_two(typed):
    cup, faces = TypedCup(typed), []
    for side in "ab":
        cup.begin(side)
        faces.append([die.face for die in Pool().roll(Check(2, 6), cup).dice])
    cup.finish()
    return faces


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("3 9", "Too few dice: die 3, a D10, is missing.$"),
        ("3 9 5 7", "takes 3, and 4 were typed"),
        ("3 11 5", "A D10 has no face 11"),
        ("3 10 5", "die 4, a D10, is missing. A 10 adds a die"),
        ("3 nine 5", "“nine” is not the face"),
        ("3 -9 5", "“-9” is not the face"),
        pytest.param("3 " * 251, "at most 500 characters", id="endless"),
    ],
)
def test_typed_dice_say_what_is_wrong(typed, reason):
    with pytest.raises(Refusal, match=reason):
        throw(Pool(), Check(3, 6), typed)


def test_only_a_d10_shows_a_0():
    with pytest.raises(Refusal, match="A D20 has no face 0"):
        throw(D20(), Check(10, 0), "0")


@pytest.mark.parametrize("typed", ["3 0 7 6 2", "3,10,7 / 6;2", "3 0 7/6 2"])
def test_sides_follow_one_another(typed):
    assert two_pools_of_two(typed) == [[3, 10, 7], [6, 2]]


@pytest.mark.parametrize(
    ("typed", "reason"), [("3 0 / 7 6 2", "A 10 adds a die"), ("3 9 5 / 6 7", "Count the dice before")]
)
def test_no_die_crosses_a_slash(typed, reason):
    with pytest.raises(Refusal, match=reason):
        two_pools_of_two(typed)


def test_damage_dice_are_asked_for_by_name_and_forgiven_on_a_miss():
    hit, miss = TypedCup("10 5"), TypedCup("19 5 4")
    for cup in (hit, miss):
        cup.begin("attack")
        cup.draw(20)
    miss.finish(unneeded=2)
    hit.begin(DAMAGE)
    with pytest.raises(Refusal, match="die 3, a D6 for the damage"):
        parse("2D6-1").roll(hit)


def test_with_nothing_typed_every_face_comes_up():
    cup = cup_for("  ")
    assert not cup.begin("roll")
    assert {cup.draw(10) for _ in range(1000)} == set(range(1, 11))
