import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign import journal
from campaign.models import Campaign
from campaign.sheets.services import copy_character
from rolls.forecast.questions import Question
from rolls.models import HouseRules
from rolls.play.table import Table
from rolls.rules.forecast.lineup import line_up
from rolls.rules.plans import Recruit
from tests.rolls.commands.box import preview, reading, run, save
from tests.seated import Phone
from tests.tables import named


@pytest.fixture
def ask(gm_client, d20):
    def ask(campaign=d20, *, whole=False, **asked):
        """As the page does, it asks again until the figures are there."""
        for _ in range(60):
            html = gm_client.get(reverse("forecast", args=[campaign.key]), asked).text.replace("\u00a0", " ")
            if "data-pending" not in html or ("data-win" in html and not whole):
                return html
        pytest.fail("The forecast never came.")

    return ask


def figures(html):
    return tuple(map(float, re.search(r'data-win="([0-9.]+)" data-fall="([0-9.]+)"', html).groups()))


def words(html):
    return " ".join(re.sub(r"<[^>]*>", " ", html).split())


def roster(campaign, **copies):
    keys = {named(campaign, name).key: count for name, count in copies.items()}
    return {"roster": "", "fighters": list(keys)} | {f"copies-{key}": count for key, count in keys.items()}


def fingerprint(campaign, question):
    return line_up(question.fight(Table(campaign))[0])[0].fingerprint


@pytest.mark.parametrize(
    ("line", "win", "fall"),
    [("forecast thorveld,pirate", 0.876, 0.124), ("pronostic thorveld,dalyrus,2x pirate", 0.823, 0.452)],
)
def test_the_demo_has_its_known_chances(ask, line, win, fall):
    html = ask(command=line)
    assert figures(html) == pytest.approx((win, fall), abs=0.01)
    assert "To within 1 point, from 10,000 fights. Everyone attacks a random foe. Nobody parries, heals" in words(html)


@pytest.mark.parametrize("system", ["d10", "d20"])
def test_what_is_foreseen_of_a_roster_is_the_fight_that_it_starts_or_joins(demos, system):
    campaign, foe = demos[system], {"d10": "Sbire", "d20": "Pirate"}[system]
    with journal.locked(campaign), journal.unrecorded():
        HouseRules.objects.filter(pk=HouseRules.of(campaign).pk).update(heroes_down=True)
    hero = Table(campaign).party[0].name
    run(campaign, f"{foe} -3", f"{foe} is dazed -1", f"{hero} -2", f"{hero} is dazed -1 2r")
    foreseen = fingerprint(campaign, reading(campaign, f"forecast all,3x {foe},2x {hero}").about["question"])
    run(campaign, f"fight all,3x {foe},2x {hero}")
    assert fingerprint(campaign, reading(campaign, "forecast").about["question"]) == foreseen

    run(campaign, "next")
    foreseen = fingerprint(campaign, Question((Recruit(named(campaign, foe).key, 2),), joining=True))
    run(campaign, f"join 2x {foe}")
    assert fingerprint(campaign, Question(joining=True)) == foreseen


def test_a_mob_is_charted_around_its_size_with_the_figures_that_a_click_gives(ask, d20):
    html = ask(whole=True, **roster(d20, Thorveld=0, Pirate=1))
    assert re.findall(r'data-size="([0-9]+)"', html) == ["1", "2", "3", "4", "5"]
    win, fall = re.search(r"×1 Victory ([0-9]+) a hero falls ([0-9]+) ×2", words(html)).groups()
    assert f"{win} % the party wins {fall} % a hero falls" in words(ask(**roster(d20, Thorveld=0, Pirate=2)))


@pytest.mark.parametrize(("size", "others"), [(4, [2, 3, 5, 8]), (20, [10, 16, 24, 40]), (49, [22, 24, 31, 40])])
def test_the_sizes_stay_within_a_fight(d20, size, others):
    question = reading(d20, f"forecast thorveld,{size}x pirate").about["question"]
    assert sorted(question.other_sizes(Table(d20), question.mob(""))) == others


