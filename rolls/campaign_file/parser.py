"""From untrusted bytes to the sound parts of a campaign file. Nothing here touches the database.

The members may come in any order, so the file is gone through once for its table, which is all but the journal and the
pictures' content, then once for each of those two. Only the table is ever held whole.
"""

import math
import os
from collections.abc import Iterator
from typing import IO, Any

from campaign import limits
from campaign.models import Campaign
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.new_campaign import starter_headings, starter_traits
from campaign.stored import Json
from rolls.campaign_file import entries, layout
from rolls.campaign_file.faults import FileFault, Step, checked
from rolls.campaign_file.steps import Steps
from rolls.campaign_file.window import HEAVIEST, TooHeavy, Window, encoding_of, pieces, values_in

TOO_LARGE = gettext_noop(
    "A campaign file takes at most %(limit)s MB. The command “import_campaign --any-size” reads more."
)
TOO_HEAVY = gettext_noop("There is too much here to read at once. The command “import_campaign --any-size” reads more.")
# Each row takes time, however little it holds.
_LIGHTEST = 10
_NO_CAMPAIGN = gettext_noop(
    "This is not a Paravent campaign file. To bring in characters, open a campaign and go to Sheets."
)


def require_size(size: int) -> None:
    if size > limits.CAMPAIGN_FILE_MB * limits.MEGABYTE:
        raise Refusal(TOO_LARGE, limit=limits.CAMPAIGN_FILE_MB)


class FileReader:
    def __init__(self, source: IO[bytes], *, any_size: bool = False) -> None:
        self._source, self._size = source, source.seek(0, os.SEEK_END)
        if not any_size:
            require_size(self._size)
        self._any_size = any_size
        # The table may still grow by this weight.
        self._room = math.inf if any_size else HEAVIEST
        self._encoding = ""
        # This says where each member stands among the others. Of two with one name, the last counts.
        self._ranks: dict[str, int] = {}
        # `rows` has given about this much of the file.
        self.bytes_given = 0

    @property
    def share_done(self) -> float:
        return self.bytes_given / self._size

    def table(self) -> Steps[Json]:
        """Return the table with its defaults, an empty journal and empty pictures. Call this before `rows`."""
        self._encoding = yield from encoding_of(self._source)
        window = self._window()
        if window.peek().isalpha():  # It is most likely a table of sheets.
            raise Refusal(_NO_CAMPAIGN)
        try:
            file = (yield from self._outline(window)) if window.peek() == "{" else window.value()
        except TooHeavy:
            raise Refusal(_NO_CAMPAIGN) from None
        window.require_end()
        _recognise(file)
        table: Json = checked(layout.CAMPAIGN.validate_python, file)
        if table["format"] == 1:
            _upgrade(table)
        yield None
        return table

    def rows(self, wanted: str) -> Iterator[tuple[int, Any] | None]:
        """Yield a list's rows, unchecked, with their places, and None for each other row that is passed on the way."""
        window = self._window()
        for rank, _ in enumerate(window.names()):
            if window.peek() != "[":
                window.value()
            elif rank == self._ranks[wanted]:
                start = self._source.tell() - self.bytes_given
                for place in window.places():
                    row = window.value()
                    self.bytes_given = self._source.tell() - start
                    yield place, row
                return
            else:
                for _place in window.places():
                    window.value()
                    yield None

    def _window(self) -> Window:
        return Window(pieces(self._source, self._encoding), any_size=self._any_size)

    def _outline(self, window: Window) -> Steps[Json]:
        file: Json = {}
        path: list[Step] = []
        try:
            for rank, name in enumerate(window.names()):
                self._ranks[name], path = rank, [name]
                self._spend(window.last_weight())
                if window.peek() != "[":
                    file[name] = window.value()
                    self._spend(window.last_weight())
                    continue
                file[name] = []
                for place in window.places():
                    path = [name, place]
                    self._keep(file[name], name, window)
                    yield None
        except TooHeavy:
            if file.get("paravent") != "campaign" and not (path and path[0] in layout.MEMBERS):
                raise
            raise FileFault(Refusal(TOO_HEAVY), *path) from None
        return file

    def _keep(self, rows: list[Any], name: str, window: Window) -> None:
        row = window.value()
        if name == "journal":
            if not (isinstance(row, dict) and row.keys() >= entries.REQUIRED):
                self._spend(window.last_weight())  # It will be refused at its place, unless there is no end of them.
        elif name == "pictures" and isinstance(row, dict) and _is_plain_picture(row):
            rows.append(row | {"content": ""})
            self._spend(len(row["key"]))
        else:
            rows.append(row)
            self._spend(values_in(row) if isinstance(row, dict) else window.last_weight())

    def _spend(self, weight: int) -> None:
        self._room -= max(weight, _LIGHTEST)
        if self._room < 0:
            raise TooHeavy


def _is_plain_picture(row: Json) -> bool:
    return row.keys() == {"key", "content"} and all(isinstance(value, str) for value in row.values())


def _recognise(file: Any) -> None:
    if not isinstance(file, dict) or file.get("paravent") != "campaign":
        raise Refusal(_NO_CAMPAIGN)
    if type(file.get("format")) is int and file["format"] > layout.FORMAT:
        raise Refusal(gettext_noop("This file comes from a newer version of Paravent. Update Paravent to import it."))


def _upgrade(file: Json) -> None:
    """Give a file of format 1 what the migrations give to a database of its time."""
    campaign = Campaign(system=file["system"])
    starters = [
        {"key": each.key, "name": each.names, "retired": False, "players_count": each.players_count}
        for each in starter_headings(campaign)
    ]
    file["headings"] = file["headings"] or starters
    usual = {trait.key: trait for trait in starter_traits(campaign) if trait.is_gauge}
    for part in file["traits"]:
        if (gauge := usual.get(part["key"])) and part["kind"] == gauge.kind:
            part.update({name: getattr(gauge, name) for name in ("players_spend", "players_raise", "refills")})
