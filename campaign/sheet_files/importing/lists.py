"""Where the lines of a file go in a campaign's lists. Nothing is written here."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from copy import copy
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext

from campaign import limits
from campaign.models import Campaign, Heading, Line
from campaign.names import fold
from campaign.sheet_files import words
from campaign.sheet_files.decoding import plain
from campaign.sheet_files.drafts import Kept, SheetDraft, Unread
from campaign.sheet_files.words import OTHER


class Filed(NamedTuple):
    """A line as it would be saved, and as it is stored if the character has it already."""

    line: Kept
    stored: Line | None = None


class LineChanges:
    def __init__(self, campaign: Campaign, headings: dict[str, Heading]) -> None:
        self._campaign, self._stored = campaign, headings
        self.headings = dict(headings)
        self._keys = {heading.pk: key for key, heading in headings.items()}
        retired_first = sorted(headings.values(), key=lambda heading: not heading.retired)
        self._named = {fold(name): heading for heading in retired_first for name in heading.names.values()}
        self._fold = cache(fold)
        self.unread: list[Unread] = []

    def new_headings(self, filed: Iterable[Filed], titles: Iterable[str]) -> list[Heading]:
        """Those that get a line, in the order of the file's `titles`."""
        used = {each.line.heading for each in filed} - self._stored.keys()
        places = {fold(title): place for place, title in enumerate(titles)}
        found = [heading for key, heading in self.headings.items() if key in used]
        found.sort(key=lambda heading: places.get(fold(heading.name), len(places)))
        last = max((heading.order for heading in self._stored.values()), default=0)
        for order, heading in enumerate(found, last + 1):
            heading.order = order
        return found

    def changes(self, draft: SheetDraft, stored: list[Line]) -> list[Filed]:
        """What the file does not state stays as it is, and so does a line's being for the GM alone."""
        lines = []
        for line in draft.lines:
            if heading := self._heading(line.heading) or self._heading(str(OTHER)):
                lines.append(line._replace(heading=heading.key))
            else:
                self.unread.append(no_room(draft, str(line)))
        matches, held, found = self._matches(lines, stored), Counter(row.gm_only for row in stored), []
        for index, line in enumerate(lines):
            if old := matches.get(index):
                was = self._as_kept(old)
                now = _updated(was, line)
                found += [Filed(now, copy(old))] if now != was else []
            elif held[line.gm_only] < limits.LINES:
                held[line.gm_only] += 1
                found.append(Filed(line))
            else:
                self.unread.append(no_room(draft, str(line)))
        return found

    def _matches(self, lines: list[Kept], stored: list[Line]) -> dict[int, Line]:
        """By name: in the same list first, then wherever the GM has moved it."""
        likenesses: tuple[Callable[[Kept], Hashable], ...] = (
            lambda line: (line.heading, line.gm_only),
            lambda line: line.heading,
            lambda _: None,
        )
        matches: dict[int, Line] = {}
        free = {row.pk: row for row in stored if not self._stored[self._keys[row.heading_id]].retired}
        for likeness in likenesses if free else ():
            waiting: dict[Hashable, deque[int]] = defaultdict(deque)
            for pk, row in free.items():
                waiting[self._fold(row.name), likeness(self._as_kept(row))].append(pk)
            for index, line in enumerate(lines):
                if index not in matches and (pks := waiting.get((self._fold(line.name), likeness(line)))):
                    was = self._as_kept(free[pks[0]])
                    # A namesake that the GM keeps apart is not the player's line, if their notes differ.
                    if line.gm_only or not was.gm_only or _updated(was, line).note == was.note:
                        matches[index] = free.pop(pks.popleft())
        return matches

    def _as_kept(self, row: Line) -> Kept:
        return Kept(self._keys[row.heading_id], row.name, row.number, row.note, row.gm_only)

    def _heading(self, wanted: str) -> Heading | None:
        """None for a list that is retired, or one too many."""
        if wanted not in self._stored and wanted in words.LISTS:
            wanted = str(words.LISTS[wanted])
        heading = self._stored.get(wanted) or self._named.get(self._fold(wanted))
        if heading is None:
            known = (word for word in (OTHER, words.ROTES, *words.LISTS.values()) if wanted in word[:2])
            french, english, _ = next(known, words.Word(wanted, wanted))
            if not fold(wanted) or len(wanted) > limits.NAME or len(self.headings) >= limits.HEADINGS:
                return None
            heading = self._named.get(fold(french)) or self._named.get(fold(english))
            heading = heading or Heading(campaign=self._campaign, name_fr=french, name_en=english)
            self.headings[heading.key] = self._named[fold(french)] = self._named[fold(english)] = heading
        return None if heading.retired else heading


def _updated(was: Kept, line: Kept) -> Kept:
    number = was.number if line.number is None else line.number
    note = was.note if line.note.split() in ([], plain(was.note).split()) else line.note
    return was._replace(number=number, note=note, gm_only=was.gm_only or line.gm_only)


def no_room(draft: SheetDraft, text: str) -> Unread:
    return Unread(gettext("%(name)s, no room left on the sheet") % {"name": draft.name}, text)
