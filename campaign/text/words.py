"""The words of texts and of questions are cut here, for both databases."""

import re
from typing import NamedTuple

from campaign.names import fold
from campaign.text.links import as_labels
from campaign.text.markdown import plain, public

# PostgreSQL refuses a very long word, so one is cut in pieces.
_WORD = re.compile(r"[^\W_]{1,60}")
_TERM = re.compile(r'["“”«„]([^"“”«»]*)["“”»]|([^\s"“”«»„]+)')
# A shorter start would match a large part of all words.
_SHORTEST_START = 3
# A pattern is several times faster when each of its branches starts with a plain character.
_MARKS = re.compile(r"\n[ >]*(?:\[![^\]\n]{1,40}\][+-]?|#{1,6} |>)|\|(?<!\S\|)(?!\S)|%%|---+")
_EMPHASIS = re.compile(r"\*\*+|==|~~|`|\*(?!\w)|\*(?<!\w\*)")


class Term(NamedTuple):
    """These words must follow each other. If `is_open`, the last may be only the start of a word."""

    words: tuple[str, ...]
    is_open: bool

    @property
    def spaced(self) -> str:
        """Return it as it stands among words that have a space on each side."""
        return f" {' '.join(self.words)}{'' if self.is_open else ' '}"

    def apart(self) -> list["Term"]:
        return [*(Term((word,), is_open=False) for word in self.words[:-1]), Term(self.words[-1:], self.is_open)]


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def terms_of(question: str) -> list[Term]:
    """Return each word, and each run of words in quotes, which must be there exactly."""
    found = ((words_of(quoted or word), bool(word)) for quoted, word in _TERM.findall(question))
    terms = (Term(tuple(words), is_bare and len(words[-1]) >= _SHORTEST_START) for words, is_bare in found if words)
    return list(dict.fromkeys(terms))


def without_markup(text: str, *, with_secrets: bool) -> str:
    """Return the words that a reader sees. What a link's label stands for is a secret too."""
    words = as_labels(text if with_secrets else public(text), with_targets=with_secrets)
    if not with_secrets and ("](" in words or "[[" in words):
        # The patterns have left what may be a link. Only the parser can tell, and it is ten times slower.
        words = plain(text)
    return " ".join(_EMPHASIS.sub("", _MARKS.sub(" ", f"\n{words}")).split())
