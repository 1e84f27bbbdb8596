"""The faces rolled against the expected, as charts."""

from dataclasses import dataclass
from typing import NamedTuple

from rolls.reference.tally import DieKind
from rolls.rules.dice.fairness import Spread

# In hundredths of a chart's height. Counts go above the plot, and faces below.
TOP, BASE = 10, 88
MOST_LABELS = 20
MOST_DIGITS = 40


class Column(NamedTuple):
    face: int
    rolled: int
    labelled: bool
    x: str
    middle: str
    width: str
    y: str
    height: str


@dataclass(frozen=True)
class Chart:
    """Lengths are percentages, so the bars stretch with the page while the text keeps its size."""

    spread: Spread

    @property
    def columns(self) -> list[Column]:
        sides, ceiling = self.spread.sides, self._ceiling
        step = 100 / sides
        columns = []
        for face, count in enumerate(self.spread.counts, 1):
            height = (BASE - TOP) * count / ceiling
            lengths = ((face - 0.88) * step, (face - 0.5) * step, 0.76 * step, BASE - height, height)
            labelled = sides <= MOST_LABELS or face % 10 == 5
            columns.append(Column(face, count, labelled, *map(_percent, lengths)))
        return columns

    @property
    def counts_fit(self) -> bool:
        """Tell whether the counts fit above their bars on a phone."""
        return self.spread.sides * max(2, len(str(max(self.spread.counts)))) <= MOST_DIGITS

    @property
    def levels(self) -> dict[str, str]:
        scale, expected, leeway = (BASE - TOP) / self._ceiling, float(self.spread.expected), self.spread.leeway
        levels = {
            "base": BASE,
            "expected": BASE - scale * expected,
            "band_top": BASE - scale * (expected + leeway),
            "band_height": scale * (leeway + min(expected, leeway)),
        }
        return {name: _percent(level) for name, level in levels.items()}

    @property
    def times_in_100(self) -> int:
        return min(99, max(1, round(100 * self.spread.chance)))

    @property
    def one_time_in(self) -> int:
        return round(1 / self.spread.chance)

    @property
    def _ceiling(self) -> float:
        return max(*self.spread.counts, float(self.spread.expected) + self.spread.leeway)


def charts_of(counts_by_kind: dict[DieKind, list[int]]) -> dict[str, list[Chart]]:
    """The die most rolled comes first."""
    charts: dict[str, list[Chart]] = {"drawn": [], "typed": []}
    for kind, counts in sorted(counts_by_kind.items(), key=lambda item: -sum(item[1])):
        charts["typed" if kind.typed else "drawn"].append(Chart(Spread(counts)))
    return charts


def _percent(length: float) -> str:
    return f"{length:.2f}%"
