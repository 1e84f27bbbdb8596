"""The keys that tie the journal to the table, and entries to each other. They are checked as the journal goes by."""

import json
from collections import defaultdict

from campaign.models.journal import EVERYONE, GM_ONLY
from campaign.refusal import Refusal
from rolls.campaign_file.coherence import no_such_key
from rolls.campaign_file.entries import Line
from rolls.campaign_file.rows import Part


class Ties:
    def __init__(self, table: Part) -> None:
        fights = enumerate(table["fights"])
        self._starts = {fight["started_by"]: place for place, fight in fights if fight["started_by"]}
        self._audiences = {EVERYONE, GM_ONLY, *(character["key"] for character in table["characters"])}
        self._stray: Refusal | None = None
        # By the key of an undo that is still to come: the places and keys of the entries that it took back.
        self._undone: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)

    def see(self, place: int, line: Line) -> list[str]:
        """Gives the keys of the earlier entries that this one took back."""
        # A character who was written to may be gone since, and then only the entry names it.
        if line.audience not in self._audiences and f'"key": "{line.audience}"' not in json.dumps(line.facts):
            self._stray = self._stray or no_such_key(line.audience, "journal", place, "audience")
        self._audiences.add(line.audience)
        self._starts.pop(line.key, None)
        undone = self._undone.pop(line.key, []) if line.kind == "undo" else []
        if line.undone_by:
            self._undone[line.undone_by].append((place, line.key))
        return [key for _, key in undone]

    def require_all_met(self) -> None:
        if self._stray:
            raise self._stray
        for key, place in self._starts.items():
            raise no_such_key(key, "fights", place, "started_by")
        for key, undone in self._undone.items():
            raise no_such_key(key, "journal", undone[0][0], "undone_by")
