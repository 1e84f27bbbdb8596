"""A post cut into rows: what each line looks like, before anything is made of it."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from django.utils.translation import gettext

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import post_lines, words
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.drafts import TextLine
from campaign.sheet_files.filing import WORDED
from campaign.sheet_files.notation import release, shelter_escaped
from campaign.sheet_files.readers.amounts import EMPTY, FULL, amount_of
from campaign.sheets.values import LONG_TEXTS

_LABELLED = re.compile(r"([^:=\t|]{1,40})[:=\t|](.*)")
_FULL_NAME = re.compile(r"full name|nom complet", re.IGNORECASE)
_PLAIN_NAME = re.compile(r"^\W{0,9}(?:b\])?(?:character )?(?:name|nom)\b(?! complet)", re.IGNORECASE | re.MULTILINE)
_QUOTE = re.compile(r"\[quote\]", re.IGNORECASE)
_UNQUOTE = re.compile(r"\[/quote\]", re.IGNORECASE)
_STRUCK = re.compile(
    r"(?<!~)~~[^\s~][^~]{0,500}~~(?!~)|[\[<](s|del|strike)[\]>].{0,500}?[\[<]/\1[\]>]|(?:.\u0336)+", re.IGNORECASE
)
_STRUCK_BLOCK = re.compile(r"[\[<](/?)(?:s|del|strike)[\]>]", re.IGNORECASE)
_BULLET = re.compile(r"\s*+(?:(?:\[list\])?\[\*\]|\[li\]|<li>|[-–—+*•·] |\d{1,2}[.)] )", re.IGNORECASE)
_STYLE = re.compile(r"\s*+(?:(#{1,6})(?!#)|(\[\w+|<\w+|\*\*|__).*[\]>*_:]\s*\Z|([-=~]{2}))")
_DECORATION = " \t#=-~_*<>|:─━═"
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_LONGEST_LINE = 5 * limits.NOTES


class Row(NamedTuple):
    where: TextLine
    raw: str
    # Without markup. For a field such as the name, its value alone.
    text: str
    field: str = ""
    label: str = ""
    # How a title is marked: `##`, `[u`, `==`, or `:` after it.
    style: str = ""
    is_bullet: bool = False
    after_gap: bool = False
    # In a table that has a header: each cell with what stands above it.
    cells: tuple[tuple[str, str], ...] = ()

    @property
    def title(self) -> str:
        title = self.text.strip(_DECORATION)
        return release(title[1:-1].strip() if title[:1] + title[-1:] == "[]" else title)

    @property
    def indent(self) -> int:
        return len(self.raw) - len(self.raw.lstrip())


class Rows:
    def __init__(self, text: str, collector: Collector) -> None:
        self.collector = collector
        self.lines = deque((TextLine(number), line) for number, line in enumerate(text.split("\n"), 1))
        self.header: list[str] = []
        self.is_struck = False
        # `Full name` names the sheet only where no plain `Name` does.
        self._names_in_full = not _PLAIN_NAME.search(text)

    def __iter__(self) -> Iterator[Row]:
        after_gap = False
        while self.lines:
            where, raw = self.lines.popleft()
            if len(raw) > _LONGEST_LINE:
                self.collector.leave(where, raw)
            elif row := self._row(where, raw):
                yield row._replace(after_gap=after_gap)
                after_gap = False
            else:
                after_gap = True

    def _row(self, where: TextLine, raw: str) -> Row | None:
        if "|" not in raw:
            self.header = []
        line, is_bullet = shelter_escaped(raw), bool(_BULLET.match(raw))
        field, label, text = self._field(post_lines.bare(line))
        long_text = field or self.collector.meaning(release(text)) or ""
        if long_text in LONG_TEXTS and (quoted := self._quoted(line, where, is_alone=not field)) is not None:
            return Row(where, raw, quoted, long_text, label or text, style="[quote")
        if (current := self._current(line, where)) != line or field not in LONG_TEXTS:
            field, label, text = self._field(post_lines.bare(post_lines.columns(line := current)))
        more = raw
        while is_bullet and shelter_escaped(more).endswith("\\") and len(raw) < _LONGEST_LINE and self.lines:
            raw += "\n" + (more := self.lines.popleft()[1])
            text += " " + post_lines.bare(more)
        if not field and not any(map(str.isalnum, release(text))):
            if line.strip(_DECORATION + "+`.") and (text or any(dot in line for dot in FULL + EMPTY)):
                self.collector.leave(where, release(line.strip()))
            if not (is_bullet and text):
                return None
        row = Row(where, raw, text, field, label, "" if is_bullet or field else _style(line, text), is_bullet)
        return self._in_table(row, line) if "|" in line else self._with_next(row)

    def _field(self, text: str) -> tuple[str, str, str]:
        label, value = found.groups() if (found := _LABELLED.fullmatch(text)) else (text, "")
        meaning = self.collector.meaning(release(label)) or ""
        meaning = "name" if self._names_in_full and _FULL_NAME.fullmatch(label.strip()) else meaning
        return (meaning, label.strip(), value.strip()) if meaning in WORDED and value.strip() else ("", "", text)

    def _current(self, line: str, where: TextLine) -> str:
        """Without what is struck through."""
        struck = [found[0] for found in _STRUCK.finditer(line)]
        kept = ""
        for index, part in enumerate(_STRUCK_BLOCK.split(_STRUCK.sub(" ", line))):
            if index % 2:
                self.is_struck = not part
            elif self.is_struck:
                struck.append(part)
            else:
                kept += part
        for text in filter(None, (post_lines.bare(part.replace("~~", "").replace("\u0336", "")) for part in struck)):
            self.collector.leave(where, gettext("%(text)s (struck through)") % {"text": release(text)})
        return kept

    def _quoted(self, line: str, where: TextLine, is_alone: bool) -> str | None:
        if is_alone and not _QUOTE.search(line) and self.lines and _QUOTE.match(self.lines[0][1].strip()):
            where, line = self.lines[0][0], shelter_escaped(self.lines.popleft()[1])
        if not (opening := _QUOTE.search(line)):
            return None
        quoted = [line[opening.end() :]]
        while self.lines and not _UNQUOTE.search(quoted[-1]):
            quoted.append(shelter_escaped(self.lines.popleft()[1]))
        inside, *after = _UNQUOTE.split("\n".join(quoted), maxsplit=1)
        if not after:
            raise Refusal(gettext_noop("%(where)s: this [quote] has no [/quote]."), where=str(where))
        self.lines.appendleft((TextLine(where.number + len(quoted) - 1), after[0]))
        before = self._field(post_lines.bare(line[: opening.start()]))
        return f"{before[2] if before[0] else ''} {inside}".strip()

    def _with_next(self, row: Row) -> Row:
        """A label alone on its line has its value on the next."""
        if row.field or not self.lines or not (meaning := self.collector.meaning(row.title)):
            return row
        following = self.lines[0][1].strip()
        if meaning == "name" and (name := post_lines.bare(following[:_LONGEST_LINE])) and ":" not in name:
            self.lines.popleft()
            return row._replace(text=name, field=meaning, label=row.title, style="")
        if meaning not in WORDED and amount_of(following):
            self.lines.popleft()
            return row._replace(text=f"{row.title} {following}", style="")
        return row

    def _in_table(self, row: Row, line: str) -> Row | None:
        cells = [post_lines.unmarked(cell) for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]
        if self.lines and _TABLE_RULE.fullmatch(self.lines[0][1][:_LONGEST_LINE]):
            self.lines.popleft()
            is_name = row.field == "name" and len(cells) == 2 and not _is_column(cells[1])
            if not is_name and not any(map(amount_of, cells)):
                self.header = cells
                if unknown := [cell for cell in cells if not _is_column(cell) and not self.collector.meaning(cell)]:
                    self.collector.leave(row.where, release(" | ".join(unknown)))
                return None
        return row._replace(cells=tuple(zip_longest(self.header, cells, fillvalue=""))) if self.header else row


def _is_column(cell: str) -> bool:
    return not cell or fold(cell) in words.COLUMNS


def _style(line: str, text: str) -> str:
    title = text.strip(_DECORATION)
    if marked := _STYLE.match(line[:400]):
        mark = next(filter(None, marked.groups())).lower()
        return mark if mark[0] == "#" or (":" not in title and len(title) <= limits.NAME) else ""
    return ":" if text.endswith(":") and ":" not in title and len(title) <= limits.NAME else ""
