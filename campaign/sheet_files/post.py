"""Sheets typed in a forum post."""

import re
from collections import deque
from functools import cache

from django.utils.translation import gettext

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import post_lines, words
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.escapes import SEPARATORS, escape, release, shelter_escaped
from campaign.sheet_files.places import Line
from campaign.sheet_files.statements import Statements
from campaign.sheets.values import LONG_TEXTS

_WORDED = frozenset({"name", "gear", *LONG_TEXTS, *words.SWITCHES})
_LABELLED = re.compile(r"([^:=\t|]{1,40})[:=\t|](.*)")
_AFTER_NAME = re.compile(r"[|\t]|[,;](?=[^,;]{1,80}[:\d●•])")
_QUOTE = re.compile(r"\[quote\]", re.IGNORECASE)
_UNQUOTE = re.compile(r"\[/quote\]", re.IGNORECASE)
_LONGEST_LINE = 5 * limits.NOTES
_LONGEST_RATINGS = 2000


def opens_with_name(text: str, collector: Collector) -> bool:
    """Whether one of the first lines is `Name: Bob`, which no table holds."""
    for line in text[:2000].strip().split("\n")[:5]:
        label, _, name = post_lines.bare(line).partition(":")
        is_cell = name.lstrip(' "')[:1] in {"", ";", ",", "\t", "|"} and "[/" not in line
        if collector.meaning(label) == "name" and not is_cell:
            return True
    return False


class PostReader:
    def __init__(self, text: str, collector: Collector) -> None:
        self.collector = collector
        # Sheets share most of their lines.
        self._worded, self._cut = cache(self._words_of), cache(self._pairs_by_segment)
        self.lines = deque((Line(number), line) for number, line in enumerate(text.split("\n"), 1))
        self.names = sum(self._worded(line)[0] == "name" for _, line in self.lines if len(line) < _LONGEST_RATINGS)
        self.sheet: Statements | None = None
        # In a post with no `Name:` line, the title above the ratings is the name.
        self.title: tuple[Line, str] | None = None
        self.title_level = ""

    def read(self) -> None:
        while self.lines:
            where, line = self.lines.popleft()
            if len(line) > _LONGEST_LINE:
                self.collector.leave(where, line)
                continue
            meaning, label, text = self._worded(line)
            if meaning == "name":
                self._name(label, text, where)
            elif meaning in LONG_TEXTS:
                self._take(label, self._long_text(line, text, where), where)
            elif meaning == "gear":
                self._take(label, "".join(map(_escaped_again, text)), where)
            elif meaning:
                value, _, rest = text.partition("|")
                self._take(label, release(value.strip()), where)
                self._ratings(rest, where)
            elif any(map(str.isalnum, text)) and not self._is_title(line, text, where):
                self._ratings(text, where)
        self._drop_title()

    def _words_of(self, line: str) -> tuple[str, str, str]:
        """The meaning, label and text of a line whose value is words; for any other, its bare text alone."""
        text = post_lines.bare(line)
        label, value = found.groups() if (found := _LABELLED.fullmatch(text)) else (text, "")
        meaning = self.collector.meaning(release(label)) or ""
        if meaning in _WORDED and (value.strip() or meaning in LONG_TEXTS):
            return meaning, label.strip(), value.strip()
        return "", "", text

    def _name(self, label: str, text: str, where: Line) -> None:
        name, *rest = _AFTER_NAME.split(text.lstrip("|\t "), maxsplit=1)
        if self.sheet is None or "name" in self.sheet.values:
            self.sheet = self.collector.begin(where)
        elif self.names > 1:
            message = gettext_noop("%(where)s: these values come before any name. Start each sheet with its name.")
            raise Refusal(message, where=str(self.sheet.where))
        self._take(label, release(name), where)
        self._ratings("".join(rest), where)

    def _long_text(self, line: str, text: str, where: Line) -> str:
        """In a quote, or on the label's line, or under it as far as a blank line."""
        if not text and not _QUOTE.search(line) and self.lines and _QUOTE.match(self.lines[0][1].strip()):
            where, line = self.lines.popleft()
        if opening := _QUOTE.search(sheltered := shelter_escaped(line)):
            quoted = [sheltered[opening.end() :]]
            while self.lines and not _UNQUOTE.search(quoted[-1]):
                quoted.append(shelter_escaped(self.lines.popleft()[1]))
            inside, *after = _UNQUOTE.split("\n".join(quoted), maxsplit=1)
            if not after:
                raise Refusal(gettext_noop("%(where)s: this [quote] has no [/quote]."), where=str(where))
            self.lines.appendleft((Line(where.number + len(quoted) - 1), after[0]))
            return release(inside).strip()
        paragraph = [text]
        while not text and self.lines and self._is_prose(self.lines[0][1]):
            paragraph.append(post_lines.bare(self.lines.popleft()[1]))
        return release("\n".join(paragraph)).strip()

    def _is_prose(self, line: str) -> bool:
        meaning, _, text = self._worded(line[:_LONGEST_RATINGS])
        return bool(text) and not meaning and not post_lines.is_heading(text) and not self._is_rated(text)

    def _is_rated(self, text: str) -> bool:
        return any(self.collector.meaning(label) for _, pairs in self._cut(text) for label, _ in pairs)

    def _pairs_by_segment(self, text: str) -> list[tuple[str, list[tuple[str, str]]]]:
        return [(segment, post_lines.pairs(segment, self.collector.meaning)) for segment in post_lines.segments(text)]

    def _is_title(self, line: str, text: str, where: Line) -> bool:
        if self.names or len(text) > limits.NAME or ":" in text or post_lines.is_heading(text) or self._is_rated(text):
            return False
        level = line[: len(line) - len(line.lstrip("#"))]
        if (self.sheet or self.title) and not (level and level == self.title_level):
            return False
        self._drop_title()
        self.sheet, self.title, self.title_level = None, (where, release(text)), level
        return True

    def _drop_title(self) -> None:
        if self.title:
            self.collector.leave(*self.title)
        self.title = None

    def _ratings(self, text: str, where: Line) -> None:
        meaning = self.collector.meaning
        if len(text) > _LONGEST_RATINGS:
            self.collector.leave(where, release(text))
            return
        found = self._cut(text)
        left = [segment for segment, pairs in found if not pairs and not post_lines.is_heading(segment)]
        if left:
            self.collector.leave(where, release(text if len(left) == len(found) else " | ".join(left)))
        for _, pairs in found:
            for label, value in pairs:
                if meaning(label) in _WORDED or (meaning(label) is None and not (self.sheet or self.title)):
                    self.collector.leave(where, f"{label} {value}")
                else:
                    self._take(label, value, where)

    def _take(self, label: str, text: str, where: Line) -> None:
        if self.sheet is None:
            self.sheet = self.collector.begin(self.title[0] if self.title else where)
        if self.title:
            (title_line, name), self.title = self.title, None
            self.collector.take_as("name", self.sheet, str(words.FIELDS["name"]), name, title_line)
            self.collector.remark(gettext("The title “%(name)s” is read as a character's name.") % {"name": name})
        if text:
            self.collector.take(self.sheet, label, text, where)


def _escaped_again(letter: str) -> str:
    """A list of gear is cut up later, so what was escaped must stay so."""
    return letter if release(letter) == letter else escape(release(letter), SEPARATORS)
