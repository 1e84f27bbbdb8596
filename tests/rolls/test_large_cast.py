"""With hundreds of sheets, what play needs is found without listing them all."""

import pytest
from django.urls import reverse

from campaign import journal
from campaign.models import Character
from campaign.models.keys import new_key
from campaign.refusal import Refusal
from rolls.play.table import Table
from tests.rolls.commands.box import preview, reading, run
from tests.scenes import prepare_scene
from tests.tables import named
from tests.visitor import parse

ODD_NAMES = ("Élodie", "« Wolf »", "Drone-9", "Gros Léon", "Œdipe", "Ярослав")


@pytest.fixture
def crowded(d10):
    thug = named(d10, "Sbire").journalled_values() | {"in_scene": False}
    names = [*ODD_NAMES, *(f"Zealot {number}" for number in range(250, 0, -1))]
    with journal.locked(d10), journal.unrecorded():
        Character.objects.bulk_create(Character(**thug | {"key": new_key(), "name": name}) for name in names)
    return d10


def test_a_line_finds_a_name_however_it_starts(crowded):
    typed = {"elo": "Élodie", "wolf": "« Wolf »", "drone-9": "Drone-9", "leon": "Gros Léon", "oed": "Œdipe"}
    typed |= {"яро": "Ярослав", "zealot 17": "Zealot 17", "zea17": "Zealot 17", "bob": "Bob"}
    assert {word: reading(crowded, f"{word} -1").about["people"][0].name for word in typed} == typed


def test_a_slip_in_the_first_letter_still_gets_a_suggestion(crowded):
    with pytest.raises(Refusal) as refused:
        reading(crowded, "xelodie -1")
    assert refused.value.details["word"] == "Élodie"


def test_the_first_of_the_others_come_by_name_and_the_rest_are_counted(crowded):
    table = Table(crowded)
    cast, unread = table.at_hand_and(3, "zealot 2")
    assert [one.name for one in cast if one not in table.at_hand] == ["Zealot 2", "Zealot 20", "Zealot 21"]
    assert unread == 1 + 10 + 51 - 3


def test_the_pages_of_play_never_list_the_whole_cast(crowded, gm_client, monkeypatch):
    prepare_scene(crowded, "The docks")
    monkeypatch.delattr(Table, "cast")
    run(crowded, "bob dex", "bob -1", "scene docks", "fight bob,sbire", "end")
    assert "Bob" in preview(gm_client, crowded, "bob dex").text
    for name in ("screen", "close_evening", "invent", "choose_scene"):
        assert gm_client.get(reverse(name, args=[crowded.key])).status_code == 200
    found = gm_client.get(reverse("find_characters", args=[crowded.key]), {"q": "zealot 25"})
    assert "Zealot 250" in parse(found.content).text()
