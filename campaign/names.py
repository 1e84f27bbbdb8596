"""Names match and sort whatever their accents and case. SQLite folds only ASCII, so it is done here."""

import re
import unicodedata
from functools import lru_cache

_PLAIN_FORMS = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "’": "'", "‘": "'", "ʼ": "'"})
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def fold(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_FORMS)
    return " ".join(
        _NOT_ASCII.sub(lambda letter: "" if unicodedata.combining(letter[0]) else letter[0], decomposed).split()
    )


@lru_cache(maxsize=8192)
def sort_key(name: str) -> str:
    """Numbers sort by value: Pirate 2 comes before Pirate 10."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(6), fold(name))
