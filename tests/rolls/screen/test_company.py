"""The people that a phone or the shared screen lists."""

import re

from rolls.house_rules.services import change_settings
from tests.rolls.commands.box import run
from tests.rolls.demo.test_demo import at_screen
from tests.seated import Phone
from tests.tables import by_gm, named


def listed(phone):
    return re.findall(r'data-character="([^"]+)"(?![^>]* hidden>)', phone.get().text)


def test_the_sheet_of_a_mob_makes_way_for_it_unless_the_mob_is_hidden(d20):
    television = Phone(d20)
    assert "Pirate" in listed(television)
    run(d20, "fight thorveld,3x pirate")
    assert [name for name in listed(television) if "Pirate" in name] == ["Pirate 1", "Pirate 2", "Pirate 3"]
    run(d20, "pirates hide")
    assert [name for name in listed(television) if "Pirate" in name] == ["Pirate"]


def test_the_shared_screen_shows_the_wound_penalties_of_known_vitality_only(d10):
    change_settings(by_gm(d10), {"wound_penalties": True})
    run(d10, "bob -12", "sbire -7")
    assert len(re.findall(r">Wounds −\d", Phone(d10).get().text)) == 1


def test_an_absent_hero_is_one_click_from_the_party_and_the_return_is_not_folded_away(d20, gm_client):
    screen = at_screen(d20, gm_client)
    run(d20, "thorveld leaves")
    screen.press(screen.open().css_first("[data-region=party] [data-part=hint] button"))
    run(d20, "new npc Delmas")
    run(d20, "new npc Eudes")
    assert not screen.open().css("[data-region=party] [data-part=hint], .run")
    assert named(d20, "Thorveld").in_scene
