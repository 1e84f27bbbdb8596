"""A note that was never exported has no key, so only its sentences can tell that it was renamed."""

import re
from collections import Counter

from rolls.vault.reading import texts_in
from rolls.vault.shapes.base import Shape, Values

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
