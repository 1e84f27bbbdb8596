"""One sheet as BBCode, in the reader's language. It is meant to be posted, so it holds nothing of the GM's."""

import re

from campaign.models import Trait
from campaign.sheet_files import words
from campaign.sheet_files.amounts import EMPTY, FULL
from campaign.sheet_files.charsets import plain
from campaign.sheet_files.escapes import MARKUP, SEPARATORS, escape
from campaign.sheet_files.phrases import answer, gear_list, one_line
from campaign.sheet_files.vocabulary import label_of
from campaign.sheets.sheet import Score, Sheet

_COLON = words.Word(" :", ":")
_MOST_DOTS = 5


def write(sheet: Sheet) -> str:
    character = sheet.character
    name = one_line(plain(character.name))
    lines = [
        # In "Bob, Force 3" the comma would end the name.
        _field("name", escape(name, SEPARATORS + "=" if re.search(r"[:\d●•]", name) else MARKUP)),
        _field("is_player", answer(character.is_player)),
        _field("vitality", f"{character.vitality}/{character.max_vitality}"),
        _field("entelechie", str(character.entelechie)),
    ]
    for kind in Trait.Kind:
        if scores := [score for score in sheet.scores(kind) if _is_worth_a_line(score)]:
            lines += ["", f"[u]{words.KINDS[kind]}[/u]", *map(_rating, scores)]
    if gear := gear_list(sheet):
        lines += ["", _field("gear", gear)]
    if description := plain(character.description).strip():
        lines += ["", _field("description", f"[quote]{escape(description, '[<')}[/quote]")]
    return "\n".join(lines) + "\n"


def _field(field: str, text: str) -> str:
    return f"[b]{words.FIELDS[field]}{_COLON}[/b] {text}"


def _is_worth_a_line(score: Score) -> bool:
    return bool(score.value or score.trait.default or score.speciality.strip())


def _rating(score: Score) -> str:
    trait, value, current, speciality = score
    if trait.is_gauge:
        figure = f"{current}/{value}"
    elif value <= trait.maximum == _MOST_DOTS and not speciality.strip().isdecimal():
        figure = FULL[0] * value + EMPTY[0] * (trait.maximum - value)
    else:
        figure = str(value)
    note = f" ({escape(text, MARKUP + '()')})" if (text := one_line(plain(speciality))) else ""
    return f"{escape(one_line(label_of(trait)), SEPARATORS + '=#+')}{_COLON} {figure}{note}"
