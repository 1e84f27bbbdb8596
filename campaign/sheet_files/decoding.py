"""From the bytes of a text file to its text, whichever program saved it."""

import re
import unicodedata

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.text.encodings import CODE_PAGES, encoding_of

ZIP = b"PK\x03\x04"
# An xls file, or an xlsx with a password.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_LINE_END = re.compile("[\x0b\x0c\x85\u2028\u2029]")
# A copy from a terminal brings colour codes, and they would disguise a secret title.
_INVISIBLE = re.compile(r"\ufeff|\u200b|\u2060|\xad|\x1b\[[0-9;]*m")
_PAST = {
    "CHARACTERS": gettext_noop("A file holds at most %(limit)s sheets."),
    "SHEET_FILE_MB": gettext_noop("A file of sheets weighs at most %(limit)s MB."),
    "SHEET_FILE_LINES": gettext_noop("A file of sheets holds at most %(limit)s lines."),
    "SHEET_FILE_VALUES": gettext_noop("A file of sheets holds at most %(limit)s values."),
    "SHEET_FILE_NESTING": gettext_noop("This file is nested more than %(limit)s levels deep."),
    "TABLE_CELLS": gettext_noop("A table holds at most %(limit)s cells."),
    "UNPACKED_WORKBOOK_MB": gettext_noop("A workbook may unpack to at most %(limit)s MB."),
    "WORKBOOK_STYLES": gettext_noop("A workbook holds at most %(limit)s styles."),
}


class Spoilt(str):
    """A cell whose value is lost. That matters only under a label that is read."""

    message: str

    @classmethod
    def by(cls, message: str, text: str) -> "Spoilt":
        cell = cls(text)
        cell.message = message
        return cell


def code_page_of(data: bytes) -> str:
    """The guess for a text that is not in UTF. Empty where there is nothing to guess."""
    encoding = "" if data.startswith((ZIP, OLD_OFFICE)) else encoding_of(data)
    return encoding if encoding in CODE_PAGES else ""


def decode(data: bytes, code_page: str = "") -> str:
    try:
        # A code page that the GM tries may lack a byte, and the preview must still show what it gives.
        text = data.decode(code_page, "replace") if code_page else data.decode(encoding_of(data))
    except UnicodeError:
        text = None
    if text is None or "\0" in text.rstrip("\0"):
        raise Refusal(gettext_noop("This file is damaged, or is not text. Save it as CSV, xlsx or plain text."))
    text = plain(text.rstrip("\0\x1a"))
    require("SHEET_FILE_LINES", text.count("\n"))
    return text


def require(limit: str, count: float) -> None:
    if count > getattr(limits, limit):
        raise past(limit)


def past(limit: str) -> Refusal:
    """`limit` is a name in `limits`."""
    return Refusal(_PAST[limit], limit=getattr(limits, limit))


def plain(text: str) -> str:
    """One sort of line end, composed accents, and none of the invisible marks that a copy picks up."""
    single_returns = re.sub("\r\r*(\n)?", lambda run: "\n" if run[1] else "\n" * len(run[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _LINE_END.sub("\n", single_returns)))


def storable(text: str) -> str:
    """JSON and YAML can spell a NUL or half a surrogate pair, and no database stores those."""
    return plain(text.encode(errors="replace").decode().replace("\0", "")).strip()
