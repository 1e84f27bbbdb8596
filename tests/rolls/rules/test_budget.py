"""Counting a new character's dots."""

from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from rolls.rules.dice.budget import Rated, count, price_of_next_dot
from rolls.systems import d10, d20


def rated(sort, **groups):
    return [Rated(f"{group}{place}", sort, dots, group) for group in groups for place, dots in enumerate(groups[group])]


def left(tally):
    return [purse.left for purse in tally.purses]


def test_the_most_dots_go_to_the_fullest_group():
    sheet = rated("attribute", physical=(1, 2, 2), social=(3, 3, 2), mental=(4, 4, 2))
    tally = count(d10.BUDGET, sheet)
    assert (left(tally), tally.freebies_left, tally.is_over) == ([1, 0, 0], 15, False)
    assert [price_of_next_dot(d10.BUDGET, sheet, key) for key in ("physical0", "social0", "mental2")] == [0, 5, 5]


@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=6), min_size=3, max_size=3))
def test_no_order_of_the_groups_costs_less(groups):
    def cost(order):
        above = sum(max(0, dots - 3) for group in groups for dots in group)
        spent = [sum(min(dots, 3) for dots in group) for group in groups]
        return 2 * (above + sum(max(0, dots - free) for dots, free in zip(spent, order, strict=True)))

    tally = count(d10.BUDGET, rated("skill", **dict(zip("abc", groups, strict=True))))
    assert tally.freebies_left == 15 - min(map(cost, permutations((13, 9, 5))))


def test_each_sort_has_its_price_and_nothing_is_refunded():
    sheet = [*rated("arete", a=(3,)), *rated("sphere", s=(3, 3, 1)), *rated("background", b=(8,))]
    assert count(d10.BUDGET, sheet + rated("willpower", w=(7,))).freebies_over == 8 + 7 + 1 + 2 - 15
    assert count(d10.BUDGET, rated("arete", a=(0,)) + rated("willpower", w=(1,))).freebies_left == 15


def test_no_freebie_lifts_a_sphere_above_arete_or_arete_above_3():
    for arete, over in ((2, [("s0", 2)]), (3, []), (4, [("a0", 3)])):
        tally = count(d10.BUDGET, rated("arete", a=(arete,)) + rated("sphere", s=(3, 1)))
        assert ([(each.key, limit) for each, limit in tally.above_limit], tally.is_over) == (over, bool(over))


def test_a_d20_sheet_has_30_points_and_8_of_which_arete_takes_two_a_dot():
    sheet = rated("attribute", way=(9, 6), field=(8, 3, 4)) + rated("skill", s=(2, 2, 1)) + rated("background", b=(9,))
    assert left(count(d20.BUDGET, sheet + rated("arete", a=(1,)))) == [0, 1]
    assert [(each.sort, each.further) for each in count(d20.BUDGET, sheet + rated("arete", a=(2,))).unpaid] == [
        ("skill", 1)
    ]
