"""JSON read through a window that slides along it, so that only one value is held at a time.

The standard library parses each value. A streaming parser such as ijson would not say on which line a fault is, would
turn a broken character into "?" without a word, and would build a value of any size.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file.decoding import TOO_NESTED

_NOT_BLANK = re.compile(r"[^ \t\n\r]")
_DECODER = json.JSONDecoder()
# A number, a word or an escape that ends this near the window's edge may go on beyond it.
_EDGE = 16
_CHARACTERS_PER_VALUE = 20
# The greatest `weight` held at once: the largest picture, or thousands of full sheets.
HEAVIEST = 1_500_000
# In one row. Each could be several faults, and pydantic keeps them all.
_MOST_VALUES = 100_000


class TooHeavy(Exception):
    """The next value is more than any campaign has in one place."""


def weight(text: str) -> int:
    """About how many values this JSON would be in memory. A long text counts for many."""
    return _values(text) + len(text) // _CHARACTERS_PER_VALUE


def values_in(value: Any) -> int:
    """How many a parsed value holds. Its texts count for one each: the size of the file bounds them."""
    count, waiting = 0, [value]
    while waiting:
        count += 1
        if isinstance(each := waiting.pop(), dict | list):
            waiting += each.values() if isinstance(each, dict) else each
    return count


def is_too_heavy(value: str) -> bool:
    return _values(value) > _MOST_VALUES or weight(value) > HEAVIEST


def _values(text: str) -> int:
    return text.count(",") + text.count("[") + text.count("{")


class Window:
    def __init__(self, pieces: Iterator[str], *, any_size: bool = False) -> None:
        self._pieces, self._any_size = pieces, any_size
        self._text, self._at, self._ended = "", 0, False
        # Where the window starts in the file.
        self._line, self._column = 1, 1
        # Where the last value that was read starts in the window.
        self._start = 0

    def peek(self) -> str:
        """The next character that is not blank, or "" at the end."""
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
                    if end - self._at > _MOST_VALUES:
                        self._require_light(self._text[self._at : end])
                    self._start, self._at = self._at, end
                    return value
            self._slide()

    def last_weight(self) -> int:
        """Of the value that has just been read."""
        return weight(self._text[self._start : self._at])

    def names(self) -> Iterator[str]:
        """Of the object that starts here. The caller reads the value of each."""
        for _ in self._parts("{", "}"):
            if self.peek() != '"':
                raise self._not_json(self._at)
            name = self.value()
            self._take(":")
            yield name

    def places(self) -> Iterator[int]:
        """Of the list that starts here. The caller reads the value at each."""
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
        """Drops what has been read and doubles the rest, so that a long value is not tried many times."""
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
