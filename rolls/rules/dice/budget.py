"""Counting a new character's dots against a budget. It only counts: the GM's approval decides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Literal, NamedTuple

Sort = Literal["attribute", "skill", "sphere", "background", "arete", "willpower"]


@dataclass(frozen=True)
class Allowance:
    """A sort with no free dots named is not counted, and one with no price cannot be bought with freebies."""

    # One figure serves all the traits of its sort. Several go to its groups, in whichever order costs least.
    attribute: tuple[int, ...] = ()
    skill: tuple[int, ...] = ()
    sphere: int | None = None
    background: int | None = None
    arete: int | None = None
    willpower: int | None = None
    # Each attribute has so many dots before any is counted.
    attribute_base: int = 0
    # Only freebies can raise a skill above this.
    highest_skill: int | None = None
    highest_arete: int | None = None
    # Each dot of Arete also takes so many dots of skills.
    arete_in_skills: int = 0
    freebies: int = 0
    price_attribute: int | None = None
    price_skill: int | None = None
    price_sphere: int | None = None
    price_background: int | None = None
    price_arete: int | None = None
    price_willpower: int | None = None

    def free(self, sort: Sort) -> tuple[int, ...]:
        dots = getattr(self, sort)
        return dots if isinstance(dots, tuple) else () if dots is None else (dots,)

    def price(self, sort: Sort) -> int | None:
        price: int | None = getattr(self, f"price_{sort}")
        return price


class Rated(NamedTuple):
    key: str
    sort: Sort
    dots: int
    group: str = ""


class Purse(NamedTuple):
    """These are the free dots of one group, or of a whole sort if `group` is None."""

    sort: Sort
    group: str | None
    free: int
    spent: int
    # No free dot can pay for these.
    too_high: int
    price: int | None

    @property
    def left(self) -> int:
        return max(0, self.free - self.spent)

    @property
    def further(self) -> int:
        return max(0, self.spent - self.free) + self.too_high

    @property
    def cost(self) -> int:
        return self.further * (self.price or 0)


@dataclass(frozen=True)
class Tally:
    purses: tuple[Purse, ...]
    freebies: int
    # Each of these is above what no freebie can lift: Arete's own limit or, for a sphere, Arete.
    above_limit: tuple[tuple[Rated, int], ...]

    @property
    def freebies_left(self) -> int:
        return self.freebies - sum(purse.cost for purse in self.purses)

    @property
    def freebies_over(self) -> int:
        return max(0, -self.freebies_left)

    @property
    def dots_left(self) -> int:
        return sum(purse.left for purse in self.purses)

    @property
    def unpaid(self) -> list[Purse]:
        return [purse for purse in self.purses if purse.further and purse.price is None]

    @property
    def is_over(self) -> bool:
        return bool(self.freebies_over or self.unpaid or self.above_limit)

    def purse(self, sort: Sort, group: str | None = None) -> Purse | None:
        return next((each for each in self.purses if (each.sort, each.group) == (sort, group)), None)


def count(budget: Allowance, sheet: Sequence[Rated]) -> Tally:
    arete = sum(each.dots for each in sheet if each.sort == "arete")
    limits = {"arete": budget.highest_arete, "sphere": arete}
    above = [(each, limit) for each in sheet if (limit := limits.get(each.sort)) is not None and each.dots > limit]
    purses = (_purses(budget, sort, sheet, arete) for sort in dict.fromkeys(each.sort for each in sheet))
    return Tally(tuple(chain.from_iterable(purses)), budget.freebies, tuple(above))


def price_of_next_dot(budget: Allowance, sheet: Sequence[Rated], key: str) -> int:
    """Return it in freebies. It is 0 while the dot is free, which it may be by changing the order of the groups."""
    raised = [each._replace(dots=each.dots + 1) if each.key == key else each for each in sheet]
    return count(budget, sheet).freebies_left - count(budget, raised).freebies_left


def _purses(budget: Allowance, sort: Sort, sheet: Sequence[Rated], arete: int) -> Iterator[Purse]:
    if not (free := budget.free(sort)):
        return
    spent, too_high = Counter[str | None](), Counter[str | None]()
    for each in (each for each in sheet if each.sort == sort):
        group = each.group if free[1:] else None
        above = max(0, each.dots - budget.highest_skill) if sort == "skill" and budget.highest_skill is not None else 0
        spent[group] += max(0, each.dots - above - budget.attribute_base * (sort == "attribute"))
        too_high[group] += above
    if sort == "skill":
        spent[min(spent, key=spent.__getitem__)] += arete * budget.arete_in_skills
    # A dot past the free ones has one price in every group, so the most dots to the fullest group costs least.
    fullest_first = (group for group, _ in spent.most_common())
    given = dict(zip(fullest_first, chain(sorted(free, reverse=True), repeat(0)), strict=False))
    for group, dots in spent.items():
        yield Purse(sort, group, given[group], dots, too_high[group], budget.price(sort))
