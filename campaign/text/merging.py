"""Two people who wrote in the same text at once both keep what they wrote."""

from difflib import SequenceMatcher


def merged(seen: str, mine: str, theirs: str) -> str:
    """Return `theirs` with the changes that turned `seen` into `mine`.

    Whole lines are compared, since two changes to one figure would mix into a third. A line that both have changed
    comes twice, with theirs first.
    """
    if theirs in (seen, mine):
        return mine
    base = seen.splitlines()
    (my_kept, my_added), (their_kept, their_added) = _changes(base, mine), _changes(base, theirs)
    lines = []
    for place in range(len(base) + 1):
        lines += (added := their_added.get(place, []))
        # What is sent twice is written once.
        if not set(my_added.get(place, [])) <= set(added):
            lines += my_added[place]
        if place in my_kept and place in their_kept:
            lines.append(base[place])
    return "\n".join(lines)


def _changes(base: list[str], text: str) -> tuple[set[int], dict[int, list[str]]]:
    """Return the places of the lines that are kept, and the new lines by the place that they go before."""
    lines, kept, added = text.splitlines(), set[int](), {}
    for action, start, end, first, last in SequenceMatcher(None, base, lines).get_opcodes():
        if action == "equal":
            kept.update(range(start, end))
        else:
            added[start] = lines[first:last]
    return kept, added
