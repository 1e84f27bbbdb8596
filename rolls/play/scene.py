"""Who is here, and what the players see of them."""

from itertools import count, product
from string import ascii_uppercase

from campaign import journal, limits
from campaign.models import Character, Entry
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from rolls.play import secrecy
from rolls.play.table import Table

SWITCHES = ("in_scene", "hidden", "shows_vitality", "open_to_player")


def flip(author: journal.Author, key: str, switch: str, on: bool) -> Entry:
    """`switch` is one of SWITCHES."""
    with journal.record(author, "scene") as recording:
        sheet = Table(author.campaign).sheet(key)
        if switch == "hidden":
            set_hidden(sheet, hidden=on)
        else:
            setattr(sheet.character, switch, on)
            sheet.character.save(update_fields=[switch])
        recording.facts = {"who": secrecy.who(sheet), "switch": switch, "on": on}
        recording.discard_if_unchanged()
    return recording.entry


def set_hidden(sheet: Sheet, *, hidden: bool) -> None:
    """Call it inside `journal.record`."""
    character = sheet.character
    if character.hidden == hidden:
        return
    if character.is_player:
        raise Refusal(gettext_noop("A player character cannot be hidden from the players."))
    character.hidden = hidden
    if character.copy_of and not hidden and character.name in _lettered_names(character.copy_of):
        character.name = copy_name(character.copy_of, hidden=False)
    character.save(update_fields=["hidden", "name"])


def copy_name(original: Character, *, hidden: bool) -> str:
    """Hidden copies have letters, and get their number when revealed: a gap would tell that more are lurking."""
    taken = set(map(fold, original.campaign.characters.filter(archived=False).values_list("name", flat=True)))
    names = _lettered_names(original) if hidden else (f"{_stem(original)} {number}" for number in count(1))
    return next(name for name in names if fold(name) not in taken)


def _lettered_names(original: Character) -> list[str]:
    letters = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]
    return [f"{_stem(original)} {letter}" for letter in letters]


def _stem(original: Character) -> str:
    return original.name[: limits.NAME - len(" 9999")]
