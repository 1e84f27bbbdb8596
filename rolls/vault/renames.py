"""A note that was never exported has no key, so only its sentences can tell that it was renamed. Nor has a clue."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from campaign.names import fold
from rolls.vault.notes import digest_of
from rolls.vault.reading import texts_in
from rolls.vault.shapes.base import Shape, Values, Verdict
from rolls.vault.shapes.scenes import StatedClue

_SENTENCE = re.compile(r"\w[^.!?\n]{9,}")


class Departed:
    """It holds the sentences of rows whose notes are no longer in the vault."""

    def __init__(self, shape: Shape) -> None:
        self._titled_by = shape.titled_by
        self._owners: dict[str, int] = {}
        self._lengths: dict[int, int] = {}

    def add(self, pk: int, held: Values) -> None:
        sentences = self._sentences(held)
        self._owners |= dict.fromkeys(sentences, pk)
        self._lengths[pk] = sum(map(len, sentences))

    def take_like(self, values: Values) -> int | None:
        """Return the id of the row that shares over half of its text with a note. Each is returned once."""
        sentences, shared = self._sentences(values) if self._lengths else set(), Counter[int]()
        for sentence in sorted(sentences):
            if (pk := self._owners.get(sentence, 0)) in self._lengths:
                shared[pk] += len(sentence)
        for pk, length in shared.most_common(1):
            if 2 * length > (self._lengths[pk] + sum(map(len, sentences))) / 2:
                del self._lengths[pk]
                return pk
        return None

    def _sentences(self, values: Values) -> set[str]:
        texts = texts_in(values | {self._titled_by: "", "kind": "", "picture": ""})
        return {sentence for text in texts for sentence in _SENTENCE.findall(text)}


class Move(NamedTuple):
    """The value of this `name`, which is new in the note at `path`, looks like a clue or a room that has left one."""

    path: str
    name: str
    part: Any
    old: str
    new: str


def moves_among(
    shape: Shape, verdicts: Sequence[Verdict], stored: dict[int, tuple[Any, Values]]
) -> Iterator[tuple[str, Move]]:
    """Yield each with the value of its box in the preview. `stored` gives rows, and what they hold, by their ids."""
    stated = {each.row.pk: each.item.values for each in verdicts if each.row}
    left = {
        mark: (row, part)
        for row, held in stored.values()
        for name, part in shape.parts_of(row).items()
        if name not in stated.get(row.pk, ())
        for mark in _marks(row, name, held[name])
    }
    taken = set()
    for item, row, changes, *_ in verdicts if left else ():
        for name, value in changes.items():
            marks = () if row and name in stored[row.pk][1] else _marks(row, name, value)
            for (home, part), _ in Counter(left[mark] for mark in marks if mark in left).most_common(1):
                if part not in taken:
                    taken.add(part)
                    old, new = (f"{home} › ", f"{item.values[shape.titled_by]} › ") if home != row else ("", "")
                    yield digest_of((item.path, name)), Move(item.path, name, part, f"{old}{part}", new + value[0])


def _marks(row: Any, name: str, value: Any) -> list[object]:
    """A clue is known by its title or its sentences, and a room by its corners on the same map."""
    if isinstance(value, StatedClue):
        return list(filter(None, (fold(value.title), value.text, *_SENTENCE.findall(value.text))))
    return [(row, value[1])] if name.startswith("room.") else []
