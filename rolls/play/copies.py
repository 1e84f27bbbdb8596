"""The numbered copies of a sheet that fight in its place, and what hiding does to their names."""

import re
from collections.abc import Container
from itertools import count, product
from string import ascii_uppercase

from django.db.models import QuerySet

from campaign import limits
from campaign.models import Character
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.services import copy_character
from rolls.rules.combat.mobs import mob_name


def make_copy(character: Character, *, hidden: bool) -> Character:
    original = character.copy_of or character
    name = _free_name(original, hidden=hidden)
    return copy_character(character, name, copy_of=original, is_player=False, hidden=hidden)


def put_away(among: QuerySet[Character], *, lingering: Container[str] = (), dead: Container[str] = ()) -> None:
    """A copy that has been named or captured becomes a character. The rest go, unless they follow the party."""
    for copy in among.filter(copy_of__isnull=False, archived=False):
        if copy.key not in dead and (copy.captive or not mob_name(copy.name)):
            copy.copy_of = None
        elif copy.key in dead or not (copy.companion or copy.key in lingering):
            copy.archived = True
        copy.save(update_fields=["archived", "copy_of"])


def require_may_hide(character: Character) -> None:
    if character.is_player:
        raise Refusal(gettext_noop("A player character cannot be hidden from the players."))


def set_hidden(character: Character, *, hidden: bool) -> None:
    """Hide or reveal a character, inside `journal.record`."""
    if character.hidden == hidden:
        return
    if hidden:
        require_may_hide(character)
    elif character.copy_of and character.name in _lettered_names(character.copy_of):
        character.name = _free_name(character.copy_of, hidden=False)
    character.hidden = hidden
    character.save(update_fields=["hidden", "name"])


def _free_name(original: Character, *, hidden: bool) -> str:
    """Hidden copies have letters, and get their number when revealed: a gap would tell that more are lurking."""
    taken = set(map(fold, original.campaign.characters.filter(archived=False).values_list("name", flat=True)))
    numbered = (f"{_stem(original)} {number}" for number in count(_last_number(original) + 1))
    return next(name for name in (_lettered_names(original) if hidden else numbered) if fold(name) not in taken)


def _last_number(original: Character) -> int:
    """While an earlier copy lives on, the count goes on from its mob's: no holes, and no dead one's name beside it."""
    stem, last = f"{_stem(original)} ", 0
    namesakes = original.campaign.characters.filter(name__startswith=stem).order_by("pk")
    for name, archived in namesakes.values_list("name", "archived"):
        if re.fullmatch("[0-9]{1,3}", number := name.removeprefix(stem)) and (last or not archived):
            last = max(last, int(number))
    return last


def _lettered_names(original: Character) -> list[str]:
    letters = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))]
    return [f"{_stem(original)} {letter}" for letter in letters]


def _stem(original: Character) -> str:
    return original.name[: limits.NAME - len(" 9999")]
