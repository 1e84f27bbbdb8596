"""What the players may know of a character, and so what an entry tells them."""

from collections.abc import Iterable

from campaign.journal.recorder import Facts
from campaign.sheets.sheet import Sheet

# An NPC's roll shows its faces and its outcome. A D20's margin would give its chances away; a pool's dice do not.
_OPEN_IN_ANY_ROLL = ("system", "magic", "dice", "outcome", "typed")
_OPEN_IN_A_POOL = ("difficulty", "needed", "hits", "cancelled", "bought", "score", "degree")


def who(sheet: Sheet) -> Facts:
    return {"key": sheet.key, "name": sheet.name}


def who_told(sheet: Sheet) -> Facts | None:
    """A secret may be revealed while its character is still hidden: it is then "someone"."""
    return None if sheet.character.hidden else who(sheet)


def visible(sheets: Iterable[Sheet]) -> list[Sheet]:
    return [sheet for sheet in sheets if not sheet.character.hidden]


def vitality_is_known(sheet: Sheet) -> bool:
    return sheet.character.is_player or sheet.character.shows_vitality


def side_told(side: Facts, sheet: Sheet | None) -> Facts:
    if sheet and sheet.character.is_player:
        return side
    shown = _OPEN_IN_ANY_ROLL + (_OPEN_IN_A_POOL if side["system"] == "pool" else ())
    return {"who": who_told(sheet) if sheet else None} | {name: side[name] for name in shown}


def blow_told(blow: Facts, sheet: Sheet) -> Facts:
    if sheet.character.is_player:
        return {name: value for name, value in blow.items() if name != "by"}
    shown = ("health", "damage", "healed", "before", "after") if vitality_is_known(sheet) else ("health",)
    return {"who": who_told(sheet)} | {name: blow[name] for name in shown if name in blow}
