from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    at_most: float
    detail: str = ""


def ratio(name, milliseconds, baseline, at_most):
    return Figure(name, round(milliseconds / baseline, 3), at_most, f"{milliseconds:.3g} ms against {baseline:.3g} ms")
