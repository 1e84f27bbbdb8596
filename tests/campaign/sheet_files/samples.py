"""Small files of sheets, and reading them without a database."""

import io
import json

import openpyxl
import pytest

from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.sheet_files.formats import read_sheets
from campaign.sheet_files.vocabulary import Vocabulary
from campaign.sheets.new_campaign import starter_traits

TRAITS = starter_traits(Campaign(system="d10"))
D10 = Vocabulary.of(TRAITS, [], 10)

ROWS = [["Nom", "Vigueur", "Mêlée", "PV"], ["Éloïse", "2", "3", "9/12"], ["Maël", "4", "0", "7/7"]]
CAST = [
    {"name": "Éloïse", "value.stamina": 2, "value.melee": 3, "vitality": 9, "max_vitality": 12},
    {"name": "Maël", "value.stamina": 4, "value.melee": 0, "vitality": 7, "max_vitality": 7},
]
POST = "[b]Nom :[/b] Éloïse\nVigueur ●●○○○, Mêlée 3\nPV : 9/12\n\n**Name:** Maël\n- Stamina: 4\n- Melee 0\nHP 7 / 7\n"


def delimited(rows=ROWS, delimiter=",", end="\n"):
    return "".join(delimiter.join(row) + end for row in rows)


def xlsx(*tabs, titles=()):
    book = openpyxl.Workbook()
    for index, rows in enumerate(tabs):
        tab = book.create_sheet() if index else book.active
        tab.title = titles[index] if titles else tab.title
        for row in rows:
            tab.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def actor(items=(), **system):
    attributes = {key: {"value": 2} for key in ("strength", "dexterity", "stamina")}
    attributes["resolve"] = {"value": 1, "isvisible": False}
    levels = {"health": {"totalhealthlevels": {"max": 7}}}
    system = {"attributes": attributes, "soak": {}, "traits": levels} | system
    return json.dumps({"name": "Maël", "system": system, "items": items})


def read(data, vocabulary=D10):
    return read_sheets(data.encode() if isinstance(data, str) else data, "cast", vocabulary)


def values(data, vocabulary=D10):
    return [draft.values for draft in read(data, vocabulary).drafts]


def unread(data):
    return [str(line) for line in read(data).unread]


def refusal(data):
    with pytest.raises(Refusal) as raised:
        read(data)
    return str(raised.value)
