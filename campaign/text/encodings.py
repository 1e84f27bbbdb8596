"""How a file's bytes spell its text."""

import re
from collections.abc import Iterable
from contextlib import suppress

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
# What a wrong code page puts inside words. Without any, a text is in Windows-1252, by far the commonest.
_GARBLED = re.compile(
    r"[^\W\d][\ufffd‚ƒ„†‡ˆ‰‹•˜™›¡-¬¯-±´-¶¸¹¼-¿]|[\ufffd‚ƒ†‡ˆ‰˜›³¹][^\W\d]|[a-z][À-ÞŽŠ]|[øìðþ]|[À-ÿ]{3}"
    r"|[a-z][\u0430-\u044f]|[\u0430-\u044f][a-z]"
)


def encoding_of(data: bytes, code_pages: Iterable[str] = CODE_PAGES) -> str:
    """What is no text at all is called UTF-8, so that decoding it fails."""
    is_wide = b"\0" in data.rstrip(b"\0")
    if not is_wide:
        with suppress(UnicodeDecodeError):
            data.decode()
            return "utf_8"
    likely = list(_WIDE if is_wide else code_pages)
    # Lines of plain ASCII, such as a table's header, would outweigh the few that tell.
    sample = data if is_wide else b"\n".join(line for line in data.splitlines() if not line.isascii())[:50_000]
    if not is_wide and not _GARBLED.search(sample.decode("cp1252", "replace")):
        return "cp1252"

    # A few names fit several code pages equally well, and the library's own choice then spells Hélène “Hélčne”.
    def unlikeliness(match: CharsetMatch) -> tuple[bool, float, int, int]:
        signs = len(_GARBLED.findall(str(match)))
        return not match.bom, match.chaos, signs, min(map(likely.index, match.could_be_from_charset))

    matches = from_bytes(sample, cp_isolation=likely, threshold=1, preemptive_behaviour=False, enable_fallback=False)
    return likely[min(map(unlikeliness, matches))[-1]] if matches else "utf_8"
