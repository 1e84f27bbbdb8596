"""Where something stands in a file. A place is put into words only when it is shown."""

from typing import NamedTuple

from django.utils.translation import gettext


class Line(NamedTuple):
    number: int

    def __str__(self) -> str:
        return gettext("Line %(number)s") % {"number": self.number}


class Cell(NamedTuple):
    """Counted from 1. Without a column it is a whole row, and without a row a whole column."""

    row: int
    column: int
    tab: str = ""

    def __str__(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        if self.row and self.column:
            wording = gettext("Row %(row)s, column %(column)s")
        else:
            wording = gettext("Row %(row)s") if self.row else gettext("Column %(column)s")
        place = wording % {"row": self.row, "column": letters}
        return f"{place} ({self.tab})" if self.tab else place


Place = Line | Cell | str
