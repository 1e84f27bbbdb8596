"""CSV, TSV and Markdown tables."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.drafts import Cell
from campaign.sheet_files.table import SEARCHED, find_header, require_size

_DELIMITERS = ";,\t|"
_EXCEL_HINT = re.compile(r'\A"?sep=.?"?[;,\t]*$', re.IGNORECASE | re.MULTILINE)
_MARKDOWN_RULE = re.compile(r":?-+:?")
_EXCEL_TEXT = re.compile(r'="([^"]*)"')
_BOLD = re.compile(r"\A\*\*([^*]+)\*\*\Z")
# Decoded text holds no NUL, so this last line is found on its own unless an open quote swallowed it.
_END = "\0"
_UNCLOSED = gettext_noop("%(where)s: a quotation mark is opened and never closed.")


def delimiter_of(text: str, collector: Collector) -> str | None:
    """The one that brings out the most known labels. None if the text is no table."""
    labels = {}
    for delimiter in _DELIMITERS:
        try:
            rows = list(islice(filter(any, _rows(text[:130_000], delimiter)), SEARCHED))
        except csv.Error:
            continue
        header = find_header(rows, collector)
        cells = rows[header.position] if header.labels and header.in_rows else []
        named = len(cells) > 1 and "name" in map(collector.meaning, cells[:SEARCHED])
        beside_numbers = len(cells) > 1 and len(rows) > 1 and not cells[0] and delimiter != "\t"
        if header.labels > 1 or named or beside_numbers:
            labels[delimiter] = header.labels
    return max(labels, key=labels.__getitem__, default=None)


def rows_of(text: str, delimiter: str) -> list[list[str]]:
    require_size(text.count(delimiter))
    rows: list[list[str]] = []
    try:
        rows.extend(_rows(f"{text}\n{_END}", delimiter))
    except csv.Error:
        raise Refusal(_UNCLOSED, where=str(Cell(len(rows) + 1, 0))) from None
    if rows.pop() != [_END]:
        raise Refusal(_UNCLOSED, where=str(Cell(len(rows) + 1, 0)))
    return rows


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    for row in csv.reader(io.StringIO(_EXCEL_HINT.sub("", text)), delimiter=delimiter, skipinitialspace=True):
        cells = [cell.strip() for cell in row]
        if delimiter == "|":
            cells = ["" if _MARKDOWN_RULE.fullmatch(cell) else _BOLD.sub(r"\1", cell) for cell in cells]
        yield [_EXCEL_TEXT.sub(r"\1", cell, count=1) if _EXCEL_TEXT.fullmatch(cell) else cell for cell in cells]
