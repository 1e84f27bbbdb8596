"""How a file's bytes spell its text."""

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
_FAMILIAR = frozenset("àâçéèêëîïôùûœÀÉÈÏÔŒěř‘’“”«»‹›–—…•·€£°½¼²×±§©®™†„\xa0")


def encoding_of(data: bytes, code_pages: Iterable[str] = CODE_PAGES) -> str:
    """What is no text at all is called UTF-8, so that decoding it fails."""
    is_wide = b"\0" in data.rstrip(b"\0")
    if not is_wide and data.decode(errors="ignore").encode() == data:
        return "utf_8"
    likely = list(_WIDE if is_wide else code_pages)

    def unlikeliness(match: CharsetMatch) -> tuple[bool, int, float, int, int]:
        odd = [] if is_wide else [each for each in str(match) if not each.isascii() and each not in _FAMILIAR]
        signs = sum(not each.isalpha() for each in odd)
        return (
            not match.bom,
            signs,
            match.chaos if odd or is_wide else -1,
            len(odd),
            min(map(likely.index, match.could_be_from_charset)),
        )

    # Lines of plain ASCII, such as a table's header, would outweigh the few that tell.
    sample = data if is_wide else b"\n".join(line for line in data.splitlines() if not line.isascii())[:50_000]
    matches = from_bytes(sample, cp_isolation=likely, threshold=1, preemptive_behaviour=False, enable_fallback=False)
    return likely[min(map(unlikeliness, matches))[-1]] if matches else "utf_8"
