"""How a file's bytes spell its text."""

import re
from collections.abc import Iterable

from charset_normalizer import CharsetMatch, from_bytes

# What spreadsheets and editors still save. The likeliest come first.
CODE_PAGES = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "cp1250": "Windows-1250",
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850",
}
_WIDE = ("utf_16", "utf_32", "utf_16_le", "utf_16_be")
# A few accents fit several code pages, and the library's own choice then spells Hélène “Hélčne”.
_ALPHABETS = ("àâæçéèêëîïôùûüÿœ", "äöüß", "áéíóúñü", "áâãàçéêíóôõú", "æøåäöé", "áčďéěíňóřšťúůýž", "ąćęłńóśźż")
_SPELT = re.compile("|".join(["[а-яёєії]+", "[a-z]*[ìò]", "£", *(f"[a-z{letters}]+" for letters in _ALPHABETS)]))
_SIGNS = "‘’“”«»‹›–—…•·€°½¼²×±§©®™†„¿¡\xa0"
_WORD = re.compile(rf"[^\0-@\[-`{{-\x7f{_SIGNS}]+")


def encoding_of(data: bytes, code_pages: Iterable[str] = CODE_PAGES) -> str:
    """What is no text at all is called UTF-8, so that decoding it fails."""
    is_wide = b"\0" in data.rstrip(b"\0")
    if not is_wide and data.decode(errors="ignore").encode() == data:
        return "utf_8"
    likely = list(_WIDE if is_wide else code_pages)

    def unlikeliness(match: CharsetMatch) -> tuple[bool, float, int, int]:
        words = [] if is_wide else [word for word in _WORD.findall(str(match)) if not word.isascii()]
        place = min(map(likely.index, match.could_be_from_charset))
        not_french = sum(not re.fullmatch(f"[a-z{_ALPHABETS[0]}]+", word.lower()) for word in words)
        return not match.bom, match.chaos if is_wide else sum(map(_is_odd, words)), place and 1 + not_french, place

    # Lines of plain ASCII, such as a table's header, would outweigh the few that tell.
    sample = data if is_wide else b"\n".join(line for line in data.splitlines() if not line.isascii())[:50_000]
    matches = from_bytes(sample, cp_isolation=likely, threshold=1, preemptive_behaviour=False, enable_fallback=False)
    return likely[min(map(unlikeliness, matches))[-1]] if matches else "utf_8"


def _is_odd(word: str) -> bool:
    """Tell whether no one language would write this word."""
    is_cased = word.isupper() or word[1:] == word[1:].lower()
    is_all_accents = re.fullmatch("[À-ž]{3,}|[áíóúñäüç]", word.lower())
    return bool(is_all_accents or not is_cased or not _SPELT.fullmatch(word.lower()))
