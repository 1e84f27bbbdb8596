"""Sheets in a table, with the characters in rows or in columns."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, takewhile, zip_longest
from typing import NamedTuple

from django.utils.translation import gettext

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import sides, words
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.drafts import Cell
from campaign.sheet_files.notation import from_cell
from campaign.sheet_files.readers.amounts import amount_of
from campaign.text.secrets import is_secret_title

Rows = Sequence[Sequence[str]]
_Locate = Callable[[int, int], Cell]

SEARCHED = 100
_SUMS = frozenset({"total", "totaux", "somme", "sum", "moyenne", "average"})
_SPILLS = gettext_noop("%(where)s has more cells than the header. Is a separator missing its quotes?")


class Spoilt(str):
    """A cell whose value is lost. That matters only under a label that is read."""

    message: str


class Header(NamedTuple):
    labels: int
    in_rows: bool
    position: int


def require_size(cells: int) -> None:
    if cells > limits.TABLE_CELLS:
        raise Refusal(gettext_noop("A table holds at most %(limit)s cells."), limit=limits.TABLE_CELLS)


def find_header(rows: Rows, collector: Collector) -> Header:
    """The row or the column with the most known labels, near the top left corner."""
    corner = list(islice(((index, row[:SEARCHED]) for index, row in enumerate(rows) if any(row)), SEARCHED))
    columns = zip_longest(*(row for _, row in corner if len(row) > 1), fillvalue="")
    found = [Header(_known(row, collector), True, index) for index, row in corner]
    found += [Header(_known(column, collector), False, index) for index, column in enumerate(columns)]
    best = max(found, key=lambda header: header[:2], default=Header(0, True, 0))
    # Of several tables, one under the other, start with the first.
    earlier = (row for index, row in corner if best.in_rows and index < best.position)
    first = next((row for row in earlier if _is_header(row, collector)), None)
    return best if first is None else best._replace(position=next(i for i, row in corner if row is first))


def read_table(
    rows: Rows, collector: Collector, tab: str = "", is_player: bool | None = None, *, delimited: bool = False
) -> None:
    """`is_player` is what the name of the tab says of its sheets."""
    header = find_header(rows, collector)
    collector.sources.append(
        [(text, Cell(number, column, tab)) for column, text in enumerate(row, 1)] for number, row in enumerate(rows, 1)
    )
    if header.in_rows:
        lines = rows
    else:
        require_size(len(rows) * max(map(len, rows)))
        lines = list(zip_longest(*rows, fillvalue=""))

    def locate(line: int, field: int) -> Cell:
        return Cell(line + 1, field + 1, tab) if header.in_rows else Cell(field + 1, line + 1, tab)

    # A title stands above a header, but characters may stand to the left of a column of labels.
    before = {index: line for index, line in enumerate(lines[: header.position]) if any(line)}
    left = {index: line for index, line in before.items() if not header.in_rows and any(map(amount_of, line))}
    for index in sorted(before.keys() - left.keys()):
        _leave(before[index], locate(index, -1), collector)
    # A title may stand above either layout.
    titles = takewhile(lambda row: sum(map(bool, row)) <= 1, rows[:SEARCHED])
    marks = [is_player, *(sides.is_player_in("".join(row)) for row in titles)]
    is_player = next((mark for mark in reversed(marks) if mark is not None), None)
    later = range(header.position + 1, len(lines))
    starts = [header.position, *(index for index in later if _is_header(lines[index], collector))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        records = {index: lines[index] for index in range(start + 1, end) if any(lines[index])}
        for index, record in records.items():
            if delimited and any(record[len(lines[start]) :]) and any(map(amount_of, record)):
                raise Refusal(_SPILLS, where=str(locate(index, -1)))
        records = left | records if start == header.position else records
        is_player = _read_block(start, lines[start], records, locate, collector, is_player)


def _read_block(
    start: int,
    header: Sequence[str],
    records: dict[int, Sequence[str]],
    locate: _Locate,
    collector: Collector,
    is_player: bool | None,
) -> bool | None:
    """A mark such as a row `NPCs` holds until the next one, so it is handed on to the next block."""
    labels = [from_cell(label) for label in header]
    filled = {field for record in records.values() for field, text in enumerate(record) if text}
    name_field = _name_field(labels, records.values(), collector)
    if name_field is None:
        message = gettext_noop("%(where)s: the labels are here, but none of them is “Name”.")
        raise Refusal(message, where=str(locate(start, -1)))
    if collector.meaning(labels[name_field]) != "name":
        where = locate(-1, name_field)
        collector.remark(gettext("%(where)s is read as the names of the characters.") % {"where": where})
    for field, label in enumerate(labels):
        is_known = collector.list_named(label) or collector.meaning(label) is not None or fold(label) in words.HEADINGS
        if label and field not in filled and not is_known:
            collector.leave(locate(start, field), label)
    secret = set() if locate(start, -1).row else _under_secret_titles(labels, filled, collector)
    names_only = filled <= {name_field}
    for index, record in records.items():
        cells = [
            (field, labels[field] if field < len(labels) else "", text) for field, text in enumerate(record) if text
        ]
        name = record[name_field] if name_field < len(record) else ""
        alone = cells if len(cells) == 1 else [cell for cell in cells if not cell[1] and cell[0] != name_field]
        is_title = len(cells) == 1 and sides.without_mark(cells[0][2])[1] is None
        marks = [mark for *_, text in alone if (mark := sides.is_player_in(text)) is not None]
        if marks and (is_title or len(cells) > 1):
            is_player = marks[0]
            if is_title:
                continue
        stated = {collector.meaning(label) for field, label, _ in cells if field != name_field}
        is_sum = fold(name) in _SUMS and "is_player" not in stated
        is_figured = any(amount_of(text) or isinstance(text, Spoilt) for *_, text in cells)
        is_comment = not is_figured and (not name or sum("value." in (meaning or "") for meaning in stated) > 1)
        if is_sum or is_comment or (name and len(cells) == 1 and not names_only):
            _leave(record, locate(index, -1), collector)
            continue
        sheet = collector.begin(locate(index, -1))
        sheet.is_player = is_player
        for field, label, text in cells:
            where = locate(index, field)
            if isinstance(text, Spoilt) and (field == name_field or collector.meaning(label)):
                why = Refusal(text.message, where=str(where), text=text[:80])
                collector.doubt(sheet, str(words.FIELDS["name"]) if field == name_field else label, text, where, why)
            elif field == name_field and collector.meaning(label) != "name" and fold(text) in words.COLUMNS:
                collector.leave(where, text)  # The title of a column, such as `Rating`, is nobody's name.
            elif field == name_field:
                name = collector.public(sheet, from_cell(text), where, titled=False)
                collector.take_as("name", sheet, label or str(words.FIELDS["name"]), name, where)
            elif isinstance(text, Spoilt) or not label:
                collector.leave(where, f"{label} {text}".strip())
            elif field in secret:
                collector.confide(sheet, f"{label}: {from_cell(text)}", where)
            else:
                collector.take_cell(sheet, label, from_cell(text), where)
    return is_player


def _under_secret_titles(labels: list[str], filled: set[int], collector: Collector) -> set[int]:
    """With characters in columns, a row that has only its label is a title, for the rows down to the next one."""
    found, is_secret = set(), False
    for field, label in enumerate(labels):
        if label and field not in filled:
            is_secret = is_secret_title(label)
        elif is_secret and collector.meaning(label) in {None, "description", "gear"}:
            found.add(field)
    return found


def _name_field(labels: list[str], records: Iterable[Sequence[str]], collector: Collector) -> int | None:
    """Failing a label that says so, the last field of words before the first known label."""
    meanings = [collector.meaning(label) for label in labels]
    if "name" in meanings:
        return meanings.index("name")
    first = next((field for field, meaning in enumerate(meanings) if meaning), 0)
    worded = (field for record in records for field, text in enumerate(record[:first]) if text and not amount_of(text))
    return max(worded, default=None)


def _known(cells: Iterable[str], collector: Collector) -> int:
    return len({meaning for text in cells if text and (meaning := collector.meaning(text))})


def _is_header(line: Sequence[str], collector: Collector) -> bool:
    cells = [text for text in line[:SEARCHED] if text]
    if len(cells) < 2 or any(map(amount_of, cells)):
        return False
    return "name" in map(collector.meaning, cells) and _known(cells, collector) > 1


def _leave(line: Sequence[str], where: Cell, collector: Collector) -> None:
    text = " | ".join(filter(None, line))
    if text and fold(text) not in words.HEADINGS:
        collector.leave(where, text)
