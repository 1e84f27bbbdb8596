"""What the next dot costs in experience."""

from typing import NamedTuple


class Prices(NamedTuple):
    """A dot costs its factor times the present rating. A first dot may have a flat price."""

    attribute: int = 4
    skill: int = 2
    first_skill: int = 3
    sphere: int = 8
    first_sphere: int = 10
    arete: int = 8
    willpower: int = 1

    def of(self, sort: str, rating: int) -> int:
        """`sort` names a factor. Where it has no flat price, the first dot costs as much as the second."""
        factor: int = getattr(self, sort)
        return rating * factor if rating else getattr(self, f"first_{sort}", factor)
