"""Who fights for whom."""

import json
import re

from django.urls import reverse

from rolls.play.table import Table
from rolls.rules.initiative import FOES, PARTY
from tests.rolls.combat.test_giving_up import words
from tests.rolls.commands.box import preview, run
from tests.rolls.play.script import key_of
from tests.seated import Phone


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
