"""The parts of an xlsx, each counted before openpyxl builds objects from it: a few kB can hold millions of tags."""

import io
import zipfile
from collections import Counter
from typing import IO, Any, NoReturn
from xml.parsers import expat

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.decoding import require_cells, require_values, too_many_lines

NOT_XLSX = gettext_noop("This file is not a readable xlsx workbook. Save it as xlsx or CSV, without a password.")
_ORNATE = gettext_noop(
    "This workbook holds more than %(limit)s styles and settings, or too many formulas. "
    "Paste its values into a new one, or save it as CSV."
)
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main "
# The records of the two kinds of part that openpyxl reads a piece at a time.
ROW, STRING = f"{_MAIN}row", f"{_MAIN}si"
_FORMULA = f"{_MAIN}f"
_PLAIN = frozenset(_MAIN + name for name in ("c", "v", "f", "is", "t"))
# No spreadsheet program writes more: 16,384 columns, 32,767 characters in a cell and 255 in a number's format.
_COLUMNS = 16_384
_TAGS_IN_A_CELL = 3
_TAGS_IN_A_RECORD = _COLUMNS * _TAGS_IN_A_CELL
_BYTES_BETWEEN_TAGS = 2**20
_FORMAT_LENGTH = 500
_CHUNK = 2**16


def require_unpacked(size: int) -> None:
    if size > limits.UNPACKED_WORKBOOK_MB * 2**20:
        raise Refusal(gettext_noop("A workbook may unpack to at most %(limit)s MB."), limit=limits.UNPACKED_WORKBOOK_MB)


class Parts(zipfile.ZipFile):
    """Only what openpyxl opens is counted, so pictures, charts and pivot tables cost nothing."""

    # Of the parts that are opened next.
    record = ""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        require_unpacked(sum(member.file_size for member in self.infolist()))
        # The other methods unpack a whole block, whatever size the member declares.
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in self.infolist()):
            raise Refusal(NOT_XLSX)
        self._totals: Counter[str] = Counter()
        self._counted: set[tuple[str, str]] = set()

    def open(self, name: Any, *_: Any, **__: Any) -> IO[bytes]:
        return self._open(name, self.record)

    def read(self, name: Any, *_: Any, **__: Any) -> bytes:
        with self._open(name, "") as part:
            return part.read(self.getinfo(name).file_size)  # With no size, zipfile unpacks more than is declared.

    def _open(self, name: str, record: str) -> IO[bytes]:
        if (name, record) not in self._counted:
            self._counted.add((name, record))
            with super().open(name) as part:
                _Count(self._totals, record).read(part)
        return super().open(name)


class _Count:
    def __init__(self, totals: Counter[str], record: str) -> None:
        self._totals, self._record = totals, record
        self._parser = expat.ParserCreate(namespace_separator=" ")
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.StartDoctypeDeclHandler = _refuse
        # How deep the reading is in a record, how many tags that has had, and where the last tag began.
        self._depth = self._in_record = self._last_tag = 0
        # The length of each formula that cells share, which openpyxl writes out anew for each of them.
        self._shared: Counter[str] = Counter()
        self._formula = ""

    def read(self, part: IO[bytes]) -> None:
        totals = self._totals
        while chunk := part.read(_CHUNK):
            self._parser.Parse(chunk)
            if part.tell() - self._last_tag > _BYTES_BETWEEN_TAGS:
                _refuse()
            require_cells(max(totals["cells"], totals["plain"] // (_TAGS_IN_A_CELL + 1)))
            require_values(totals[STRING])
            if totals[ROW] > limits.SHEET_FILE_LINES:
                raise too_many_lines()
            if totals["other"] > limits.WORKBOOK_STYLES or totals["formulas"] > limits.SHEET_FILE_MB * 2**20:
                raise Refusal(_ORNATE, limit=limits.WORKBOOK_STYLES)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        totals, self._last_tag = self._totals, self._parser.CurrentByteIndex
        if not self._depth and tag == self._record:
            self._depth, self._in_record = 1, 0
            totals[tag] += 1
            return
        if self._depth:
            totals["cells"] += self._depth == 1 and self._record == ROW
            self._depth, self._in_record = self._depth + 1, self._in_record + 1
            if self._in_record > _TAGS_IN_A_RECORD:
                raise Refusal(gettext_noop("A row of a workbook holds at most %(limit)s cells."), limit=_COLUMNS)
        if self._depth and tag in _PLAIN:
            totals["plain"] += 1
            if tag == _FORMULA and attributes.get("t") == "shared":
                self._formula = "=" + attributes.get("si", "")
        else:
            # Each range that a setting applies to becomes an object too.
            totals["other"] += 1 + len(attributes.get("sqref", "").split())
            if len(attributes.get("formatCode", "")) > _FORMAT_LENGTH:
                _refuse()

    def _end(self, tag: str) -> None:
        self._depth -= bool(self._depth)
        if self._formula:
            length = self._parser.CurrentByteIndex - self._last_tag
            self._shared[self._formula] = max(self._shared[self._formula], length)
            self._totals["formulas"] += self._shared[self._formula]
            self._formula = ""


def _refuse(*_: object) -> NoReturn:
    raise Refusal(NOT_XLSX)
