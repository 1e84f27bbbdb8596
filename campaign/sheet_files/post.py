"""Sheets typed as text: a forum post, Markdown, a plain note. Each row is read in the light of the title above it."""

import math
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import post_lines, sides, words
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.drafts import TextLine
from campaign.sheet_files.filing import Filer
from campaign.sheet_files.notation import is_prose, read_list_line, release
from campaign.sheet_files.post_names import Part, Splitter, name_in
from campaign.sheet_files.post_rows import Row, Rows
from campaign.sheet_files.post_secrets import without_secrets
from campaign.sheet_files.readers.amounts import amount_of
from campaign.sheet_files.sections import TOP, Holds, Section, section_of
from campaign.text.secrets import is_secret_title

_AFTER_NAME = re.compile(r"[|\t]|[,;](?=[^,;]{1,80}[:\d●•])")
_EXPORTED_TITLE = re.compile(r"\[u\].*\[/u\]\s*")
_PARTS_OF_A_LINE = words.NOTE.spellings | words.RATING.spellings | words.HEADINGS
_PROSE = {Holds.STORY, Holds.SECRETS}
_LOOKED_AHEAD = 50
_ALL_SECRET = gettext_noop(
    "%(where)s: a secret passage starts here, and no sheet stands outside it. Take off its mark or change its title."
)


def read_post(text: str, collector: Collector, begun: Filer | None = None) -> None:
    """`begun` is the sheet that the text goes on with, after its front matter."""
    public, passages = without_secrets(text, collector)
    every_row = list(Rows(public, collector))
    parts = Splitter(every_row, collector).parts(begun.sheet.values.get("name", "") if begun else "")
    if passages and not (parts or begun):
        raise Refusal(_ALL_SECRET, where=str(TextLine(max(passages, key=lambda span: len(span.words)).line)))
    starts = [(title or rows[0]).where.number if title or rows else 0 for rows, title in parts]
    marks = deque(_side_marks(every_row, parts, set(starts)))
    is_player = None
    for (rows, title), start, end in zip(parts, starts, [*starts[1:], math.inf], strict=False):
        filer, begun = begun or Filer(collector, TextLine(start)), None
        while marks and marks[0].where.number < start:
            is_player = sides.is_player_in(marks.popleft().title)
        if is_player is not None:
            filer.sheet.is_player = is_player
        if title:
            filer.name(name_in(title, collector), title.where)
        own = []
        while passages and passages[0].line < end:
            own.append(passages.popleft())
        filer.doubts_prose_after = next((each.line for each in own if each.title and each.line > start), math.inf)
        SheetReader(rows, filer).read()
        for passage in own:
            filer.secret(passage.title, passage.words, TextLine(passage.line))
        filer.finish()


def _side_marks(rows: list[Row], parts: list[Part], starts: set[int]) -> Iterator[Row]:
    """A title such as `NPCs` gives its side to the next sheets only if it stands between sheets, not inside one."""
    level = max((len(title.style) for _, title in parts if title and title.style.startswith("#")), default=0)
    first = min(starts, default=0)
    for row, below in pairwise(rows):
        if not row.style or row.field or row.where.number in starts or fold(row.title) in words.IDENTITY_LABELS:
            continue
        outranks = row.style.startswith("#") and len(row.style) < level
        is_between = not level and (below.where.number in starts or below.style.startswith("#"))
        if (outranks or is_between or row.where.number < first) and sides.is_player_in(row.title) is not None:
            yield row


@dataclass
class _Entry:
    """A line of a list, whose note may go on in the next rows."""

    row: Row
    notes: list[str] = field(default_factory=list)


