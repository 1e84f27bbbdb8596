import pytest

from rolls.rules.dice.fairness import Spread, chi_square_tail


@pytest.mark.parametrize(
    ("statistic", "freedom", "tail"),
    [
        (3.841, 1, 0.05),
        (5.991, 2, 0.05),
        (15.086, 5, 0.01),
        (27.877, 9, 0.001),
        (30.144, 19, 0.05),
        (123.225, 99, 0.05),
    ],
)
def test_the_tail_agrees_with_the_printed_tables(statistic, freedom, tail):
    assert chi_square_tail(statistic, freedom) == pytest.approx(tail, rel=1e-3)


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ([29, 0, 0, 0, 0, 0], "early"),
        ([5, 5, 5, 5, 5, 5], "ordinary"),
        ([8, 12, 9, 11, 6, 14], "ordinary"),
        ([20, 8, 8, 8, 8, 8], "unusual"),
        ([30, 0, 0, 0, 0, 0], "rare"),
        ([10**7, 0], "rare"),
    ],
)
def test_verdicts(counts, verdict):
    assert Spread(counts).verdict == verdict


def test_the_mean():
    assert (Spread([1, 0, 0, 3]).mean, Spread([1, 0, 0, 3]).fair_mean) == (3.25, 2.5)
