"""Who fights for whom."""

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


def test_a_change_of_side_and_its_undo_reach_the_phones(d20):
    run(d20, "capitaine follows", "fight thorveld,capitaine")
    phone = Phone(d20, "Thorveld")
    phone.news()
    for line, is_foe in (("capitaine stays", True), ("undo", False)):
        run(d20, line)
        assert '"order"' in phone.news()
        assert (key_of(d20, "Capitaine") in phone.get("seat_chances", mode="attack").text) == is_foe
