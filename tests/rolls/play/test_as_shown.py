"""What the GM or a player is shown is what is done, and nothing that they typed is dropped."""

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from campaign.journal.undo import Blocked, undo
from rolls.combat import summary as fight_summary
from rolls.house_rules.services import change_settings
from tests.rolls.commands.box import preview, run, save
from tests.rolls.play.script import refused, state_of
from tests.rolls.requests.test_requests import Table
from tests.tables import by_gm, named


@pytest.fixture
def table(empty_d10, gm_client):
    return Table(empty_d10, gm_client)


def experience(campaign, name):
    points = named(campaign, name).ratings.filter(trait__key="experience").values_list("current", flat=True)
    return points.first() or 0


def reading(client, campaign, line):
    return " ".join(strip_tags(preview(client, campaign, line).text).split())


def test_experience_is_given_whole_or_refused(table):
    run(table.campaign, "ann experience +97")
    with refused(table.campaign, "cannot go to"):
        run(table.campaign, "all experience +5")
    answer = table.as_gm("close_evening", **{"experience": 5, "played.Ann": "on", "played.Ben": "on"})
    assert "it cannot go to 102" in answer.text
    assert (experience(table.campaign, "Ann"), experience(table.campaign, "Ben")) == (97, 0)


def test_an_absent_character_gets_its_bonus_and_nothing_else(table):
    table.wound("Ben", 3)
    table.as_gm("close_evening", **{"experience": 3, "days": 1, "played.Ann": "on", "extra.Ben": 2})
    assert (experience(table.campaign, "Ann"), experience(table.campaign, "Ben"), table["Ben"].vitality) == (3, 2, 9)


def test_a_player_cannot_lose_experience_that_they_could_not_put_back(table):
    run(table.campaign, "ann experience +3")
    assert "Only the GM can lower" in table.ann.post("seat_gauge", gauge="experience", points=-1).text
    assert experience(table.campaign, "Ann") == 3


@pytest.mark.both_databases
@pytest.mark.parametrize("earlier", [{}, {"good_hits": True}])
def test_no_change_of_rule_kills_a_hero_who_is_down(d10, earlier):
    gm = by_gm(d10)
    change_settings(gm, earlier)
    before = state_of(d10)
    change_settings(gm, {"heroes_down": True})
    switched, blow = run(d10), run(d10, "bob -99")
    with refused(d10, "is down, and would die"):
        change_settings(gm, {"heroes_down": False})
    with pytest.raises(Blocked) as blocked:
        undo(gm, switched.key)
    assert blocked.value.blockers == [blow]
    undo(gm, switched.key, frozenset({blow.key}))
    assert state_of(d10) == before


def test_the_rule_is_undone_alone_if_the_hero_was_dead_before_it(d10):
    run(d10, "bob -99")
    change_settings(by_gm(d10), {"heroes_down": True})
    assert run(d10, "undo").for_gm.along == 0


@pytest.mark.parametrize("secret", [False, True])
def test_a_granted_attack_hits_once_and_takes_the_action(table, secret):
    table.give("Ben", table.gear("vest", kind="armour", protection=1))
    club = table.gear("cosh", kind="weapon", dice="5")
    table.give("Ann", club, readied=False)
    run(table.campaign, "ann draw cosh", "fight")
    key = table.ask(mode="attack", target="Ben", willpower="on")
    for _ in range(2):
        assert table.as_gm("answer_request", key, granted="true", secret=secret, token="a").status_code == 204
    assert (table["Ben"].vitality, table.turn, run(table.campaign).is_secret) == (8, (1, "Ben"), secret)
    assert not table.campaign.entries.filter(kind="gauge").exists()
    assert {one.who.name: one.dealt for one in fight_summary.end(table.gm).for_gm.summary} == {"Ann": 4, "Ben": 0}


def test_a_granted_spell_has_its_effect(table):
    save(table.campaign, "Ann", name="Bolt", effect="wound", dice="3")
    key = table.ask(saved=table["Ann"].spells.get().key, aim="Ben")
    assert table.as_gm("answer_request", key, granted="true").status_code == 204
    assert table["Ben"].vitality == 9


@pytest.mark.parametrize(
    "effect",
    [
        {"effect": "wound", "dice": "3"},
        {"effect": "heal", "dice": "1"},
        {"effect": "condition", "condition": "Dazed"},
        {},
    ],
)
def test_a_granted_spell_takes_the_action_as_a_rolled_one_does(table, effect):
    save(table.campaign, "Ann", name="Bolt", **effect)
    run(table.campaign, "ben -1", "fight")
    before = table.turn
    key = table.ask(saved=table["Ann"].spells.get().key, **({"aim": "Ben"} if effect else {}))
    assert table.as_gm("answer_request", key, granted="true").status_code == 204
    assert table.turn != before
    run(table.campaign, "undo")
    assert (table.turn, table["Ben"].vitality) == (before, 11)


def test_a_mob_shows_the_odds_of_each_sort_of_attacker(d20, gm_client):
    run(d20, "fight thorveld, 3x pirate", "pirate1 is dazed -4")
    page = preview(gm_client, d20, "pirates > thorveld")
    first, _, last = (round(100 * each.hit_chance) for each in page.context["preview"].ready.strikes)
    text = reading(gm_client, d20, "pirates > thorveld")
    assert (last - first, text.count("to hit")) == (20, 2)
    assert "Pirate 1 → Thorveld" in text
    assert "Pirates ×2 → Thorveld" in text


@pytest.mark.parametrize("deed", ["-1", "-1d4", "willpower -1", "dex"])
def test_an_undo_names_everyone_that_it_touches(table, deed):
    for name in ("Ann", "Ben"):
        table.rate(name, "willpower", 5, current=5)
    run(table.campaign, f"all {deed}")
    text = reading(table.client, table.campaign, "undo")
    assert "Ann" in text
    assert "Ben" in text


@pytest.mark.parametrize("way", ["typed", "handed", "reworded"])
def test_a_player_s_words_outlive_the_roll_that_answers_them(table, way):
    key = table.ask(reason="I pocket the seal")
    if way == "reworded":
        assert table.as_gm("roll", who="Ann", request=key, reason="Quick", **table.action).status_code == 204
    else:
        run(table.campaign, "ann dex" + " ask" * (way == "handed"))
    assert table.client.get(reverse("journal", args=[table.campaign.key])).text.count("I pocket the seal") == 1
    assert "I pocket the seal" in table.ann.everything()
    assert "I pocket the seal" not in table.ben.everything()
    assert run(table.campaign).kind == ("answer" if way == "handed" else "roll")
