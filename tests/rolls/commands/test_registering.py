"""A feature adds its lines without the parser knowing of it."""

from collections import Counter

import pytest
from django.template.loader import get_template

from campaign.names import fold
from campaign.sheets.services import create_sheet
from rolls.commands import parser
from rolls.commands.line import NEW
from tests.rolls.commands.box import reading
from tests.tables import by_gm, named


@pytest.fixture
def own_readers(monkeypatch):
    parser.templates()
    for name in ("OPENERS", "FOLLOWERS"):
        monkeypatch.setattr(parser, name, getattr(parser, name)[:])


def test_a_new_word_is_read_but_takes_no_line_from_a_name_or_a_trait(d10, own_readers):
    parser.opens("weather", "meteo")(lambda line, table: parser.TypedCommand("weather", print, {"text": line.rest()}))
    parser.follows("sing", "dex")(lambda line, table, keys: parser.TypedCommand("sing", print, {"keys": keys}))
    assert reading(d10, "Météo rain").about == {"text": "rain"}
    assert reading(d10, "bob sing").about == {"keys": (named(d10, "Bob").key,)}
    assert reading(d10, "bob dex").verb == "roll"
    create_sheet(by_gm(d10), {"name": "Weatherby"})
    assert reading(d10, "weather -1").verb == "wound"


def test_each_word_has_one_reader_and_each_feature_its_help():
    assert all(get_template(f"{name}#syntax") for name in parser.templates())
    for readers in (parser.OPENERS, parser.FOLLOWERS):
        words = Counter(word for reader in readers for word in reader.words + reader.reserved)
        assert [word for word, count in words.items() if (count > 1 and word not in NEW) or word != fold(word)] == []
    assert sum(reader.last for reader in parser.FOLLOWERS) == 1