class SheetReader:
    def __init__(self, rows: list[Row], filer: Filer) -> None:
        self.rows, self.filer, self.collector = rows, filer, filer.collector
        self.section, self.is_named = TOP, False
        self.title: Row | None = None
        # The title, until it has gone into a text. It is listed if it named no list either.
        self.unused: Row | None = None
        self.entry: _Entry | None = None
        self.is_exported = False

    def read(self) -> None:
        for index, row in enumerate(self.rows):
            if self.is_exported and row.is_bullet:
                name, number, note = read_list_line(row.raw.lstrip().removeprefix("- ").removeprefix("[*]"))
                self.filer.headings.add(self.section.heading)
                self.collector.keep(self.filer.sheet, self.section.heading, name, number, note, row.where)
            elif section := self._opened(row, self.rows[index + 1 : index + _LOOKED_AHEAD]):
                self._enter(section, row, self.rows[index + 1 : index + 2])
            elif self.entry and self._goes_on(self.entry.row, row):
                self.entry.notes.append(release(f"{row.label}: {row.text}" if row.field else row.text))
            else:
                if self._ends_section(row):
                    self._enter(TOP)
                is_aside = self._is_aside(row)
                self._close_entry()
                if is_aside:
                    self.filer.prose(self.section if self.section.is_strange else TOP, release(row.text), row.where)
                else:
                    self._read(row)
        self._enter(TOP)

    def _opened(self, row: Row, following: list[Row]) -> Section | None:
        if self._is_exported(row, following[:1]):
            title = release(post_lines.unmarked(row.raw))
            return Section(Holds.LINES, title, title)
        if row.field or row.cells:
            return None
        section = section_of(row.title, self.filer.vocabulary)
        is_known = section.holds is not Holds.UNKNOWN
        # A few bare words above a sentence are its title.
        is_bare = not (row.is_bullet or self.section.is_list) and row.title.count(" ") < 3 and row.title[-1:].isalpha()
        is_bare = is_bare and any(is_prose(below.text) and ":" not in below.text for below in following[:1])
        if ":" in row.title or self.filer.labels(row.text) or not (is_known or row.style or is_bare):
            return None
        if self.title and (self.section.is_list or self.section.holds in _PROSE):
            above = self.title.style
            is_deeper = row.style.startswith("#") and above.startswith("#") and len(row.style) > len(above)
            if is_deeper and self.section.holds in {Holds.POWERS, Holds.SECRETS}:
                return None
            is_part = is_deeper or (row.style != above and not row.style.startswith("#"))
            if is_part and not is_known and self.section.holds is not Holds.STORY:
                return None
        under = takewhile(lambda below: not below.style, following)
        return self.filer.judged(section, (label for below in under for label in self.filer.labels(below.text)))

    def _is_exported(self, row: Row, following: list[Row]) -> bool:
        """A list as Paravent writes it is read to the letter, whatever its lines look like."""
        if not (following and following[0].raw.startswith("- ") and _EXPORTED_TITLE.fullmatch(row.raw)):
            return False
        named = self.collector.list_named(release(post_lines.unmarked(row.raw)))
        has_head = {"is_player", "entelechie", "max_vitality"} <= self.filer.sheet.values.keys()
        return bool(named and named.is_marked) or (has_head and (bool(named) or self._holds(row) is not Holds.TRAITS))

    def _holds(self, row: Row) -> Holds:
        return section_of(row.title, self.filer.vocabulary).holds

    def _enter(self, section: Section, title: Row | None = None, following: list[Row] | None = None) -> None:
        self._close_entry()
        if self.unused and self.section.heading not in self.filer.headings:
            self.collector.leave(self.unused.where, self.unused.title)
        self.section, self.title = section, title
        self.is_exported = bool(title and self._is_exported(title, following or []))
        is_plain = section.holds in {Holds.TRAITS, Holds.GEAR, Holds.SECRETS} or self.collector.meaning(section.title)
        self.unused = None if is_plain else title

    def _goes_on(self, first: Row, row: Row) -> bool:
        if row.style or row.cells or row.field == "name" or self._ends_section(row, in_entry=True):
            return False
        if first.style or first.field or row.indent > first.indent:
            return True
        if row.is_bullet or row.after_gap:
            return False
        labels = self.filer.labels(row.text)
        is_part = fold(row.label or row.text.partition(":")[0]) in _PARTS_OF_A_LINE or (
            labels and all(map(self.filer.is_rating, labels))
        )
        return (self.section.holds is Holds.POWERS and bool(is_part)) or (
            row.text.endswith(".") and ":" not in row.text and not labels
        )

    def _is_aside(self, row: Row) -> bool:
        """A paragraph that stands apart from a list's bullets is not one more of them."""
        follows_bullet = self.section.is_list and self.entry and self.entry.row.is_bullet and not row.is_bullet
        is_story = row.after_gap and post_lines.is_story(row.text) and not post_lines.is_marked_secret(row.text, "")
        return bool(follows_bullet and is_story and not (row.field or row.cells))

    def _ends_section(self, row: Row, in_entry: bool = False) -> bool:
        holds = self.section.holds
        if row.field:
            return row.field != "name" and not (in_entry and row.field == "description" and not row.after_gap)
        if holds is Holds.SECRETS and not self.title:
            return row.after_gap or bool(self.filer.labels(row.text)) or ":" in row.text
        titled = self.filer.titled(row.text)
        news = [label for label in self.filer.labels(titled[1] if titled else row.text) if self.filer.is_news(label)]
        is_loose = not (self.title and self.title.style.startswith("#"))
        if holds in _PROSE:
            return bool(news) or (holds is Holds.STORY and is_loose and row.after_gap and not self.unused)
        if not self.section.is_list or row.is_bullet:
            return False
        if holds is Holds.GEAR and is_loose and self.entry and self.entry.row.is_bullet:
            return True
        return (row.after_gap or holds is not Holds.POWERS) and not all(map(self.filer.is_sphere, news))

    def _read(self, row: Row) -> None:
        section, filer = self.section, self.filer
        if row.field == "name" and not self.is_named and not row.cells:
            name, *rest = _AFTER_NAME.split(row.text.lstrip("|\t "), maxsplit=1)
            filer.name(release(name), row.where)
            self.is_named = True
            self._enter(TOP)
            self._rest("".join(rest), row)
        elif row.field in words.ONE_WORD:
            value, _, after = row.text.partition("|")
            self.collector.take(filer.sheet, row.label, release(value.strip()), row.where)
            self._rest(after, row)
        elif row.field and row.field != "name":
            section = section_of(release(row.label), filer.vocabulary)
            filer.under(TOP, section, row.text, row.where)
            self.section = section if section.holds is Holds.SECRETS and not row.style else TOP
        elif section.holds in _PROSE:
            self._prose(row)
        elif row.cells:
            self._cells(row)
        elif section.is_list or (section.holds is Holds.UNKNOWN and row.is_bullet and not filer.labels(row.text)):
            self.entry = _Entry(row)
        elif section.holds is Holds.UNKNOWN and ":" not in row.text and not filer.labels(row.text):
            self._prose(row)
        else:
            filer.text(section, row.text if not row.field else f"{row.label}: {row.text}", row.where)

    def _rest(self, text: str, row: Row) -> None:
        if any(map(str.isalnum, text)):
            self.filer.text(TOP, text.strip(), row.where)

    def _prose(self, row: Row) -> None:
        if self.unused:
            self.filer.prose(self.section, self.unused.title, self.unused.where)
        self.unused = None
        self.filer.prose(self.section, release(f"{row.label}: {row.text}" if row.field else row.text), row.where)

    def _cells(self, row: Row) -> None:
        """A table has its labels in its header, or down its first column."""
        filer = self.filer
        cells = [(above, release(cell)) for above, cell in row.cells if cell]
        for above, cell in [each for each in cells if is_secret_title(each[0]) and not filer.is_rating(each[0])]:
            filer.secret(release(above), cell, row.where)
            cells.remove((above, cell))
        values = [cell for _, cell in cells if amount_of(cell)]
        if len(values) == len(cells) or sum(filer.is_rating(above) for above, _ in cells) > 1:
            for above, cell in cells:
                if self.collector.meaning(above) == "name" and not self.is_named:
                    filer.name(cell, row.where)
                else:
                    filer.text(self.section, f"{above}: {cell}", row.where)
        elif (
            len(values) == 1
            and cells[0][1] != values[0]
            and not filer.labels(" | ".join(cell for _, cell in cells[2:]))
        ):
            notes = [(above, cell) for above, cell in cells[1:] if cell != values[0]]
            if len(notes) == 1 and fold(notes[0][0]) in words.SPECIALITY.spellings:
                values[0] += f" ({notes.pop()[1]})"
            filer.rating(self.section, cells[0][1], values[0], row.where, ", ".join(cell for _, cell in notes))
        elif self.section.holds is not Holds.TRAITS and len(cells) > 1 and not values and not filer.labels(cells[0][1]):
            filer.line(self.section, cells[0][1], None, ", ".join(cell for _, cell in cells[1:]), row.where)
        elif not filer.labels(row.text):
            filer.labelled(self.section, cells[0][1], ", ".join(cell for _, cell in cells[1:]), row.where)
        else:
            filer.text(self.section, row.text, row.where)

    def _close_entry(self) -> None:
        if entry := self.entry:
            self.entry, row = None, entry.row
            if entry.notes or row.style or self.section.holds is Holds.UNKNOWN:
                name, number, note = post_lines.entry(row.text)
                self.filer.line(self.section, name, number, "\n".join(filter(None, (note, *entry.notes))), row.where)
            else:
                self.filer.text(self.section, row.text, row.where)
