"""Where each sheet of a post starts, and whose it is."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from campaign import limits
from campaign.models import Trait
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import post_lines, sides, words
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.filing import WORDED
from campaign.sheet_files.post_rows import Row
from campaign.sheet_files.sections import Holds, section_of

# What a forum writes around a post. It is matched against folded text.
_FORUM = re.compile(
    r"(?:re|sujet|subject|topic|author|auteur|username|pseudo|posts|messages?|joined|inscription|inscrit le|"
    r"date d'inscription|registered|posted|poste le) ?:|(?:originally )?posted (?:by|on|at) |poste (?:par|le) |"
    r"(?:post |message )?(?:by|par) .{1,60}(?:»|\d:\d\d)|last edited|derniere (?:edition|modification)|"
    r".{1,60} (?:wrote|a ecrit) ?:$|.{0,40}\d{4}.{0,6}\d:\d\d.{0,12}$"
)
_SHEET = (
    r"(?:(?:character |npc )?sheet|\w+ (?:file|dossier|profile)(?= ?:)|dossier(?= ?:)|"
    r"(?:fiche|feuille)(?: de (?:personnage|perso|pnj))?)"
)
_SHEET_OF = re.compile(
    rf"(?:re ?: ?)?(?:\[[^\]]*\] ?)?(?:{_SHEET}(?: for | of | de | d['’]| ?[:–—-] ?)(?!perso)(.+)|"
    rf"(.+?)(?:['’]s| ?[:–—-]) {_SHEET})",
    re.IGNORECASE,
)
_NO_NAME = re.compile(rf".*\b{_SHEET}|mage\W+(?:the |l')ascension.*|m20|(?:hello|hi|bonjour|salut)\b.*|.*[!?]")
_EPITHET = re.compile(r" [·•|—–] (?=\D{4})|, (?=(?:the|la|le) )", re.IGNORECASE)
# A title with one of these words is a part of a sheet, even where it has ratings of its own.
_PART = re.compile(
    r"\b(?:familiar|familier|pet|companion|compagnon|forme?|combat|plot|hooks|intrigues?|goals|notes|relations\w*|"
    r"roleplaying|tactics|stats|truth|locations|lieux)\b"
)
_TOO_EARLY = gettext_noop("%(where)s: these values come before any name. Start each sheet with its name.")


class Part(NamedTuple):
    """The rows of one sheet. `title` is the one that is taken for its name, if no label gives it."""

    rows: list[Row]
    title: Row | None = None


class Splitter:
    def __init__(self, rows: Iterable[Row], collector: Collector) -> None:
        self.collector, self.rows = collector, list(rows)
        traits = collector.vocabulary.traits
        self.spheres = {f"value.{key}" for key, trait in traits.items() if trait.kind == Trait.Kind.SPHERE}

    def parts(self, name: str = "") -> list[Part]:
        """With a `name`, the first part goes on with the sheet of that name."""
        starts = self._name_rows()
        if name:
            starts = [0, *(index for index in starts if fold(self.rows[index].text) != fold(name))]
            return self._between(starts)
        return self._by_label(starts) if starts else self._by_title()

    def _between(self, starts: list[int]) -> list[Part]:
        return [Part(self._without_forum(self.rows[start:end])) for start, end in pairwise([*starts, len(self.rows)])]

    def _rated(self, rows: Iterable[Row]) -> list[str]:
        meaning = self.collector.meaning
        found: list[str] = []
        for row in rows:
            text = row.text.partition(":")[2] if ":" in row.text and not row.field else ""
            pairs = (pair for part in (row.text, text) for _, pairs in post_lines.cut(part, meaning) for pair in pairs)
            labels = [label for label, _ in pairs] + [label for label, _ in row.cells]
            found += {known for label in labels if (known := meaning(label)) and known not in WORDED}
        return found

    def _holds(self, row: Row) -> Holds:
        return section_of(row.title, self.collector.vocabulary).holds

    def _name_rows(self) -> list[int]:
        """In a list, `Name:` may name a rote or a bag. It starts a sheet there only if more than spheres follow."""
        found = [index for index, row in enumerate(self.rows) if row.field == "name" and not row.cells]
        starts, in_list = found[:1], False
        for (before, index), end in zip(pairwise(found), [*found[2:], len(self.rows)], strict=False):
            titles = (self._holds(row) for row in reversed(self.rows[before:index]) if not row.field)
            last = next((holds for holds in titles if holds is not Holds.UNKNOWN), None)
            in_list = last in {Holds.LINES, Holds.POWERS, Holds.GEAR} if last else in_list
            if self.rows[index].is_bullet and not self.rows[found[0]].is_bullet:
                continue
            if not in_list or set(self._rated(self.rows[index:end])) - self.spheres:
                starts.append(index)
                in_list = False
        return starts

    def _by_label(self, starts: list[int]) -> list[Part]:
        early: list[Row] = []
        for row in self._without_forum(self.rows[: starts[0]]):
            is_rated = bool(row.field or self._rated([row]))
            if is_rated and len(starts) > 1:
                raise Refusal(_TOO_EARLY, where=str(row.where))
            if len(starts) == 1 and (early or is_rated or ": " in row.text or self._holds(row) is not Holds.UNKNOWN):
                early.append(row)
            else:
                self.collector.leave(row.where, row.title)
        first, *others = self._between(starts)
        return [Part(early + first.rows), *others]

    def _by_title(self) -> list[Part]:
        first = next((index for index, row in enumerate(self.rows) if row.field or self._rated([row])), None)
        if first is None:
            for row in self.rows:
                self.collector.leave(row.where, row.title)
            return []
        if len(starts := self._cast()) > 1:
            for row in self.rows[: starts[0]]:
                self.collector.leave(row.where, row.title)
            return self._titled(starts)
        start = self._first_title(self.rows[:first])
        if start is None:
            return [Part(self.rows)]
        for row in self.rows[:start]:
            self.collector.leave(row.where, row.title)
        later = [index for index in range(first, len(self.rows)) if self._is_like(self.rows[index], self.rows[start])]
        spans = pairwise([*later, len(self.rows)])
        starts = [start, *(index for index, end in spans if self._rated(self.rows[index + 1 : end]))]
        return self._titled(starts)

    def _titled(self, starts: list[int]) -> list[Part]:
        spans = pairwise([*starts, len(self.rows)])
        return [Part(self._without_forum(self.rows[index + 1 : end]), self.rows[index]) for index, end in spans]

    def _cast(self) -> list[int]:
        """The headings that name several sheets: those where the traits start again, and their peers, rated or not."""
        rows = self.rows
        levels = {index: len(row.style) for index, row in enumerate(rows) if row.style.startswith("#")}
        uses = Counter(rows[index].title for index in levels)
        parents, above = dict[int, int | None](), list[int]()
        for index, level in levels.items():
            above = [each for each in above if levels[each] < level]
            parents[index] = above[-1] if above else None
            above.append(index)
        heads = [index for index in levels if uses[rows[index].title] == 1 and self._names_somebody(rows[index])]
        rated, seen, starts_again = list[int](), set[str](), False
        for index, end in pairwise([*heads, len(rows)]):
            # Rotes quote spheres, so those tell nothing.
            if traits := set(self._rated(rows[index + 1 : end])) - self.spheres:
                repeats = 2 * len(traits & seen) >= len(traits)
                if not rated or repeats or levels[index] <= levels[rated[-1]]:
                    rated.append(index)
                seen, starts_again = seen | traits, starts_again or repeats
        # Where `Attributes` is a peer of the name, an unknown heading is another section more often than a person.
        flat = {level for index, level in levels.items() if self._holds(rows[index]) is Holds.TRAITS}
        families = {(parents[index], levels[index]) for index in rated if levels[index] not in flat}
        peers = [index for index in heads if (parents[index], levels[index]) in families]
        # `## Early Life` under `# Ada` is a section, but `## Roche` under `# NPCs` is somebody.
        groups = (rows[parent].title for parent, _ in families if parent is not None)
        is_cast = starts_again or any(sides.is_player_in(title) is not None for title in groups)
        return sorted({*rated, *peers}) if is_cast else []

    def _names_somebody(self, row: Row) -> bool:
        title = fold(row.title)
        is_part = _PART.search(title) or title in words.IDENTITY_LABELS or self.collector.meaning(title)
        is_group = sides.without_mark(row.title)[1] is None and sides.is_player_in(title) is not None
        return self._could_name(row) and not is_part and (not is_group or self._holds(row) is Holds.SECRETS)

    def _first_title(self, rows: list[Row]) -> int | None:
        """One that says whose sheet it is; else a marked one; else the first line that the forum did not write."""
        after_forum = max((index + 1 for index, row in enumerate(rows) if _is_forum(row)), default=0)
        fitting = [index for index in range(after_forum, len(rows)) if self._could_name(rows[index])]
        marked = [index for index in fitting if rows[index].style]
        said = [index for index, row in enumerate(rows) if _owner(row)]
        if len(marked) > 1 and rows[marked[-1]].style[0] == "#" and (rated := self._rated(self.rows)):
            # Under "# The party", the same first trait comes back after each "## Name".
            alike = sum(self._is_like(row, rows[marked[-1]]) for row in self.rows)
            marked = marked[-1:] if 1 < alike == rated.count(rated[0]) else marked
        return next(iter(said[-1:] + marked + fitting), None)

    def _could_name(self, row: Row) -> bool:
        title = row.title
        if not 0 < len(title) <= limits.NAME or ":" in title or row.style == ":" or row.field:
            return False
        # A heading that opens a secret passage is gone by now, so one that is left is a name, such as `Le Conteur`.
        is_free = self._holds(row) is Holds.UNKNOWN or (self._holds(row) is Holds.SECRETS and row.style[:1] == "#")
        return is_free and not _NO_NAME.fullmatch(fold(title)) and not self._rated([row])

    def _is_like(self, row: Row, title: Row) -> bool:
        if _owner(title):
            return bool(_owner(row)) and not _is_forum(row)
        return title.style.startswith("#") and row.style == title.style and self._could_name(row)

    def _without_forum(self, rows: list[Row]) -> list[Row]:
        for row in filter(_is_forum, rows):
            self.collector.leave(row.where, row.title)
        return [row for row in rows if not _is_forum(row)]


def name_in(title: Row, collector: Collector) -> str:
    name, *epithet = _EPITHET.split(_owner(title) or title.title, maxsplit=1)
    if epithet and sides.without_mark(title.title)[1] is not None:
        name = title.title  # In `Roche — NPC`, it gives the side.
    elif epithet:
        collector.leave(title.where, epithet[0])
    return collector.guess_name(name, title.where)


def _owner(row: Row) -> str:
    found = _SHEET_OF.fullmatch(row.title) if len(row.title) <= 2 * limits.NAME and not row.field else None
    return (found[1] or found[2]).strip() if found else ""


def _is_forum(row: Row) -> bool:
    return not row.field and not row.is_bullet and len(row.text) < 200 and bool(_FORUM.match(fold(row.text)))
