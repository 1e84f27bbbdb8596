"""A printed sheet keeps to one page. Lists that do not fit there take another."""

from math import ceil
from textwrap import wrap
from typing import Any

from campaign.health import BOXES, PENALTIES, SIGNS, Track
from campaign.models import Trait
from campaign.sheets.catalog import grouped
from campaign.sheets.sheet import Listing, Score, Sheet
from campaign.sheets.tags import STATES
from campaign.text.markdown import plain

# These were measured on print.css: a page holds so many rows besides its headings, and a row so many letters.
_ROWS = 44
_LETTERS_ACROSS = 125
_LETTERS_IN_A_COLUMN = 28
_COLUMNS = 3
_LEAST_DESCRIPTION_ROWS = 3
_MOST_BOXES = 40
_BOX_ROWS = 7
_PORTRAIT_ROWS = 2
_HEADING_ROWS = 2
_LETTERS_IN_A_LIST = 34
_LINES_OF_A_SHORT_LIST = 7
# A longer name is set in smaller type, with more letters in a row.
_LETTERS_IN_A_LARGE_NAME = 15
_LETTERS_IN_A_SMALL_NAME = 20


def print_layout(sheet: Sheet) -> dict[str, Any]:
    character = sheet.character
    crowded = _rows_left(sheet, with_zeros=True) < _LEAST_DESCRIPTION_ROWS
    rows = max(_rows_left(sheet, with_zeros=not crowded), _LEAST_DESCRIPTION_ROWS)
    words = plain(character.description)
    description = _shortened(words, rows)
    lists = sheet.lists()
    # Lists come before blank lines to write on, and then take the room of the description's heading too.
    spare = rows - _rows_of_text(description, _LETTERS_ACROSS) if description else rows + _HEADING_ROWS
    fitting = max((count for count in range(len(lists) + 1) if _rows_of_lists(lists[:count]) <= spare), default=0)
    boxes = character.max_vitality if character.max_vitality <= _MOST_BOXES else 0
    return {
        "first_lists": lists[:fitting],
        "later_lists": lists[fitting:],
        "short_list": _LINES_OF_A_SHORT_LIST,
        "long_name": len(sheet.name) > _LETTERS_IN_A_LARGE_NAME,
        "crowded": crowded,
        "description": description,
        "shortened": description != words,
        "vitality_boxes": [point >= character.vitality for point in range(boxes)],
        "ladder": _ladder(sheet.track),
        "ruled_lines": range(_ROWS),
    }


def _ladder(track: Track | None) -> list[tuple[object, int, str]]:
    """Return a row for each of the usual boxes, with its state, its penalty and its mark. More would not fit."""
    if not track or sum(track) > BOXES:
        return []
    signs = [SIGNS.get(kind, "") for kind, count in track.runs for _ in range(count)]
    rungs = range(BOXES - len(signs), BOXES)
    return [
        (STATES[rung], -PENALTIES[rung] * (rung < BOXES - 1), sign) for rung, sign in zip(rungs, signs, strict=True)
    ]


def _rows_left(sheet: Sheet, *, with_zeros: bool) -> int:
    kinds = [Trait.Kind.ATTRIBUTE, Trait.Kind.SKILL, *([Trait.Kind.SPHERE] if sheet.shows_spheres else [])]
    left = _ROWS - max(len(sheet.items) + 1, len(sheet.gauges), _BOX_ROWS)
    left -= max(_rows_of_text(sheet.name, _LETTERS_IN_A_SMALL_NAME) - 1, 0)
    left -= _PORTRAIT_ROWS if sheet.portrait else 0
    for kind in kinds:
        groups = [
            sum(_rows_of(score) for score in map(sheet.score, traits) if score.value or with_zeros)
            for _, traits in grouped(sheet.catalog.traits_of(kind))
        ]
        if len(groups) == 1:
            left -= ceil(groups[0] / _COLUMNS)
        else:
            left -= sum(max(groups[start : start + _COLUMNS]) for start in range(0, len(groups), _COLUMNS))
    return left


def _rows_of(score: Score) -> int:
    return ceil(len(score.trait.name + score.speciality) / _LETTERS_IN_A_COLUMN)


def _rows_of_lists(lists: list[Listing]) -> int:
    """Return the height of the shortest columns that hold them, with the margin above."""
    blocks = [rows for listing in lists for rows in _blocks(listing)]
    heights = range(max(blocks, default=0), sum(blocks) + 1)
    return next(height for height in heights if _columns_taken(blocks, height) <= _COLUMNS) + _HEADING_ROWS


def _blocks(listing: Listing) -> list[int]:
    """Count the rows of each part that print.css never splits: a short list, or a long one's start, lines and end."""
    texts = (f"{line.name} {line.note} {line.number or ''}" for line in listing.lines)
    rows = [_rows_of_text(text, _LETTERS_IN_A_LIST) for text in texts]
    if len(rows) <= _LINES_OF_A_SHORT_LIST:
        return [_HEADING_ROWS + sum(rows)]
    return [_HEADING_ROWS + rows[0], *rows[1:-2], sum(rows[-2:])]


def _columns_taken(blocks: list[int], height: int) -> int:
    columns, filled = 1, 0
    for rows in blocks:
        if filled + rows > height:
            columns, filled = columns + 1, 0
        filled += rows
    return columns


def _rows_of_text(text: str, letters: int) -> int:
    return sum(len(wrap(paragraph, letters)) or 1 for paragraph in text.splitlines())


def _shortened(text: str, rows: int) -> str:
    kept = []
    for paragraph in text.splitlines():
        lines = wrap(paragraph, _LETTERS_ACROSS) or [""]
        kept.append(" ".join(lines[:rows]))
        rows -= len(lines)
        if rows < 0:
            return "\n".join(kept).rstrip() + " […]"
    return text
