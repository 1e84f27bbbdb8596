"""A table as a tree: a cast, with its characters in rows or in columns, or else a part of one sheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice, pairwise, zip_longest
from typing import NamedTuple

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import words
from campaign.sheet_files.decoding import Spoilt, require
from campaign.sheet_files.drafts import Cell, Place
from campaign.sheet_files.notation import from_cell
from campaign.sheet_files.readers.amounts import amount_of
from campaign.sheet_files.readers.lexicon import Lexicon, is_player_in, without_side
from campaign.sheet_files.readers.phrases import ratings_in
from campaign.sheet_files.readers.tree import HEADING, Form, Holds, Node
from campaign.text.secrets import is_secret_title

Rows = Sequence[Sequence[str]]
# It is given a row and a column, counted from 0. Either is -1 for all of them.
Locate = Callable[[int, int], Place]

_SEARCHED = 100
_SUMS = frozenset({"total", "totaux", "somme", "sum", "moyenne", "average"})
_EXCEL_HINT = re.compile(r'\A"?sep=.?"?[;,\t]*$', re.IGNORECASE | re.MULTILINE)
_EXCEL_TEXT = re.compile(r'\A="([^"]*)"\Z')
# Decoded text holds no NUL, so this last line is found on its own unless an open quote swallowed it.
_END = "\0"
_UNCLOSED = gettext_noop("%(where)s: a quotation mark is opened and never closed.")
_SPILLS = gettext_noop("%(where)s has more cells than the header. Is a separator missing its quotes?")


class Labels(NamedTuple):
    known: int
    in_rows: bool
    position: int


def delimiter_of(text: str, lexicon: Lexicon) -> str:
    """Return the one that brings out the most known labels, or nothing if the text is no table."""
    known = {}
    for delimiter in ";,\t|":
        try:
            rows = list(islice(filter(any, _split(text[:130_000], delimiter)), _SEARCHED))
        except csv.Error:
            continue
        labels = find_labels(rows, lexicon)
        cells = rows[labels.position] if labels.known and labels.in_rows else []
        is_named = len(cells) > 1 and "name" in map(lexicon.meaning, cells[:_SEARCHED])
        if labels.known > 1 or is_named or (len(cells) > 1 and len(rows) > 1 and not cells[0] and delimiter != "\t"):
            known[delimiter] = labels.known
    return max(known, key=known.__getitem__, default="")


def rows_of(text: str, delimiter: str) -> list[list[str]]:
    require("TABLE_CELLS", text.count(delimiter))
    rows: list[list[str]] = []
    try:
        rows.extend(_split(f"{text}\n{_END}", delimiter))
    except csv.Error:
        raise Refusal(_UNCLOSED, where=str(Cell(len(rows) + 1, 0))) from None
    if rows.pop() != [_END]:
        raise Refusal(_UNCLOSED, where=str(Cell(len(rows) + 1, 0)))
    return rows


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    for row in csv.reader(io.StringIO(_EXCEL_HINT.sub("", text)), delimiter=delimiter, skipinitialspace=True):
        yield [_EXCEL_TEXT.sub(r"\1", cell.strip()) for cell in row]


def find_labels(rows: Rows, lexicon: Lexicon) -> Labels:
    """Return the row or the column with the most known labels, near the top left corner."""
    corner = list(islice(((index, row[:_SEARCHED]) for index, row in enumerate(rows) if any(row)), _SEARCHED))
    columns = zip_longest(*(row for _, row in corner if len(row) > 1), fillvalue="")
    found = [Labels(_known(row, lexicon), True, index) for index, row in corner if not any(map(amount_of, row))]
    found += [Labels(_known(column, lexicon), False, index) for index, column in enumerate(columns)]
    best = max(found, key=lambda labels: labels[:2], default=Labels(0, True, 0))
    # Of several tables, one under the other, start with the first.
    earlier = (index for index, row in corner if best.in_rows and _heads_a_cast(row, lexicon))
    return best._replace(position=min(best.position, next(earlier, best.position)))


def _known(cells: Iterable[str], lexicon: Lexicon) -> int:
    return len({meaning for text in cells if text and (meaning := lexicon.meaning(text))})


def _heads_a_cast(line: Sequence[str], lexicon: Lexicon) -> bool:
    cells = [text for text in line[:_SEARCHED] if text]
    return not any(map(amount_of, cells)) and "name" in map(lexicon.meaning, cells) and _known(cells, lexicon) > 1


def is_header(cells: Sequence[str], lexicon: Lexicon) -> bool:
    """Say whether it is such as `Skill | Dots | Speciality`, under which each row rates one thing."""
    return not any(map(amount_of, cells)) and any(lexicon.key(cell) in words.RATING.spellings for cell in cells[1:])


def tree_of(
    rows: Rows, lexicon: Lexicon, locate: Locate, *, is_whole: bool = False, is_cut: bool = False
) -> list[Node]:
    """A table that `is_whole` is all of its file or tab. One that `is_cut` was split at a delimiter."""
    labels = find_labels(rows, lexicon)
    if labels.in_rows:
        is_named = "name" in map(lexicon.meaning, rows[labels.position])
        if is_whole or is_named or sum(map(lexicon.is_rating, rows[labels.position])) > 1 or labels.known > 1:
            return _Cast(rows, lexicon, locate, is_whole, is_cut).nodes(labels.position)
        return _entries(rows, lexicon, locate)
    require("TABLE_CELLS", len(rows) * max(map(len, rows)))
    columns = list(zip_longest(*rows, fillvalue=""))
    is_grid = sum(any(map(lexicon.is_rating, column[:_SEARCHED])) for column in columns[:_SEARCHED]) > 1
    is_named = "name" in map(lexicon.meaning, columns[labels.position])
    is_one = any(is_header(row, lexicon) for row in rows[:_SEARCHED]) or not (is_whole or is_named or not rows[0][0])
    if is_grid or is_one or (len(columns) < 3 and not is_whole):
        return _entries(rows, lexicon, locate)
    cast = _Cast(columns, lexicon, lambda column, row: locate(row, column), is_whole, is_cut)
    titles = [row[0] for row in rows[:3] if sum(map(bool, row)) == 1 and is_player_in(row[0]) is not None]
    return [Node(Form.TITLE, locate(0, -1), "".join(titles[-1:]), children=cast.nodes(labels.position, in_rows=False))]


def _entries(rows: Rows, lexicon: Lexicon, locate: Locate) -> list[Node]:
    """Each row gives one label its value, or else is a line that holds several."""
    header: Sequence[str] = ()
    found = group = list[Node]()
    for index, row in enumerate(rows):
        where, cells = locate(index, -1), [(column, cell) for column, cell in enumerate(row) if cell]
        # In `Social | Lying | 4`, the first cell only sorts the rows.
        if header and len(cells) > 2 and lexicon.key(cells[0][1]) in words.HEADINGS and not amount_of(cells[1][1]):
            cells = cells[1:] if amount_of(cells[2][1]) else cells
        texts = [cell for _, cell in cells]
        is_first = not index and not any(amount_of(cell) or lexicon.meaning(cell) for cell in texts)
        is_first &= bool(texts) and lexicon.key(texts[0]) not in words.IDENTITY_LABELS
        if len(texts) > 1 and (is_first or is_header(row, lexicon)):
            header = row
            if unknown := [cell for cell in texts if lexicon.key(cell) not in words.COLUMNS]:
                group.append(Node(Form.STRAY, where, text=" | ".join(unknown)))
        elif len(texts) == 1 and (lexicon.is_secret(texts[0]) or not lexicon.topic(texts[0]).is_strange):
            found.append(Node(Form.TITLE, where, texts[0], children=(group := [])))
        elif len(texts) < 2 or _is_several(texts, lexicon):
            line = "\t".join(cell + ":" * (cell != texts[-1] and lexicon.is_worded(cell)) for cell in texts)
            group += [Node(Form.LINE, where, text=line)] if line and not lexicon.is_rating(line) else []
        else:
            parts = [_cell(header[column] if column < len(header) else "", cell, where) for column, cell in cells[1:]]
            figures = [part for part in parts if amount_of(part.text)]
            for part in figures if len(figures) == 1 else []:
                part.label = part.label if lexicon.key(part.label) in words.MAXIMUM.spellings else ""
            if len(parts) == 1 and not is_secret_title(parts[0].label) and not lexicon.is_rating(texts[0]):
                group.append(_cell(texts[0].rstrip(" :"), texts[1], where))
            else:
                group.append(Node(Form.VALUE, where, texts[0].rstrip(" :"), children=parts))
    return found


def _is_several(cells: list[str], lexicon: Lexicon) -> bool:
    """Say whether the row holds several labels, as `Brawl | 2 | Drive | 1` and `Wits 2 | Law 1` do."""
    is_paired = len(cells) > 3 and (lexicon.is_worded(cells[0]) or all(map(amount_of, cells[1:4:2])))
    is_paired &= not any(map(amount_of, cells[2:3]))
    has_traits = any(lexicon.is_rating(cell) and amount_of(after) for cell, after in pairwise(cells[1:]))
    return is_paired or has_traits or bool(ratings_in(cells[0], lexicon))


def _is_worded(cell: str) -> bool:
    return bool(cell) and not amount_of(cell) and fold(cell[:10]) not in words.ANSWERS


def _names_a_side(labels: Sequence[str], field: int) -> bool:
    """Names under `NPC` are those of NPCs, but names under `Player` are not those of characters."""
    label = "".join(labels[field : field + 1])
    return is_player_in(label) is not None and fold(label) not in words.IDENTITY_LABELS and not is_secret_title(label)


def _cell(label: str, text: str, where: Place) -> Node:
    fault = Refusal(text.message, where=str(where), text=text[:80]) if isinstance(text, Spoilt) else None
    return Node(Form.VALUE, where, label, from_cell(text), fault=fault)


class _Cast(NamedTuple):
    """Each line is a character, whether it is a row or a column."""

    lines: Rows
    lexicon: Lexicon
    locate: Locate
    is_whole: bool
    is_cut: bool

    def nodes(self, start: int, *, in_rows: bool = True) -> list[Node]:
        lines, lexicon = self.lines, self.lexicon
        labels, name_field, filled = self._header(start)
        found = group = list[Node]()
        sheets = count(1)
        for index, line in enumerate(lines):
            where, cells = self.locate(index, -1), [(field, text) for field, text in enumerate(line) if text]
            if index == start or (index > start and _heads_a_cast(line, lexicon)):
                labels, name_field, filled = self._header(index)
                blank = (label for field, label in enumerate(labels) if label and field not in filled)
                unknown = (each for each in blank if lexicon.topic(each).is_strange and lexicon.meaning(each) is None)
                group += [Node(Form.STRAY, where, text=each) for each in unknown if not lexicon.marked_list(each)]
                continue
            is_figured = any(amount_of(text) or isinstance(text, Spoilt) for _, text in cells)
            if self.is_cut and is_figured and any(line[len(labels) :]):
                raise Refusal(_SPILLS, where=str(where))
            alone = [text for field, text in cells if len(cells) == 1 or not any(labels[field : field + 1])]
            marks = [text for text in alone if is_player_in(text) is not None and without_side(text)[1] is None]
            if marks:
                found.append(Node(Form.TITLE, where, marks[0], children=(group := []), rank=HEADING))
                cells = [(field, text) for field, text in cells if text != marks[0]]
            name = next((text for field, text in cells if field == name_field), "")
            stated = [lexicon.meaning(labels[field]) or "" for field, _ in cells if field < len(labels)]
            is_comment = not is_figured and (not name or sum("value." in each for each in stated) > 1)
            is_title = len(cells) == 1 and bool(name) and not filled <= {name_field} and self.is_whole
            is_sum = fold(name) in _SUMS and "is_player" not in stated
            # A title stands above a header, but characters may stand to the left of a column of labels.
            if is_sum or is_title or (is_comment and self.is_whole) or (index < start and (in_rows or not is_figured)):
                text = " | ".join(text for _, text in cells)
                group += [Node(Form.STRAY, where, text=text)] if text and fold(text) not in words.HEADINGS else []
            elif cells:
                require("CHARACTERS", next(sheets))
                group.append(self._record(index, cells, labels, name_field, filled if not in_rows else None))
        return found

    def _header(self, start: int) -> tuple[list[str], int, set[int]]:
        """Return the labels, the field that holds the names, and the fields that hold anything."""
        labels, filled, worded = [from_cell(label) for label in self.lines[start]], set[int](), set[int]()
        # A cast that goes on past this is refused.
        for line in islice(filter(any, islice(self.lines, start + 1, None)), 5 * limits.CHARACTERS):
            if _heads_a_cast(line, self.lexicon):
                break
            filled.update(field for field, text in enumerate(line) if text)
            worded.update(field for field, text in enumerate(line[:_SEARCHED]) if _is_worded(text))
        meanings = [self.lexicon.meaning(label) for label in labels]
        if "name" not in meanings and (sided := [each for each in sorted(worded) if _names_a_side(labels, each)]):
            return labels, sided[0], filled
        first = next((field for field, meaning in enumerate(meanings) if meaning), 0)
        unlabelled = [field for field in sorted(worded) if field < first and not labels[field]]
        guessed = unlabelled[-1] if unlabelled else min((field for field in worded if field < first), default=-1)
        return labels, meanings.index("name") if "name" in meanings else guessed, filled

    def _record(
        self, index: int, cells: list[tuple[int, str]], labels: list[str], name_field: int, filled: set[int] | None
    ) -> Node:
        """With characters in columns, a row that has only its label is a title for the rows down to the next one."""
        record = Node(Form.SHEET if self.is_whole else Form.RECORD, self.locate(index, -1))
        title, last = "", 0
        for field, text in cells:
            label = labels[field] if field < len(labels) else ""
            blanks = (labels[each] for each in range(last, min(field, len(labels))) if filled and each not in filled)
            title, last = [title, *filter(None, blanks)][-1], field
            node = _cell(label, text, self.locate(index, field))
            if field == name_field and _names_a_side(labels, field):
                side = Node(Form.VALUE, node.where, "Type", label)
                record.children += [_cell(str(words.FIELDS["name"]), text, node.where), side]
                continue
            if field == name_field and self.lexicon.meaning(label) != "name":
                record.label = "" if self.lexicon.key(text) in words.COLUMNS else text
                continue
            if is_secret_title(title) and not self.lexicon.is_rating(label):
                node = Node(Form.SECRET, node.where, text=node.flat)
            elif not label or (node.fault and self.lexicon.meaning(label) is None):
                node = Node(Form.STRAY, node.where, text=f"{label} {text}".strip())
            elif title and self.lexicon.meaning(label) is None and self.lexicon.topic(title).holds is Holds.LINES:
                node = Node(Form.TITLE, node.where, title, children=[node])
            record.children.append(node)
        if not (self.is_whole or record.label or self.lexicon.name_in(record)):
            record.form = Form.TITLE
        return record
