from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.dice import parse
from campaign.refusal import Refusal
from rolls.rules.dice.faces import RandomCup, TypedCup


def notations(most_dice, most_sides, most_terms):
    dice = st.builds("{}D{}".format, st.integers(1, most_dice), st.integers(1, most_sides))
    term = st.builds("{}{}".format, st.sampled_from("+-"), dice | st.integers(0, 999))
    return st.lists(term, min_size=1, max_size=most_terms).map(lambda terms: "".join(terms).removeprefix("+"))


@pytest.mark.parametrize("text", ["2D6-1", "2d6 - 1", "2D6−1", " 2 D 6\u00a0– 1 "])
def test_the_long_sword_does_8_with_a_5_and_a_4(text):
    sword = parse(text)
    assert sword.roll(TypedCup("5 4")).total == 8
    assert (str(sword), sword.lowest, sword.highest) == ("2D6-1", 1, 11)


@pytest.mark.parametrize(
    ("text", "lowest", "highest"),
    [
        ("D6", 1, 6),
        ("D6+D4", 2, 10),
        ("3", 3, 3),
        ("d%", 1, 100),
        ("2d4x5", 10, 40),
        ("2D6 * 2 - 1", 3, 23),
        ("100-D4×10", 60, 90),
        ("D6-D4", -3, 5),
        ("50D100+999", 1049, 5999),
        ("1" + "+1" * 9, 10, 10),
    ],
)
def test_what_is_accepted(text, lowest, highest):
    assert (parse(text).lowest, parse(text).highest) == (lowest, highest)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *[
            (text, "not dice notation")
            for text in ("2D", "", " ", "D", "2D6-", "2D6 3", "2D6---1", "2D6x", "2D6x2x2", "1.5", "²D6")
        ],
        pytest.param(" " * 499 + "x", "not dice notation", id="spaces"),
        ("1D0", "from 1 to 100 sides"),
        ("1D101", "from 1 to 100 sides"),
        ("D6x0", "from 1 to 1000"),
        ("D6x1001", "from 1 to 1000"),
        *[(text, "follows the only dice") for text in ("2D6+1x5", "D6+D4x5", "3x5")],
        ("0D6", "at least one die"),
        ("999999D6", "at most 50 dice"),
        ("30D6+21D4", "at most 50 dice"),
        ("D6+1000", "at most 999"),
        ("1" + "+1" * 10, "at most 10 terms"),
        pytest.param("9" * 5000, "at most 500 characters", id="endless"),
    ],
)
def test_what_is_refused_says_why(text, reason):
    with pytest.raises(Refusal, match=reason):
        parse(text)


def test_the_largest_throw_has_exact_odds():
    largest = parse("50D100")
    assert largest.totals().total() == 100**50
    assert (largest.totals()[5000], largest.totals()[4999], largest.totals().total()) == (1, 50, 100**50)


@given(notations(5, 100, 10))
def test_notation_reads_back_as_written_and_rolls_within_its_range(text):
    notation = parse(text)
    assert str(notation) == text
    assert parse(text.lower().replace("-", " − ")) == notation
    assert notation.lowest <= notation.roll(RandomCup()).total <= notation.highest


@given(notations(2, 4, 2) | st.sampled_from(["2D4x5", "3D3*10-7", "9-2D4×3"]))
def test_totals_are_those_of_every_possible_throw(text):
    notation = parse(text)
    throws = product(*(range(1, sides + 1) for _, sides in notation.dice))
    totals = Counter(notation.roll(TypedCup(" ".join(map(str, faces)))).total for faces in throws)
    assert notation.totals() == totals
    assert (min(totals), max(totals)) == (notation.lowest, notation.highest)


@given(st.text("0123456789dD+-− %é", max_size=12))
def test_any_text_is_either_notation_or_refused(text):
    with suppress(Refusal):
        notation = parse(text)
        assert notation.totals().keys() == set(range(notation.lowest, notation.highest + 1))
