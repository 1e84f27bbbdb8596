"""The parts of a sheet that both exports write alike."""

from campaign.sheet_files import words
from campaign.sheet_files.escapes import SEPARATORS, escape
from campaign.sheets.sheet import Sheet


def answer(switch: bool) -> str:
    return str(words.YES if switch else words.NO)


def one_line(text: str) -> str:
    return " ".join(text.split())


def gear_list(sheet: Sheet) -> str:
    entries = []
    for gear, readied in sheet.items:
        state = f" ({words.IN_HAND if gear.is_weapon else words.WORN})" if readied else ""
        entries.append(escape(one_line(gear.name), SEPARATORS) + state)
    return ", ".join(entries)
