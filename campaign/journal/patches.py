"""The journal keeps, of an edit to a long text, only what an undo needs to turn the new text back into the old."""

from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any
from zlib import crc32

from campaign.models import Change

_LONG = 500
# Comparing lines takes a time that grows with the square of their number, under the write lock.
_MOST_LINES = 2000
_PATCH = "patch of"
LEFT_OUT = "…"


def shorten(change: Change) -> None:
    """A long text is left out of `after`, since the row holds it for as long as the entry stands."""
    for name, new in (change.after or {}).items():
        if isinstance(new, str) and len(new) > _LONG:
            change.after = {**(change.after or {}), name: LEFT_OUT}
            if change.before and isinstance(old := change.before[name], str):
                change.before = {**change.before, name: {_PATCH: _checksum(new), "edits": _edits(new, old)}}


def is_patch(value: object) -> bool:
    return isinstance(value, dict) and _PATCH in value


def patched(text: str, patch: dict[str, Any]) -> str | None:
    """Return the older text, or None if this is not the text that the patch was made for."""
    if patch[_PATCH] != _checksum(text):
        return None
    for start, end, words in reversed(patch["edits"]):
        text = text[:start] + words + text[end:]
    return text


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _edits(new: str, old: str) -> list[tuple[int, int, str]]:
    """Return the stretches of `new` to replace, in order, each with what `old` has in its place."""
    start, end, words = _narrowed(0, new, old)
    ours, theirs = new[start:end].splitlines(keepends=True), words.splitlines(keepends=True)
    if max(len(ours), len(theirs)) > _MOST_LINES:
        return [(start, end, words)]
    places = [*accumulate(map(len, ours), initial=start)]
    return [
        _narrowed(places[first], "".join(ours[first:last]), "".join(theirs[their_first:their_last]))
        for action, first, last, their_first, their_last in SequenceMatcher(None, ours, theirs).get_opcodes()
        if action != "equal"
    ]


def _narrowed(place: int, new: str, old: str) -> tuple[int, int, str]:
    head = _shared(new, old)
    tail = _shared(new[head:][::-1], old[head:][::-1])
    return place + head, place + len(new) - tail, old[head : len(old) - tail]


def _shared(one: str, other: str) -> int:
    """Return the length of the start that they have in common."""
    differing = (place for place, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs)
    return next(differing, min(len(one), len(other)))
