"""An entry's text is read from its HTML, so that each kind is worded in one place."""

import re
from collections import Counter
from html.parser import HTMLParser
from typing import NamedTuple

from django.template.loader import render_to_string

from campaign.models.facts import Facts
from campaign.stored import Who

_BLOCKS = frozenset({"p", "li", "h2", "h3", "div", "tr", "br", "summary", "blockquote", "h4", "h5", "h6", "pre"})
_STRONG = frozenset({"b", "strong", "h2", "h3"})
# These signs stand in for the look of a die or a tag, by its class.
_MARKS = {"hit": ("", "✓"), "again": ("", "✓"), "cancel": ("", "✗"), "tag": ("(", ")")}
# A no-break space is left alone: French punctuation needs it.
_SPACES = re.compile(r"[ \t\r\n\f\v\x1c-\x1e\x85\u2028\u2029]+")


class Run(NamedTuple):
    text: str
    strong: bool
    italic: bool = False
    quoted: bool = False
    spoiler: bool = False
    is_address: bool = False


def lines_of(facts: Facts, *, marked: bool = False) -> list[list[Run]]:
    reader = _LineReader(marked)
    reader.feed(render_to_string("journal/entry.html#told", {"facts": facts}))
    reader.close()
    lines = [_trimmed(line) for line in reader.lines]
    return [line for line in lines if line]


def headline(facts: Facts, *, everyone: bool = False) -> str:
    """Return the entry's first line. With `everyone`, it is followed by those whom only the other lines name."""
    first, *rest = ["".join(run.text for run in line) for line in lines_of(facts)] or [""]
    names = dict.fromkeys(who.name for who in facts.find(Who) if everyone)
    others = [name for name in names if _names(name, " ".join(rest)) and not _names(name, first)]
    return f"{first} · {', '.join(others)}" if others else first


def _names(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))


class _LineReader(HTMLParser):
    """If `marked`, it writes down what the page shows by shape and colour, such as which dice hit."""

    def __init__(self, marked: bool) -> None:
        super().__init__()
        self.lines: list[list[Run]] = [[]]
        self._marked, self._open = marked, Counter[str]()
        self._inside: set[str] = set()
        self._closing: list[str] = []
        self._bullet = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._marked and tag == "br" and not self.lines[-1]:
            self.handle_data("\u00a0")  # This keeps the blank line between two paragraphs of a note.
        last = next(filter(None, map(_trimmed, map(list, reversed(self.lines)))), None) if tag == "blockquote" else None
        if self._marked and last and last[0].quoted and not self._open[tag]:
            self.handle_data("\u00a0")  # Two quotations stay two.
        self._turn(tag, 1)
        if self._marked and tag == "li" and self._open["div"]:
            self._bullet = "• "
        if self._marked and tag == "span":
            classes = (dict(attrs).get("class") or "").split()
            opening, closing = next((_MARKS[name] for name in classes if name in _MARKS), ("", ""))
            self.handle_data(opening)
            self._closing.append(closing)
        elif self._marked and tag == "a":
            self._closing.append(dict(attrs).get("href") or "")

    def handle_endtag(self, tag: str) -> None:
        if self._marked and tag == "span":
            self.handle_data(self._closing.pop())
        elif self._marked and tag == "a" and (address := self._closing.pop()).startswith("http"):
            self.handle_data(" (")
            self.handle_data(address, is_address=True)
            self.handle_data(")")
        self._turn(tag, -1)

    def handle_data(self, data: str, *, is_address: bool = False) -> None:
        line, inside = self.lines[-1], self._inside
        if "summary" in inside:
            return  # Text has nothing to unfold.
        look = not _STRONG.isdisjoint(inside), "em" in inside, "blockquote" in inside, "x-spoiler" in inside
        if self._bullet and data.strip():
            data, self._bullet = self._bullet + data, ""
        if line and line[-1][1:] == (*look, is_address):
            data = line.pop().text + data
        line.append(Run(_SPACES.sub(" ", data), *look, is_address))

    def _turn(self, tag: str, depth: int) -> None:
        if tag in _BLOCKS:
            self.lines.append([])
        self._open[tag] += depth
        (self._inside.add if self._open[tag] > 0 else self._inside.discard)(tag)


def _trimmed(line: list[Run]) -> list[Run]:
    if line:
        line[0] = line[0]._replace(text=line[0].text.lstrip(" "))
        line[-1] = line[-1]._replace(text=line[-1].text.rstrip(" "))
    return [run for run in line if run.text]
