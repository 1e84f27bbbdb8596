"""The cells of an xlsx workbook, as text."""

import datetime
import io
import warnings
import zipfile
from contextlib import closing
from typing import Any, NamedTuple

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.amounts import IS_DATE
from campaign.sheet_files.charsets import plain, too_many_lines
from campaign.sheet_files.table import Spoilt, require_size

_UNCOMPUTED = gettext_noop(
    "%(where)s: the formula “%(text)s” has no result yet. Open the file in a spreadsheet and save it again."
)
_FAILED = gettext_noop("%(where)s: this cell holds the error “%(text)s”.")
NOT_XLSX = gettext_noop("This file is not a readable xlsx workbook. Save it as xlsx or CSV, without a password.")


class Tab(NamedTuple):
    title: str
    visible: bool
    rows: list[list[str]]


def tabs_of(data: bytes) -> list[Tab]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than a member declares.
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_WORKBOOK_MB * 2**20:
                message = gettext_noop("A workbook may unpack to at most %(limit)s MB.")
                raise Refusal(message, limit=limits.UNPACKED_WORKBOOK_MB)
        with warnings.catch_warnings(action="ignore"):
            tabs = _load(data, results=False)
            if any(_is_formula(cell) for tab in tabs for row in tab.rows for cell in row):
                _fill_results(tabs, _load(data, results=True))
    except Refusal:
        raise
    # On a damaged file, openpyxl lets through whatever zipfile, zlib or its XML parser raise.
    except Exception as error:
        raise Refusal(NOT_XLSX) from error
    return tabs


def _load(data: bytes, *, results: bool) -> list[Tab]:
    # Imported late, as it would add a sixth to every start. It parses with defusedxml, which refuses entity bombs.
    import openpyxl  # noqa: PLC0415

    tabs, cells, lines = [], 0, 0
    with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)) as book:
        worksheets: list[Any] = book.worksheets
        for worksheet in worksheets:
            # Some programs declare a wrong size, which would cut the table short.
            worksheet.reset_dimensions()
            rows = []
            for row in worksheet.iter_rows():
                cells, lines = cells + len(row), lines + 1
                require_size(cells)
                if lines > limits.SHEET_FILE_LINES:
                    raise too_many_lines()
                rows.append([_text(cell.value, cell.data_type) for cell in row])
            tabs.append(Tab(worksheet.title, worksheet.sheet_state == "visible", rows))
    return tabs


def _fill_results(tabs: list[Tab], computed: list[Tab]) -> None:
    for tab, results in zip(tabs, computed, strict=True):
        for row, values in zip(tab.rows, results.rows, strict=True):
            for index, value in enumerate(values):
                if _is_formula(row[index]) and (value or isinstance(value, _EmptyResult)):
                    row[index] = value


class _EmptyResult(str):
    """A formula that gave "", unlike one that was never computed."""


def _is_formula(cell: str) -> bool:
    return isinstance(cell, Spoilt) and cell.message == _UNCOMPUTED


def _text(value: object, data_type: str) -> str:
    if value is None:
        return _EmptyResult() if data_type == "str" else ""
    if data_type in {"f", "e"}:
        return _spoilt(value if isinstance(value, str) else "=…", _UNCOMPUTED if data_type == "f" else _FAILED)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return _spoilt(str(value).removesuffix(" 00:00:00"), IS_DATE)
    if isinstance(value, float):
        # A spreadsheet shows 15 digits: past them lies the noise of its arithmetic.
        return f"{value:.15g}"
    return plain(str(value).replace("_x000D_", "\r")).strip()


def _spoilt(text: str, message: str) -> Spoilt:
    cell = Spoilt(text)
    cell.message = message
    return cell
