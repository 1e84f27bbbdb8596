"""The cast as CSV, in the reader's language."""

import csv
import io
from collections.abc import Iterable, Iterator

from campaign.models import Heading, Trait
from campaign.sheet_files import boxes, words
from campaign.sheet_files.decoding import plain
from campaign.sheet_files.notation import answer, as_cell, gear_list, list_line, marked, one_line
from campaign.sheet_files.vocabulary import label_of
from campaign.sheets.catalog import Catalog
from campaign.sheets.sheet import Sheet

# What Excel expects in each language.
_DELIMITER = words.Word(";", ",")
_GM_SWITCHES = ("in_scene", "hidden", "shows_vitality", "open_to_player")


def write(sheets: Iterable[Sheet], catalog: Catalog) -> bytes:
    """Excel needs the BOM. Maximums have their own columns, since it takes 9/12 for a date."""
    cast = list(sheets)
    traits = [trait for kind in Trait.Kind for trait in catalog.traits_of(kind)]
    skills = catalog.traits_of(Trait.Kind.SKILL)
    specialised = {skill.key for skill in skills if any(sheet.score(skill).speciality.strip() for sheet in cast)}
    used = {(line.heading_id, line.gm_only) for sheet in cast for line in sheet.lines}
    headings = [heading for heading in catalog.headings.values() if not heading.retired]
    lists = [(heading, secret) for heading in headings for secret in (False, True) if (heading.pk, secret) in used]
    titles = [marked(heading, gm_only=secret) for heading, secret in lists]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=str(_DELIMITER))
    writer.writerow(map(as_cell, [*_labels(traits, specialised, catalog), *titles]))
    for sheet in cast:
        cells = [*_cells(sheet, traits, specialised), *(_list(sheet, *column) for column in lists)]
        writer.writerow(as_cell(plain(str(cell)).strip()) for cell in cells)
    return text.getvalue().encode("utf-8-sig")


def _list(sheet: Sheet, heading: Heading, gm_only: bool) -> str:
    lines = (line for line in sheet.lines if (line.heading_id, line.gm_only) == (heading.pk, gm_only))
    return "\n".join(list_line(plain(line.name), line.number, plain(line.note)) for line in lines)


def _labels(traits: list[Trait], specialised: set[str], catalog: Catalog) -> Iterator[str]:
    yield from (str(words.FIELDS[field]) for field in ("name", "is_player"))
    points = str(words.FIELDS["vitality"])
    levels = [str(words.FIELDS[field]) for field in ("boxes", "soaks")]
    yield from levels if catalog.has_levels else [points, f"{points} {words.MAXIMUM}"]
    yield str(words.FIELDS["entelechie"])
    for trait in traits:
        yield (label := label_of(trait))
        if trait.is_gauge:
            yield f"{label} {words.MAXIMUM}"
        elif trait.key in specialised:
            yield f"{label} ({words.SPECIALITY})"
    yield from (str(words.FIELDS[field]) for field in ("gear", "description", "gm_notes", *_GM_SWITCHES))


def _cells(sheet: Sheet, traits: list[Trait], specialised: set[str]) -> Iterator[object]:
    character = sheet.character
    yield from (one_line(character.name), answer(character.is_player))
    if track := sheet.track:
        yield from (boxes.drawn(track, dead=character.killed), words.SOAKS[character.soaks])
    else:
        yield from (character.vitality, character.max_vitality)
    yield character.entelechie
    for trait, value, current, speciality in map(sheet.score, traits):
        yield from (current, value) if trait.is_gauge else (value,)
        if trait.key in specialised:
            yield one_line(speciality)
    yield from (gear_list(sheet), character.description, character.gm_notes)
    yield from (answer(getattr(character, switch)) for switch in _GM_SWITCHES)
