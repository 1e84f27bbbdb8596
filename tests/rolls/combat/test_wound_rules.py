"""Cover, conditions that end with the fight, and the house rules on wounds."""

import json
import re
from fractions import Fraction
from html import unescape

import icepool
import pytest
from django.http import QueryDict
from django.urls import reverse
from django.utils.html import strip_tags
from selectolax.lexbor import LexborHTMLParser

from campaign.journal.readers import TABLE
from campaign.journal.reveals import reveal
from rolls.house_rules.services import change_settings
from rolls.play.table import Table
from rolls.player.chances import chances
from rolls.rules.events import Modifier
from tests.rolls.commands.box import preview, reading, run
from tests.rolls.play.script import key_of, refused, state_of
from tests.seated import Phone
from tests.tables import by_gm, named


def switch_on(campaign, *rules):
    change_settings(by_gm(campaign), dict.fromkeys(rules, True))


def size(campaign, line):
    return next(reading(campaign, line).about["preview"].ready.needs({})).attempt.sum.size


def test_cover_weighs_on_the_attacker_and_ends_with_the_fight(d10):
    run(d10, "fight bob,sbire", "bob est à couvert -2 contre combat", "bob is dazed -1", "jeanne is prone, fight")
    assert (size(d10, "sbire > bob"), size(d10, "sbire > idriss"), size(d10, "bob dex+ath")) == (2, 4, 5)
    before = state_of(d10)
    run(d10, "end")
    assert list(d10.characters.exclude(conditions=None).values_list("conditions__name", flat=True)) == ["Dazed"]
    run(d10, "undo")
    assert state_of(d10) == before
    assert run(d10, "bob is ready to fight").for_gm.name == "Ready to fight"


def test_a_players_chances_count_the_targets_cover(d10):
    run(d10, "fight bob,sbire", "sbire is covered -2 against")
    assert Phone(d10, "Bob").get("seat_chances", mode="attack").context["attempt"].sum.size == 4


def test_a_recent_condition_is_given_in_one_click(d10, gm_client):
    run(d10, "bob is covered -2 against fight", "bob is dazed -1 2r", "bob not dazed")
    dialog = gm_client.get(reverse("controls", args=[d10.key, key_of(d10, "Jeanne")])).text
    for fields in re.findall(r'hx-vals="([^"]*)">\+', dialog):
        gm_client.post(reverse("condition", args=[d10.key, key_of(d10, "Jeanne")]), json.loads(unescape(fields)))
    borne = named(d10, "Jeanne").conditions.values_list("name", "modifier", "rounds", "against", "until")
    assert list(borne) == [("Dazed", -1, 2, False, ""), ("Covered", -2, None, True, "fight")]


def test_a_hero_who_is_down_comes_back_when_healed(d20, gm_client):
    switch_on(d20, "heroes_down")
    run(d20, "fight")
    assert "to bring down" in preview(gm_client, d20, "pirate > dalyrus").text
    blows = run(d20, "dalyrus,capitaine -99").for_players.blows
    assert [blow.health for blow in blows] == ["down", "dead"]
    for line, cause in {"dalyrus > pirate": "is down", "pirate > dalyrus": "already down"}.items():
        with refused(d20, cause):
            run(d20, line)
    assert len(run(d20, "all pow").for_gm.sides) == 1
    assert {row.who.name: row.fell for row in run(d20, "end").for_gm.summary}["Dalyrus"] == "down"
    run(d20, "undo", "all +3")
    assert (named(d20, "Dalyrus").vitality, run(d20, "dalyrus > pirate").kind) == (3, "attack")


@pytest.mark.parametrize(("system", "name", "step"), [("d10", "maelle", 1), ("d20", "dalyrus", 2)])
def test_wounds_weigh_on_every_roll_but_magic(demos, system, name, step):
    campaign, trait = demos[system], {"d10": "int", "d20": "fin"}[system]
    whole, spell = size(campaign, f"{name} {trait}"), size(campaign, f"{name} magic")
    switch_on(campaign, "wound_penalties")
    lost = []
    for points in (3, 1, 3, 1):
        run(campaign, f"{name} -{points}")
        lost.append(whole - size(campaign, f"{name} {trait}"))
    assert (lost, size(campaign, f"{name} magic")) == ([0, step, step, 2 * step], spell)


