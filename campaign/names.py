"""Names match and sort whatever their accents and case. SQLite folds only ASCII, so it is done here."""

import re
import unicodedata
from functools import lru_cache

_PLAIN_FORMS = {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "’": "'", "‘": "'", "ʼ": "'"}
# These are most of what is not ASCII, and a pattern takes them out with no call for each.
_ACCENTS = re.compile("[\u0300-\u034e]")
_NUMBER = re.compile("[0-9]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def fold(text: str) -> str:
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return " ".join((text.lower() if text.isascii() else _NOT_ASCII.sub(_plain_form, text)).split())


def _plain_form(letter: re.Match[str]) -> str:
    return "" if unicodedata.combining(letter[0]) else _PLAIN_FORMS.get(letter[0], letter[0])


@lru_cache(maxsize=8192)
def sort_key(name: str) -> str:
    """Numbers sort by value: Pirate 2 comes before Pirate 10."""
    return _NUMBER.sub(lambda number: number[0].zfill(6), fold(name))
