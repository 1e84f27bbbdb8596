"""Who fights for whom."""

import json
import re

from django.urls import reverse

from campaign.sheets.services import edit_sheet
from rolls.cast.parts import for_gm
from rolls.play.table import Table
from rolls.rules.combat import mobs
from rolls.rules.initiative import FOES, PARTY
from tests.rolls.combat.test_giving_up import words
from tests.rolls.commands.box import preview, run
from tests.rolls.play.script import key_of
from tests.seated import Phone
from tests.tables import by_gm, named


def sides(campaign):
    state = Table(campaign).now
    return {state.actors[one.key].name: one.side for one in state.order.present}


def test_the_side_with_a_hero_is_the_party_whoever_travels_with_it(d20):
    run(d20, "capitaine follows", "combat capitaine contre thorveld,pirate vs dalyrus")
    assert sides(d20) == {"Thorveld": PARTY, "Pirate": PARTY, "Dalyrus": FOES, "Capitaine": 2}


def test_reinforcements_take_the_side_of_their_mob_and_say_so(d20, gm_client):
    run(d20, "fight thorveld,2x pirate vs capitaine")
    assert "Party" in preview(gm_client, d20, "join 2x pirate").text
    rows = gm_client.get(reverse("roster", args=[d20.key])).context["rows"]
    assert [row["side"] for row in rows if row["character"].name == "Pirate"] == [PARTY]
    assert words(run(d20, "join 2x pirate").for_players)[0].endswith("join the fight Party")
    assert [sides(d20)[name] for name in ("Pirate 3", "Pirate 4")] == [PARTY, PARTY]


def test_whatever_changes_a_phones_targets_or_odds_redraws_a_region_that_they_follow(d20):
    run(d20, "capitaine follows", "fight thorveld,dalyrus,capitaine,2x pirate")
    phone = Phone(d20, "Thorveld")
    followed = re.search(r'data-follows="([^"]+)"', phone.get().text)[1].split()

    def shown():
        return phone.get("seat_chances", mode="attack", target=key_of(d20, "Capitaine")).text

    phone.news()
    for line in ("capitaine stays", "undo", "redo", "capitaine is covered -2 against", "pirate1 hide", "pirate2 flees"):
        before = shown()
        run(d20, line)
        assert shown() != before, line
        assert json.loads(phone.news().removeprefix("data:")).keys() & followed, line


def test_the_fallen_come_last_among_a_spells_targets_and_oppose_nobody(d20, gm_client):
    run(d20, "fight all,3x pirate", "pirate1 -7", "thorveld > pirate1 ko = 1 6 6", "thorveld -99")
    page = Phone(d20, "Dalyrus").get("seat_chances", mode="magic").text
    offered = re.findall(r">→ ([^<]+)</option>", page)
    assert (offered[0], offered[-1]) == ("Pirate 2", "Pirate 1 (knocked out)")
    panel = gm_client.get(
        reverse("panel", args=[d20.key]), {"who": key_of(d20, "Dalyrus"), "mode": "opposed", "follow": "no"}
    )
    assert [f"versus-{key_of(d20, name)}" in panel.text for name in ("Thorveld", "Pirate 2")] == [False, True]


def test_a_betrayal_says_what_it_does_and_works_on_any_ally(d20, gm_client):
    run(d20, "fight thorveld,capitaine vs pirate")
    assert "With the party" in dict(for_gm(Table(d20))["npcs"])[key_of(d20, "Capitaine")]
    assert "now fights against the party" in preview(gm_client, d20, "capitaine trahit").text
    assert words(run(d20, "capitaine stays").for_gm) == ["Capitaine · now fights against the party"]
    assert sides(d20)["Capitaine"] == FOES


def test_prisoners_are_marked_and_taken_along_and_fight_only_if_named(d20):
    run(d20, "fight thorveld,2x pirate", "pirate1 surrenders", "pirate2 -7", "thorveld > pirate2 ko = 1 6 6", "end")
    run(d20, "capitaine show", "capitaine se rend")
    assert "do not fight" in words(run(d20, "pirate1,pirate2,capitaine follow").for_gm)[0]
    run(d20, "new scene Road", "new npc Wolf")
    assert ["hands" in card for _, card in for_gm(Table(d20))["npcs"]] == [True, True, True, False]
    for line in ("fight", "fight all,wolf"):
        run(d20, line)
        assert sides(d20).keys() == {"Wolf", *(one.name for one in Table(d20).party)}
        run(d20, "undo")
    run(d20, "fight all,pirate1")
    escaping = named(d20, "Pirate 1")
    assert (sides(d20)["Pirate 1"], escaping.captive, escaping.companion) == (FOES, False, False)


def test_allies_outlive_the_fight_as_a_mob_until_the_scene_changes(d20):
    run(d20, "fight thorveld,4x pirate vs capitaine", "pirate1 -2", "pirate4 -99", "end", "fight all,pirates,capitaine")
    assert [sides(d20)[f"Pirate {number}"] for number in (1, 2, 3)] == [PARTY] * 3
    assert mobs.band_of(Table(d20).now, key_of(d20, "Pirate 1")).is_mob
    run(d20, "end", "pirate1 follows")
    edit_sheet(by_gm(d20), key_of(d20, "Pirate 2"), {"name": "Pirate Joe"})
    run(d20, "new scene Road")
    left = {one.name: bool(one.copy_of) for one in Table(d20).cast if one.name.startswith("Pirate ")}
    assert left == {"Pirate 1": True, "Pirate Joe": False}


def test_companions_rest_with_the_party(d20, gm_client):
    run(d20, "capitaine show", "capitaine follows", "capitaine -3")
    assert key_of(d20, "Capitaine") in gm_client.get(reverse("rest", args=[d20.key])).context["among"]
    run(d20, "rest 5")
    assert named(d20, "Capitaine").vitality == named(d20, "Capitaine").max_vitality
    closing = {"days": 1, f"played.{key_of(d20, 'Thorveld')}": "on"}
    gm_client.post(reverse("close_evening", args=[d20.key]), closing)
    assert [who.name for who in d20.entries.filter(kind="rest").latest("pk").for_gm.people] == ["Thorveld", "Capitaine"]


def test_those_off_stage_are_counted_beside_the_search_box(d20, monkeypatch):
    monkeypatch.setattr("rolls.cast.parts.MOST_NPCS", 2)
    run(d20, "capitaine leave", "fight thorveld,3x pirate")
    hints = [dict(for_gm(Table(d20))[name]).get("hint", "") for name in ("npcs", "aside")]
    assert ["search by name" in hint for hint in hints] == [False, True]
