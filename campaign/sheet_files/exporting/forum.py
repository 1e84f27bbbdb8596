"""One sheet as BBCode, in the reader's language. It is meant to be posted, so it holds nothing of the GM's."""

import re

from campaign.models import Heading, Line, Trait
from campaign.sheet_files import boxes, words
from campaign.sheet_files.decoding import plain
from campaign.sheet_files.notation import (
    MARKUP,
    SEPARATORS,
    answer,
    escape,
    gear_list,
    hide_escapes,
    list_line,
    marked,
    one_line,
)
from campaign.sheet_files.readers.amounts import EMPTY, FULL
from campaign.sheet_files.vocabulary import label_of
from campaign.sheets.sheet import Score, Sheet
from campaign.text.markdown import as_told

_COLON = words.Word(" :", ":")
_MOST_DOTS = 5


def figures_of(sheet: Sheet) -> list[str]:
    character = sheet.character
    name = one_line(plain(character.name))
    lines = [
        # In "Bob, Force 3" the comma would end the name.
        _field("name", escape(name, SEPARATORS + "=" if re.search(r"[:\d●•]", name) else MARKUP)),
        _field("is_player", answer(character.is_player)),
        _field("boxes", boxes.drawn(track, dead=character.killed))
        if (track := sheet.track)
        else _field("vitality", f"{character.vitality}/{character.max_vitality}"),
        _field("entelechie", str(character.entelechie)),
    ]
    for kind in Trait.Kind:
        if scores := [score for score in sheet.scores(kind) if _is_worth_a_line(score)]:
            lines += ["", f"[u]{words.KINDS[kind]}[/u]", *map(_rating, scores)]
    if gear := gear_list(sheet):
        lines += ["", _field("gear", gear)]
    return lines


def write(sheet: Sheet) -> str:
    lines = figures_of(sheet)
    for heading in sheet.catalog.headings.values():
        listed = [line for line in sheet.lines if line.heading_id == heading.pk and not line.gm_only]
        if listed and not heading.retired:
            lines += ["", f"[u]{escape(_title(heading), MARKUP + ':')}[/u]", *map(_bullet, listed)]
    if description := plain(as_told(sheet.character.description)).strip():
        lines += ["", _field("description", f"[quote]{escape(description, '[<')}[/quote]")]
    return hide_escapes("\n".join(lines)) + "\n"


def _title(heading: Heading) -> str:
    """Only the starter lists are known to every campaign. Any other could be taken for a trait or a name."""
    starter = words.LISTS.get(heading.key)
    return heading.name if starter and heading.name in starter[:2] else marked(heading)


def _bullet(line: Line) -> str:
    return f"- {list_line(plain(line.name), line.number, plain(line.note))}"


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
