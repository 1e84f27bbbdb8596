from fractions import Fraction
from itertools import product
from math import prod

from hypothesis import given, settings
from hypothesis import strategies as st

from rolls.rules import pool
from rolls.rules.mystery.conclusions import Lead, Prospect

FACES = range(1, 5)
# A clue has a scene, a roll and the face that it needs. It is sure at 1 and lost at 5.
CLUES = st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xy"), st.integers(1, 5)), max_size=7)


def brute_force(clues, needs, skipped=None, handed=None):
    """Throw one four-sided die for each search, in every way."""
    searches = sorted({clue[:2] for clue in clues})
    reached = 0
    for faces in product(FACES, repeat=len(searches)):
        face = dict(zip(searches, faces, strict=True))
        found = [
            place == handed or (scene != skipped and face[scene, roll] >= needed)
            for place, (scene, roll, needed) in enumerate(clues)
        ]
        reached += sum(found) >= needs
    return Fraction(reached, len(FACES) ** len(searches))


@settings(max_examples=200)
@given(CLUES, st.integers(1, 4))
def test_the_chance_and_both_levers_are_those_of_brute_force(clues, needs):
    leads = [Lead(str(place), Fraction(5 - face, 4), scene, roll) for place, (scene, roll, face) in enumerate(clues)]
    prospect, chance = Prospect(leads, needs), brute_force(clues, needs)
    assert prospect.chance == chance

    skipping = {scene: brute_force(clues, needs, skipped=scene) for scene in "ab"}
    if worst := prospect.worst_to_skip:
        assert worst.chance == skipping[worst.key] == min(skipping.values()) < chance
    else:
        assert set(skipping.values()) == {chance}

    handing = {str(place): brute_force(clues, needs, handed=place) for place in range(len(clues))}
    if best := prospect.best_to_give:
        assert best.chance == handing[best.key] == max(handing.values()) > chance
    else:
        assert set(handing.values()) <= {chance}


def found_by(pools, difficulty, needed):
    return 1 - prod(1 - pool.chance(dice, difficulty, needed) for dice in pools)


def test_the_worked_example_of_the_rules():
    leads = [
        Lead("easy", found_by((5, 4), 6, 1), "first", "roll"),
        Lead("hard", found_by((5, 4), 6, 3), "first", "roll"),
        Lead("other", found_by((3, 2), 7, 2), "second", "roll"),
    ]
    independent = [lead._replace(roll="") for lead in leads]
    figures = [round(float(Prospect(each, 2).chance) * 100, 2) for each in (leads, independent, leads[:2])]
    assert figures == [77.79, 77.65, 61.28]
    assert Prospect(leads, 2).worst_to_skip == ("first", 0)


def test_a_known_clue_hangs_on_no_scene():
    prospect = Prospect([Lead("known", Fraction(1)), Lead("sought", Fraction(1, 2), "quay", "roll")], 1)
    assert (prospect.chance, prospect.worst_to_skip, prospect.best_to_give) == (1, None, None)
