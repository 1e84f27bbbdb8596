import pytest

from rolls.systems import SYSTEMS


@pytest.mark.parametrize(
    ("system", "sort", "prices"),
    [
        ("d10", "attribute", [4, 4, 8, 12, 16]),
        ("d10", "skill", [3, 2, 4, 6, 8]),
        ("d10", "sphere", [10, 8, 16, 24, 32]),
        ("d10", "arete", [8, 8, 16, 24, 32]),
        ("d10", "willpower", [1, 1, 2, 3, 4]),
        ("d20", "attribute", [2, 2, 4, 6, 8]),
        ("d20", "skill", [3, 2, 4, 6, 8]),
        ("d20", "arete", [8, 8, 16, 24, 32]),
    ],
)
def test_the_price_of_each_of_the_first_five_dots(system, sort, prices):
    assert [SYSTEMS[system].prices.of(sort, rating) for rating in range(5)] == prices
