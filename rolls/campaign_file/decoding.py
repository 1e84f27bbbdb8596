"""A file's bytes as text, a piece at a time."""

import codecs
import json
from collections.abc import Iterator
from typing import IO

from campaign.refusal import Refusal, gettext_noop
from campaign.text import encodings
from rolls.campaign_file.steps import Steps

TOO_NESTED = gettext_noop("The file is nested too deeply to be a campaign file.")
_PIECE = 2**16
_WINDOWS = ("cp1252", "cp1251", "cp1250")
# Real files open an object or a list every twenty bytes or so. Nothing but "[],[],[]" comes near this.
_CHARACTERS_PER_BRACKET = 10
_FREE_BRACKETS = 1_000_000


def encoding_of(source: IO[bytes]) -> Steps[str]:
    """It looks at the whole file, and so can refuse one of little but brackets before any is parsed."""
    source.seek(0)
    encoding: str = json.detect_encoding(source.read(4))
    has_accents, brackets, length = False, 0, 0
    for piece in pieces(source, encoding, "ignore"):
        has_accents = has_accents or not piece.isascii()
        brackets += piece.count("{") + piece.count("[")
        length += len(piece)
        yield None
    if brackets > _FREE_BRACKETS + length // _CHARACTERS_PER_BRACKET:
        raise Refusal(TOO_NESTED)
    # Damaged UTF-8 still holds some sound accents, and must be refused rather than read in a code page.
    if encoding != "utf-8" or has_accents:
        return encoding
    source.seek(0)
    accented = (piece for piece in iter(lambda: source.read(_PIECE), b"") if not piece.isascii())
    return encodings.encoding_of(next(accented, b""), _WINDOWS)


def pieces(source: IO[bytes], encoding: str, errors: str = "strict") -> Iterator[str]:
    source.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    try:
        while data := source.read(_PIECE):
            yield decoder.decode(data)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        message = gettext_noop("The file is not text, or is damaged at byte %(place)s.")
        raise Refusal(message, place=source.tell() - len(error.object) + error.start) from None
