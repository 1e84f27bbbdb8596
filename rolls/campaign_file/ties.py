"""What names an entry by its key. It is checked as the journal goes by, without keeping every key."""

from collections import defaultdict

from rolls.campaign_file.coherence import no_such_key
from rolls.campaign_file.entries import Line
from rolls.campaign_file.rows import Part


class Ties:
    def __init__(self, table: Part) -> None:
        fights = enumerate(table["fights"])
        self._starts = {fight["started_by"]: place for place, fight in fights if fight["started_by"]}
        # By the key of an undo that is still to come: the places and keys of the entries that it took back.
        self._undone: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)

    def see(self, place: int, line: Line) -> list[str]:
        """Gives the keys of the earlier entries that this one took back."""
        self._starts.pop(line.key, None)
        undone = self._undone.pop(line.key, []) if line.kind == "undo" else []
        if line.undone_by:
            self._undone[line.undone_by].append((place, line.key))
        return [key for _, key in undone]

    def require_all_met(self) -> None:
        for key, place in self._starts.items():
            raise no_such_key(key, "fights", place, "started_by")
        for key, undone in self._undone.items():
            raise no_such_key(key, "journal", undone[0][0], "undone_by")
