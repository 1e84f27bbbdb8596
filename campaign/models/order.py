from typing import Any


def move(rows: list[Any], row: Any, *, up: bool) -> None:
    """Swap the row with its neighbour among `rows`, which are sorted by their `order`."""
    place = rows.index(row)
    other = place - 1 if up else place + 1
    if not 0 <= other < len(rows):
        return
    slots = [each.order for each in rows]
    rows[place], rows[other] = rows[other], rows[place]
    order = -1
    for each, slot in zip(rows, slots, strict=True):
        # The admin site can give two rows the same number.
        order = max(slot, order + 1)
        if each.order != order:
            each.order = order
            each.save(update_fields=["order"])