def test_what_was_never_seen_is_not_called_impossible(ask):
    html = ask(command="forecast dalyrus,49x pirate")
    assert figures(html) == (0, 1)
    assert "&lt; 1 % the party wins &gt; 99 % a hero falls" in words(html)
    assert "To within 3 points, from 1,739 fights." in words(html)


def test_the_gm_picks_a_weapon_and_nobody_draws_it(ask, d20):
    duel, thorveld = roster(d20, Thorveld=0, Pirate=0), named(d20, "Thorveld").key
    html = ask(**duel, **{f"with-{thorveld}": "dagger"})
    assert figures(html)[0] < figures(ask(**duel))[0] - 0.1
    assert re.search(r'<option value="dagger"\s+selected', html)
    assert Table(d20).state([thorveld]).actors[thorveld].weapon.key == "long-sword"


def test_the_gm_picks_a_saved_spell_that_wounds_and_nothing_is_spent(ask, d10):
    for name, level, effect in (("Storm", 2, "wound"), ("Beyond her", 5, "wound"), ("Cure", 1, "heal")):
        save(d10, "Maëlle", name=name, spheres={"forces": level}, quintessence=1, effect=effect, dice="4d6")
    duel, field, entries = roster(d10, Maëlle=0, Sbire=0), f"with-{named(d10, 'Maëlle').key}", d10.entries.count()
    armed, casting = ask(d10, **duel), ask(d10, **duel, **{field: "spell:Storm"})
    assert re.findall(r'value="spell:([^"]*)"', armed) == ["Storm"]
    assert figures(casting)[0] > figures(armed)[0] + 0.1
    assert re.search(r'<option value="spell:Storm"\s+selected', casting)
    assert ("Quintessence" in armed, "Quintessence" in casting) == (False, True)
    assert figures(ask(d10, **duel, **{field: "spell:Beyond her"})) == figures(armed)
    assert d10.entries.count() == entries


def test_it_follows_a_fight_to_its_end_and_no_player_is_told(ask, d20):
    run(d20, "fight thorveld,dalyrus,capitaine", "dalyrus -12")
    assert re.fullmatch(r"Victory [0-9]+ % · another hero falls [0-9]+ % ±1 %", words(ask(joining="", line="")))
    assert figures(ask(command="forecast thorveld,pirate")) == pytest.approx((0.876, 0.124), abs=0.01)
    for phone in (Phone(d20, "Thorveld"), Phone(d20)):
        assert "forecast" not in phone.client.get(reverse("seat", args=[phone.seat.key])).text.lower()
    run(d20, "capitaine -12")
    assert words(ask(joining="", line="")) == "Victory 100 %"


def test_neither_asking_nor_enter_writes_anything(ask, gm_client, d20):
    with CaptureQueriesContext(connection) as queries:
        assert 'data-reading="forecast"' in preview(gm_client, d20, "forecast boarding").text
        assert figures(ask(command="forecast boarding"))
    assert not [query for query in queries if re.match("INSERT|UPDATE|DELETE", query["sql"])]
    before = Campaign.objects.values().get(pk=d20.pk)
    answer = gm_client.post(reverse("command", args=[d20.key]), {"command": "forecast boarding", "token": "once"})
    assert (answer.status_code, Campaign.objects.values().get(pk=d20.pk), d20.entries.count()) == (204, before, 0)


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"roster": ""}, "Choose at least one fighter."),
        ({"joining": ""}, "No fight is running."),
        ({"fighters": "gone"}, "no longer in the campaign"),
        ({"fighters": "gone", "copies-gone": "-1"}, "Copies"),
        ({"command": "forecast thorveld,999999999x pirate"}, "at most 50 fighters"),
        ({"command": "forecast nobody"}, "nobody"),
        ({"command": "forecast all"}, "two sides"),
    ],
)
def test_what_cannot_be_forecast_says_why(ask, asked, said):
    assert said in words(ask(**asked))


def test_a_character_called_forecast_still_wins(d20):
    with journal.locked(d20), journal.unrecorded():
        copy_character(named(d20, "Pirate"), "Forecaster")
    assert [reading(d20, line).verb for line in ("forecast -3", "pronostic thorveld,forecast")] == ["wound", "forecast"]
