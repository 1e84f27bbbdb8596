"""From the bytes of a text file to its text, whichever program saved it."""

import codecs
import re
import unicodedata

from campaign import limits
from campaign.refusal import Refusal, gettext_noop

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_FRENCH = "àâçéèêëîïôùûüœÀÂÇÉÈÊËÎÏÔÙÛÜŒ’«»•…–—\xa0"
# Excel's three sorts of CSV, and what speaks for each. Windows is by far the likeliest: any of its letters counts,
# and it wins a tie.
_OLD_ENCODINGS = {"cp1252": {*_FRENCH, *map(chr, range(0xC0, 0x100))}, "mac_roman": {*_FRENCH}, "cp850": {*_FRENCH}}
_LINE_END = re.compile("[\x0b\x0c\x85\u2028\u2029]")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\xad"))


def decode(data: bytes) -> str:
    try:
        text = _decoded(data)
    except UnicodeError:
        text = None
    if text is None or "\0" in text.rstrip("\0"):
        raise Refusal(gettext_noop("This file is damaged, or is not text. Save it as CSV, xlsx or plain text."))
    text = plain(text.rstrip("\0\x1a"))
    if text.count("\n") > limits.SHEET_FILE_LINES:
        raise too_many_lines()
    return text


def too_many_lines() -> Refusal:
    return Refusal(gettext_noop("A file of sheets holds at most %(limit)s lines."), limit=limits.SHEET_FILE_LINES)


def require_values(count: int) -> None:
    """Each becomes an object, some hundred times the size of the `1,` that may stand for it."""
    if count > limits.SHEET_FILE_VALUES:
        raise Refusal(gettext_noop("A file of sheets holds at most %(limit)s values."), limit=limits.SHEET_FILE_VALUES)


def plain(text: str) -> str:
    """One sort of line end, composed accents, and none of the invisible marks that a copy picks up."""
    single_returns = re.sub("\r+(\n)?", lambda run: "\n" if run[1] else "\n" * len(run[0]), text)
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", single_returns).translate(_INVISIBLE))


def storable(text: str) -> str:
    """JSON and YAML can spell a NUL or half a surrogate pair, and no database stores those."""
    return plain(text.encode(errors="replace").decode().replace("\0", "")).strip()


def _decoded(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    start = data[:400]
    if start.count(0) * 4 > len(start):
        return data.decode("utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return _partly_old(data)


def _partly_old(data: bytes) -> str:
    """Line by line, since a file edited in two programs can hold two encodings."""
    lines = data.split(b"\n", limits.SHEET_FILE_LINES + 1)
    texts = [line.decode(errors="ignore") for line in lines]
    old = {index for index, line in enumerate(lines) if texts[index].encode() != line}
    sample = b"".join(lines[index] for index in sorted(old))[:100_000]
    encoding = max(
        _OLD_ENCODINGS, key=lambda name: sum(map(sample.decode(name, "replace").count, _OLD_ENCODINGS[name]))
    )
    return "\n".join(lines[index].decode(encoding) if index in old else text for index, text in enumerate(texts))
