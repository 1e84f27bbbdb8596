"""How many of a mob go to each target, from what the panel showed and what the GM has changed since."""

from typing import Any

from rolls.rules.combat.mobs import evenly


def written(counts: dict[str, int]) -> str:
    return " ".join(f"{key}:{count}" for key, count in counts.items())


def counts_of(choices: dict[str, Any], attackers: int) -> dict[str, int]:
    """Ticking a target deals everyone again. Counting one out takes the difference from the others."""
    pairs = (pair.partition(":") for pair in choices["dealt"].split())
    shown = {key: int(count) for key, _, count in pairs if count.isascii() and count.isdigit() and len(count) < 4}
    ticked = choices["dealt_to"]
    if set(ticked) != {key for key, count in shown.items() if count} or sum(shown.values()) > attackers:
        return evenly(attackers, ticked)
    counts = dict(shown)
    for key, typed in zip(shown, choices["counts"], strict=False):
        if typed is not None and typed != shown[key]:
            counts[key] = min(max(typed, 0), attackers)
            others = [other for other in ticked if other != key]
            while others and (excess := sum(counts.values()) - attackers):
                other = (max if excess > 0 else min)(others, key=counts.__getitem__)
                if excess > 0 and not counts[other]:
                    break
                counts[other] += -1 if excess > 0 else 1
    return {key: count for key, count in counts.items() if count}
