"""Numbers as people write them: `3`, `3,0`, `●●●○○`, `9/12`, `3 (alchimie)`."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from campaign.refusal import Refusal, gettext_noop

FULL = "●•⬤◉■★⚫◆♦*⬛⭐🟥🟧🟨🟩🟦🟪🟫🔴🟠🟡🟢🔵🟣▰"
EMPTY = "○◯◦□☆⚪◇⬜▱"
_BLACK = "⚫⬛"
DOTS = f"[{FULL}{EMPTY}](?: ?[{FULL}{EMPTY}]|[oO](?![^\\WoO]))*|(?<!\\w)(?:[xX]{{1,10}}[oO]{{0,10}}|o{{1,4}})(?!\\w)"
# Three zeros could be thousands.
_WHOLE = r"([-+]?\d{1,9})(?:[.,](?!000(?!0))0+)?"
_NUMBERS = re.compile(rf"(?:(?:{DOTS}) (?=\d+/))?{_WHOLE}(?: ?(?:/|sur|of) ?{_WHOLE})?")
_DOTTED = re.compile(rf"(?:(\d\d?) ?)?({DOTS})(?: ?(\d\d?))?\.?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[eE][-+]0\d")
_NOTED = re.compile(r"([^(\[]*)[(\[](.*)[)\]]")
_UNIT = re.compile(r"(?<=\d) (?:dots?|points?|pts?)\s*$")
_DATE = re.compile(r"\d+([-/.])\d+\1\d+( .*)?|\d+[- ][^\W\d]{3,9}\.?|[^\W\d]{3,9}\.?-\d+")

IS_DATE = gettext_noop(
    "%(where)s: “%(text)s” looks like a date. Spreadsheets turn 9/12 into one: format the cell as text and type it "
    "again, or give the maximum a column of its own."
)
NOT_WHOLE = gettext_noop("%(where)s: %(label)s needs a whole number, not “%(text)s”.")


class Amount(NamedTuple):
    number: int
    out_of: int | None = None
    note: str = ""


@lru_cache(maxsize=1024)
def amount_of(text: str) -> Amount | None:
    if len(text) > 200:
        return None
    figure, note = noted.groups() if (noted := _NOTED.fullmatch(text)) else (text, "")
    figure, note = (figure, note) if figure else (note, "")
    figure = _UNIT.sub("", figure)
    figure = " ".join(figure.replace("−", "-").replace("\ufe0f", "").lstrip("'").split())
    if _SCIENTIFIC.fullmatch(figure):
        figure = f"{Decimal(figure.replace(',', '.')).normalize():f}"
    if numbers := _NUMBERS.fullmatch(figure):
        return Amount(int(numbers[1]), int(numbers[2]) if numbers[2] else None, note.strip())
    dotted = _DOTTED.fullmatch(figure)
    # A lone x is a tick as often as a dot.
    if not dotted or figure in {"x", "X"}:
        return None
    # After coloured dots, the black ones are empty.
    full = FULL + "xX" if dotted[2][0] in _BLACK else (FULL + "xX").translate(dict.fromkeys(map(ord, _BLACK)))
    # Five letters `o` could as well be five empty dots, so the pattern stops at four.
    count = sum(dot in full for dot in dotted[2]) if dotted[2].strip("o") else len(dotted[2])
    if any(digits and digits.isdecimal() and int(digits) != count for digits in (dotted[1], dotted[3], note)):
        return None
    return Amount(count, None, "" if note.isdecimal() else note.strip())


def not_an_amount(text: str, label: str, where: object) -> Refusal:
    shown = text[:80]
    return Refusal(IS_DATE if _DATE.fullmatch(shown) else NOT_WHOLE, where=str(where), label=label, text=shown)
