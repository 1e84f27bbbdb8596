"""The cells of an xlsx workbook, as text."""

import datetime
import io
import warnings
from typing import Any, NamedTuple

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.decoding import plain, require_cells, too_many_lines
from campaign.sheet_files.readers.amounts import IS_DATE
from campaign.sheet_files.readers.tables import Spoilt
from campaign.sheet_files.readers.workbook_parts import NOT_XLSX, ROW, STRING, Parts, require_unpacked

_UNCOMPUTED = gettext_noop(
    "%(where)s: the formula “%(text)s” has no result yet. Open the file in a spreadsheet and save it again."
)
_FAILED = gettext_noop("%(where)s: this cell holds the error “%(text)s”.")


class Tab(NamedTuple):
    title: str
    visible: bool
    rows: list[list[str]]


def tabs_of(data: bytes) -> list[Tab]:
    try:
        with Parts(data) as parts, warnings.catch_warnings(action="ignore"):
            tabs = _load(_worksheets(data, parts, results=False))
            if any(_is_formula(cell) for tab in tabs for row in tab.rows for cell in row):
                _fill_results(tabs, _load(_worksheets(data, parts, results=True)))
    except Refusal:
        raise
    # On a damaged file, openpyxl lets through whatever zipfile, zlib or its XML parser raise.
    except Exception as error:
        raise Refusal(NOT_XLSX) from error
    return tabs


def _worksheets(data: bytes, parts: Parts, *, results: bool) -> list[Any]:
    """Those steps of `openpyxl.load_workbook` that the cells need, on parts that are counted first."""
    # Imported late, as it would add a sixth to every start.
    from openpyxl.reader.excel import ExcelReader  # noqa: PLC0415
    from openpyxl.styles.stylesheet import apply_stylesheet  # noqa: PLC0415

    reader: Any = ExcelReader(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    reader.archive, reader.read_chartsheet = parts, lambda sheet, link: None
    reader.read_manifest()
    parts.record = STRING
    reader.read_strings()
    reader.read_workbook()
    if len(reader.parser.sheets) > limits.WORKBOOK_TABS:
        raise Refusal(gettext_noop("A workbook holds at most %(limit)s tabs."), limit=limits.WORKBOOK_TABS)
    # Tabs that shared one part would each read it, and it is counted once.
    if len(targets := [link.target for _, link in reader.parser.find_sheets()]) > len(set(targets)):
        raise Refusal(NOT_XLSX)
    apply_stylesheet(parts, reader.wb)
    parts.record = ROW
    reader.read_worksheets()
    return list(reader.wb.worksheets)


def _load(worksheets: list[Any]) -> list[Tab]:
    """Counts again, since the gaps between cells are filled, and any number of cells can show one stored text."""
    tabs, cells, lines, letters = [], 0, 0, 0
    for worksheet in worksheets:
        # Some programs declare a wrong size, which would cut the table short.
        worksheet.reset_dimensions()
        rows = []
        for row in worksheet.iter_rows():
            cells, lines = cells + len(row), lines + 1
            letters += sum(len(cell.value) for cell in row if isinstance(cell.value, str))
            require_cells(cells)
            require_unpacked(letters)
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
