"""The cells of an xlsx workbook, as text. A few kB can swell to millions of objects, so a child process opens it."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any, NamedTuple

from campaign.children import ChildEnded, in_child
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.decoding import Spoilt, plain, require
from campaign.sheet_files.readers.amounts import IS_DATE

NOT_XLSX = gettext_noop("This file is not a readable xlsx workbook. Save it as xlsx or CSV, without a password.")
_ORNATE = gettext_noop("This workbook is too intricate to read. Paste its values into a new one, or save it as CSV.")
_UNCOMPUTED = gettext_noop(
    "%(where)s: the formula “%(text)s” has no result yet. Open the file in a spreadsheet and save it again."
)
_FAILED = gettext_noop("%(where)s: this cell holds the error “%(text)s”.")
# A sound workbook needs a quarter of that time, and less of that memory.
_SECONDS, _SECONDS_PER_MB, _MEGABYTES = 2, 2, 350


class Tab(NamedTuple):
    title: str
    visible: bool
    rows: list[list[str]]


def tabs_of(data: bytes) -> list[Tab]:
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) / 2**20
        require("UNPACKED_WORKBOOK_MB", unpacked)
        return in_child(_load, data, seconds=_SECONDS + _SECONDS_PER_MB * unpacked, megabytes=_MEGABYTES)
    except Refusal:
        raise
    # On a damaged file, openpyxl lets through whatever zipfile, zlib or its XML parser raise.
    except Exception as error:
        raise Refusal(_ORNATE if isinstance(error, ChildEnded | MemoryError) else NOT_XLSX) from error


def _load(data: bytes) -> list[Tab]:
    import openpyxl  # noqa: PLC0415  It would add a sixth to every start.

    warnings.simplefilter("ignore")
    archive = zipfile.ZipFile(io.BytesIO(data))
    # Counting is quick, and parsing is not.
    xml = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml") and "Chain" not in name)
    require("TABLE_CELLS", sum(map(xml.count, (b"<c ", b"<c/", b"<c>"))))
    require("SHEET_FILE_VALUES", xml.count(b"<si"))
    require("WORKBOOK_STYLES", sum(map(xml.count, (b"<xf", b"<r>", b"<r/"))))
    if re.search(rb"<[^<>]{1000000}", xml):
        raise Refusal(_ORNATE)
    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed, keep_links=False).worksheets
        for computed in (True, False)
    )
    tabs, cells, lines, weight = [], 0, 0, 0.0
    for tab, written in zip(results, formulas, strict=True):
        tabs.append(Tab(tab.title, tab.sheet_state == "visible", rows := []))
        # Some programs declare a wrong size, which would cut the table short.
        tab.reset_dimensions()
        written.reset_dimensions()
        for row, typed in zip(tab.rows, written.rows, strict=True):
            # The gaps between cells are filled, and any number of cells can show one stored text.
            require("TABLE_CELLS", cells := cells + len(row))
            require("SHEET_FILE_LINES", lines := lines + 1)
            require("UNPACKED_WORKBOOK_MB", weight := weight + sum(len(str(cell.value)) for cell in row) / 2**20)
            rows.append(list(map(_text, row, typed)))
    return tabs


def _text(cell: Any, typed: Any) -> str:
    value = cell.value
    if value is None:
        # A formula that gave "" has the type of a text, unlike one that was never computed.
        is_uncomputed = typed.data_type == "f" and cell.data_type != "str"
        return Spoilt.by(_UNCOMPUTED, typed.value if isinstance(typed.value, str) else "=…") if is_uncomputed else ""
    if cell.data_type == "e":
        return Spoilt.by(_FAILED, value)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Spoilt.by(IS_DATE, str(value).removesuffix(" 00:00:00"))
    # A spreadsheet shows 15 digits: past them lies the noise of its arithmetic.
    return f"{value:.15g}" if isinstance(value, float) else plain(str(value).replace("_x000D_", "\r")).strip()
