"""JSON read through a window that slides along it, so that only one value is held at a time.

The standard library parses each value. A streaming parser such as ijson would not say on which line a fault is, would
turn a broken character into "?" without a word, and would build a value of any size.
"""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from campaign.refusal import Refusal, gettext_noop
from campaign.text import encodings
from rolls.campaign_file.faults import TOO_NESTED
from rolls.campaign_file.steps import Steps

_NOT_BLANK = re.compile(r"[^ \t\n\r]")
_DECODER = json.JSONDecoder()
# A number, a word or an escape that ends this near the window's edge may go on beyond it.
_EDGE = 16
_CHARACTERS_PER_VALUE = 20
# This is the greatest `weight` held at once: the largest picture, or thousands of full sheets.
HEAVIEST = 1_500_000
# One row may hold this many values. Each could be several faults, and pydantic keeps them all.
_MOST_VALUES = 100_000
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


class TooHeavy(Exception):
    """The next value is more than any campaign has in one place."""


def weight(text: str) -> int:
    """Estimate how many values this JSON would be in memory. A long text counts for many."""
    return _values(text) + len(text) // _CHARACTERS_PER_VALUE


def values_in(value: Any) -> int:
    """Count the values inside a parsed one. Its texts count for one each: the size of the file bounds them."""
    count, waiting = 0, [value]
    while waiting:
        count += 1
        if isinstance(each := waiting.pop(), dict | list):
            waiting += each.values() if isinstance(each, dict) else each
    return count


def is_too_heavy(value: str) -> bool:
    return len(value) > _MOST_VALUES and (_values(value) > _MOST_VALUES or weight(value) > HEAVIEST)


def _values(text: str) -> int:
    return text.count(",") + text.count("[") + text.count("{")


class Window:
    def __init__(self, pieces: Iterator[str], *, any_size: bool = False) -> None:
        self._pieces, self._any_size = pieces, any_size
        self._text, self._at, self._ended = "", 0, False
        # The window starts at this place in the file.
        self._line, self._column = 1, 1
        # The last value that was read starts here in the window.
        self._start = 0

    def peek(self) -> str:
        """Return the next character that is not blank, or "" at the end."""
        while not (found := _NOT_BLANK.search(self._text, self._at)):
            self._at = len(self._text)
            if self._ended:
                return ""
            self._slide()
        self._at = found.start()
        return found[0]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if self._ended or not (self._near_edge(error.pos) or error.msg.startswith("Unterminated string")):
                    raise self._not_json(error.pos) from None
            except ValueError:
                raise Refusal(gettext_noop("The file holds a number that is thousands of digits long.")) from None
            except RecursionError:
                raise Refusal(TOO_NESTED) from None
            else:
                if self._ended or not self._near_edge(end):
                    self._require_light(self._text[self._at : end])
                    self._start, self._at = self._at, end
                    return value
            self._slide()

    def last_weight(self) -> int:
        """Weigh the value that has just been read."""
        return weight(self._text[self._start : self._at])

    def names(self) -> Iterator[str]:
        """Yield the names in the object that starts here. The caller reads the value of each."""
        for _ in self._parts("{", "}"):
            if self.peek() != '"':
                raise self._not_json(self._at)
            name = self.value()
            self._take(":")
            yield name

    def places(self) -> Iterator[int]:
        """Yield the places in the list that starts here. The caller reads the value at each."""
        return self._parts("[", "]")

    def require_end(self) -> None:
        if self.peek():
            raise self._not_json(self._at)

    def _parts(self, opening: str, closing: str) -> Iterator[int]:
        self._take(opening)
        place = 0
        while self.peek() != closing:
            if place:
                self._take(",")
            yield place
            place += 1
        self._take(closing)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self._not_json(self._at)
        self._at += 1

    def _require_light(self, value: str) -> None:
        if not self._any_size and is_too_heavy(value):
            raise TooHeavy

    def _near_edge(self, place: int) -> bool:
        return place > len(self._text) - _EDGE

    def _slide(self) -> None:
        """Drop what has been read and double the rest, so that a long value is not tried many times."""
        self._line, self._column = self._position(self._at)
        kept = [self._text[self._at :]]
        self._text, self._at = "", 0
        self._require_light(kept[0])
        held = weight(kept[0])
        wanted = 2 * held if self._any_size else min(2 * held, HEAVIEST)
        for piece in self._pieces:
            kept.append(piece)
            if (held := held + weight(piece)) > wanted:
                break
        else:
            self._ended = True
        self._text = "".join(kept)

    def _position(self, place: int) -> tuple[int, int]:
        if breaks := self._text.count("\n", 0, place):
            return self._line + breaks, place - self._text.rfind("\n", 0, place)
        return self._line, self._column + place

    def _not_json(self, place: int) -> Refusal:
        line, column = self._position(place)
        message = gettext_noop("The file is not JSON, or is cut short: see line %(line)s, column %(column)s.")
        return Refusal(message, line=line, column=column)
