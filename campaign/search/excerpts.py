"""The words that were looked for, marked, with a few words around them."""

import re

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from campaign.names import fold
from campaign.text.words import Term

_WORDS_BEFORE, _WORDS, _LONGEST = 8, 30, 300
_WORD = re.compile(r"((?:[^\W_]|[\u0300-\u036f])+)")


class Marker:
    def __init__(self, terms: list[Term]) -> None:
        self._terms = _pattern(terms)
        self._words = _pattern([word for term in terms for word in term.apart()])

    def marked(self, text: str) -> SafeString:
        def piece(words: str) -> str:
            return format_html("<mark>{}</mark>", words) if self._words.match(fold(words)) else escape(words)

        if not self._words.search(fold(text)):
            return escape(text)
        return mark_safe("".join(map(piece, _WORD.split(text))))  # noqa: S308  Each piece is escaped.

    def excerpt(self, text: str) -> SafeString:
        """Quote from a little before the first term. Folding keeps the spaces, so they tell which word that is."""
        words, folded = text.split(), fold(text)
        first = self._terms.search(folded)
        place = folded.count(" ", 0, first.start()) if first else 0
        start = max(0, min(place - _WORDS_BEFORE, len(words) - _WORDS))
        quoted = " ".join(words[start : start + _WORDS])
        goes_on = start + _WORDS < len(words) or len(quoted) > _LONGEST
        pieces = map(self.marked, quoted[:_LONGEST].split())
        return mark_safe("… " * bool(start) + " ".join(pieces) + " …" * goes_on)  # noqa: S308  They are escaped.


def _pattern(terms: list[Term]) -> re.Pattern[str]:
    each = (r"[\W_]+".join(term.words) + ("" if term.is_open else r"(?![^\W_])") for term in terms)
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(each)})")
