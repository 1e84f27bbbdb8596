"""From untrusted bytes to the sound parts of a campaign file. Nothing here touches the database.

The members may come in any order, so the file is gone through once for its table, which is all but the journal and the
pictures' content, then once for each of those two. Only the table is ever held whole.
"""

import math
import os
from collections.abc import Iterator
from typing import IO, Any

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file import coherence, decoding, entries, layout
from rolls.campaign_file.faults import Misfit, Step, checked
from rolls.campaign_file.rows import Part
from rolls.campaign_file.steps import Steps
from rolls.campaign_file.upgrades import upgrade
from rolls.campaign_file.window import HEAVIEST, TooHeavy, Window, values_in

MEGABYTE = 2**20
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
    if size > limits.CAMPAIGN_FILE_MB * MEGABYTE:
        raise Refusal(TOO_LARGE, limit=limits.CAMPAIGN_FILE_MB)


class Reader:
    def __init__(self, source: IO[bytes], *, any_size: bool = False) -> None:
        self._source, self._size = source, source.seek(0, os.SEEK_END)
        if not any_size:
            require_size(self._size)
        self._any_size = any_size
        # What the table may still weigh.
        self._room = math.inf if any_size else HEAVIEST
        self._encoding = ""
        # Where each member stands among the others. Of two with one name, the last counts.
        self._ranks: dict[str, int] = {}
        # About how much of the file `rows` has given.
        self.bytes_given = 0

    @property
    def share_done(self) -> float:
        return self.bytes_given / self._size

    def table(self) -> Steps[Part]:
        """With its defaults, an empty journal and empty pictures. Read it first."""
        self._encoding = yield from decoding.encoding_of(self._source)
        window = self._window()
        if window.peek().isalpha():  # A table of sheets, most likely.
            raise Refusal(_NO_CAMPAIGN)
        try:
            file = (yield from self._outline(window)) if window.peek() == "{" else window.value()
        except TooHeavy:
            raise Refusal(_NO_CAMPAIGN) from None
        window.require_end()
        _recognise(file)
        table: Part = checked(layout.CAMPAIGN.validate_python, file)
        upgrade(table)
        yield None
        coherence.verify(table)
        return table

    def rows(self, wanted: str) -> Iterator[tuple[int, Any] | None]:
        """The rows of a list, unchecked, with their places. None for each other row that is passed on the way."""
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
        return Window(decoding.pieces(self._source, self._encoding), any_size=self._any_size)

    def _outline(self, window: Window) -> Steps[Part]:
        file: Part = {}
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
            raise Misfit(Refusal(TOO_HEAVY), *path) from None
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


def _is_plain_picture(row: Part) -> bool:
    return row.keys() == {"key", "content"} and all(isinstance(value, str) for value in row.values())


def _recognise(file: Any) -> None:
    if not isinstance(file, dict) or file.get("paravent") != "campaign":
        raise Refusal(_NO_CAMPAIGN)
    if type(file.get("format")) is int and file["format"] > layout.FORMAT:
        raise Refusal(gettext_noop("This file comes from a newer version of Paravent. Update Paravent to import it."))
