"""What must hold between the parts of a campaign file, once each has the right shape."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import UniqueConstraint

from campaign.journal.invariants import Problem
from campaign.models import Entry, Picture
from campaign.models.declarations import KEY_IN_USE, NO_SUCH_KEY, UNKNOWN, Model
from campaign.models.journal import EVERYONE, GM_ONLY
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Json
from rolls.campaign_file.entries import FileEntry
from rolls.campaign_file.faults import FileFault, Place, Step
from rolls.campaign_file.layout import FORMATS, FileRow, RowFormat

# Audiences and addresses use these words where a key could stand.
RESERVED = (EVERYONE, GM_ONLY, "new", "import")
# It says where each stored row stands in the file, by the row's model and primary key.
Places = dict[tuple[Model, int], Place]


def verify(file: Json) -> "JournalLinks":
    """Check what must hold for the rows to be saved at all, and return what is left to check against the journal."""
    pictures = [FileRow(("pictures", rank), members) for rank, members in enumerate(file["pictures"])]
    rows = {Picture: pictures} | {model: list(each.rows_in(file)) for model, each in FORMATS.items()}
    keys = {model: {row.members.get("key") for row in found} for model, found in rows.items()}
    _require_unique(pictures, ("key",))
    for model, row_format in FORMATS.items():
        for names in _unique_sets(row_format):
            _require_unique(rows[model], names, owner=row_format.owner, bare=row_format.declared.bare)
    entries = {}
    for model, row_format in FORMATS.items():
        for row in rows[model]:
            for target, key, place in _references(row_format, row):
                if target is Entry:
                    entries[key] = place
                elif key not in keys[target]:
                    raise no_such_key(key, *place)
        if flaws := row_format.declared.flaws:
            for owner, siblings in groupby(rows[model], attrgetter("owner")):
                for refusal, steps in flaws([row.members for row in siblings]):
                    raise FileFault(refusal, *owner, row_format.declared.name, *steps)
    return JournalLinks([character["key"] for character in file["characters"]], entries)


def refuse_damage(problems: Iterable[Problem], places: Places) -> None:
    """Refuse the first problem that no version of Paravent could have stored, at its place in the file."""
    for problem in problems:
        if problem.strict:
            field = [] if problem.field == NON_FIELD_ERRORS else [problem.field]
            raise FileFault(problem.refusal, *places.get((type(problem.row), problem.row.pk), ()), *field)


def key_in_use(key: str, *place: Step) -> FileFault:
    return FileFault(Refusal(KEY_IN_USE, key=key), *place)


def no_such_key(key: str, *place: Step) -> FileFault:
    return FileFault(Refusal(NO_SUCH_KEY, key=key), *place)


def _unique_sets(row_format: RowFormat) -> set[tuple[str, ...]]:
    constraints = (each for each in row_format.model._meta.constraints if isinstance(each, UniqueConstraint))
    sets = {tuple(each.fields) for each in constraints if not each.condition and row_format.owner}
    return sets | {(row_format.owner, "key")} if "key" in row_format.fields else sets


def _require_unique(rows: list[FileRow], names: tuple[str, ...], *, owner: str = "", bare: str = "") -> None:
    """Empty links count as equal here: a clue that everyone knows is listed once."""
    members, found = [name for name in names if name not in (owner, "campaign")], set()
    for row in rows:
        values = (row.owner if owner in names else (), *map(row.members.get, members))
        if values in found or row.members.get("key") in RESERVED:
            if len(members) == 1 and not bare:
                raise key_in_use(row.members[members[0]], *row.place, *members)
            raise FileFault(Refusal(gettext_noop("This is already in the list.")), *row.place)
        found.add(values)


def _references(row_format: RowFormat, row: FileRow) -> Iterator[tuple[Model, str, Place]]:
    for name, target in row_format.links.items():
        if key := row.members.get(name):
            yield target, key, row_format.place_of(row, name)
    for name, held in row_format.holds.items():
        value, place = row.members[name], row_format.place_of(row, name)
        if getattr(value, held.own_key, None):
            raise FileFault(Refusal(UNKNOWN), *place, held.own_key)
        for path, target in held.names.items():
            for key, inner_place in _keys_at(value, path.split(".") if path else [], place):
                yield target, key, inner_place


def _keys_at(value: Any, steps: list[str], place: Place) -> Iterator[tuple[str, Place]]:
    if value and not steps:
        yield value, place
    elif value and steps[0] == "*":
        for rank, item in enumerate(value):
            yield from _keys_at(item, steps[1:], (*place, item if isinstance(value, dict) else rank))
    elif value:
        inner = value.get(steps[0]) if isinstance(value, dict) else getattr(value, steps[0])
        yield from _keys_at(inner, steps[1:], (*place, steps[0]))


class JournalLinks:
    """The keys that link the journal to the table, and entries to each other. They are checked as it goes by."""

    def __init__(self, characters: list[str], entries: dict[str, Place]) -> None:
        self._awaited, self._audiences = entries, {EVERYONE, GM_ONLY, *characters}
        self._stray: Refusal | None = None
        # For each undo that is still to come, this holds the places and keys of the entries that it took back.
        self._undone: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)

    def see(self, place: int, line: FileEntry) -> list[str]:
        """Return the keys of the earlier entries that this one took back."""
        # A character who was written to may be gone since, and then only the entry names it.
        if line.audience not in self._audiences and f'"key": "{line.audience}"' not in json.dumps(line.facts):
            self._stray = self._stray or no_such_key(line.audience, "journal", place, "audience")
        if line.key in RESERVED:
            self._stray = self._stray or key_in_use(line.key, "journal", place, "key")
        self._audiences.add(line.audience)
        self._awaited.pop(line.key, None)
        undone = self._undone.pop(line.key, []) if line.kind == "undo" else []
        if line.undone_by:
            self._undone[line.undone_by].append((place, line.key))
        return [key for _, key in undone]

    def require_all_met(self) -> None:
        if self._stray:
            raise self._stray
        for key, place in self._awaited.items():
            raise no_such_key(key, *place)
        for key, undone in self._undone.items():
            raise no_such_key(key, "journal", undone[0][0], "undone_by")