def test_good_hits_hurt_more(d10, d20):
    for campaign in (d10, d20):
        switch_on(campaign, "good_hits")
    assert run(d20, "thorveld > capitaine = 6 2 2").for_gm.strikes[0].blows[0].damage == 3 + 2 - 2
    assert run(d20, "thorveld > capitaine = 7 2 2").for_gm.strikes[0].extra == 1
    assert run(d10, "bob > sbire *2 = 7 7 7 7 7 2 / 3").for_gm.strikes[0].blows[0].damage == 2 + 3 - 1


@pytest.mark.parametrize("parry", ["", "parry"])
def test_the_odds_of_a_good_hit_equal_icepools(d20, parry):
    def lost(attack, parried, dice):
        margin = 16 - attack
        hits = margin >= 0 and not (parry and 14 - parried >= margin)
        return max(0, dice - 1 + margin // 5 - 2) if hits else 0

    switch_on(d20, "good_hits")
    run(d20, "capitaine -4")
    (aim,) = reading(d20, f"thorveld > capitaine {parry}").about["preview"].ready.damage_odds
    expected = icepool.map(lost, icepool.d20, icepool.d20, 2 @ icepool.d6)
    assert (aim.odds.mean, aim.odds.fells) == (expected.mean(), Fraction(expected.probability(">=", 8)))


def test_the_rules_page_obeys_the_switches_and_names_each_text(d10, gm_client):
    def rules():
        return " ".join(strip_tags(gm_client.get(reverse("rules", args=[d10.key])).text).split())

    assert "D20 textNo vitality left means death." in rules()
    assert "D10 textA 1 cancels one success." in rules()
    switch_on(d10, "heroes_down", "wound_penalties", "good_hits")
    for words in ("With no vitality left, a player", "At two thirds", "Each success past"):
        assert f"This table{words}" in rules()


def test_d20_difficulties_say_which_way_is_easier(d20, gm_client):
    buttons = re.search(
        r'<fieldset id="difficulty">.*?</fieldset>', gm_client.get(d20.get_absolute_url()).text, re.DOTALL
    )
    assert "easier +8 +4 +2 0 −2 −4 −8 harder" in " ".join(strip_tags(buttons[0]).split())


def test_a_condition_given_in_secret_shows_only_to_its_bearer(d10):
    bob, jeanne = Phone(d10, "Bob"), Phone(d10, "Jeanne")
    run(d10, "!sbire is bribed -1", "!bob is cursed -1", "bob dex", "!maelle magic > sbire is charmed = 9 2 2")
    assert [word in bob.everything() for word in ("Bribed", "Charmed", "Cursed")] == [False, False, True]
    assert "Cursed" not in jeanne.everything()
    assert LexborHTMLParser(bob.get().text).css_first(".status .bad").text().split() == ["Cursed", "−1", "·", "secret"]
    rolled = run(d10, "bob dex")
    names = [[each.name for each in facts.find(Modifier)] for facts in (rolled.for_gm, TABLE.facts(rolled))]
    assert names == [["Cursed"], ["?"]]
    assert named(d10, "Sbire").conditions.count() == 2
    run(d10, "sbire is bribed -1")
    assert not named(d10, "Sbire").conditions.first().secret


@pytest.mark.parametrize("line", ["!bob is cursed -1", "!maelle magic > bob is cursed = 9 2 2"])
def test_a_secret_condition_is_public_once_revealed_to_everyone(d10, line):
    def shown():
        return (
            "Cursed"
            in LexborHTMLParser(Phone(d10, "Jeanne").get().text).css_first('.card[data-character="Bob"]').text()
        )

    secret = run(d10, line)
    reveal(by_gm(d10), secret.key, key_of(d10, "Idriss"))
    assert not shown()
    reveal(by_gm(d10), secret.key)
    assert shown()
    run(d10, "undo")
    assert not shown()


@pytest.mark.parametrize("line", ["bob rest", "bob not cursed"])
def test_only_the_gm_reads_of_the_end_of_a_secret_condition(d10, line):
    ended = run(d10, "!bob is cursed -1 3r", line)
    assert not named(d10, "Bob").conditions.exists()
    assert "Cursed" in str(ended.facts)
    assert "Cursed" not in Phone(d10, "Jeanne").everything()


def test_a_players_odds_count_their_own_secret_condition(d10):
    asked = QueryDict("trait_0=dexterity")
    before = chances(Table(d10), key_of(d10, "Bob"), asked)["attempt"].sum.size
    run(d10, "!bob is cursed -1")
    assert chances(Table(d10), key_of(d10, "Bob"), asked)["attempt"].sum.size == before - 1
