"""Spells, specialities and long tasks, from a player's request to the GM's card."""

import html
import re

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from rolls.combat import services as fights
from rolls.house_rules.services import change_settings
from rolls.magic.services import save_spell
from rolls.models import Request, Task
from rolls.play import table
from rolls.rules.plans import Recruit
from rolls.rules.tasks import Opening
from rolls.tasks import services as tasks
from tests.campaign.forms import filled_in
from tests.rolls.play.script import state_of
from tests.rolls.requests.test_requests import Table
from tests.seated import Phone, amend
from tests.tables import by_gm

VULGAR = {"mode": "magic", "sphere.forces": 2, "manner": "vulgar"}
LANCE = {"spheres": {"forces": 2}, "manner": "vulgar", "quintessence": 1, "effect": "wound", "dice": "2"}


def words(markup):
    return " ".join(html.unescape(strip_tags(markup)).split())


class Cabal(Table):
    """Ann has Arete 3, Forces 5, 3 Quintessence and 4 Paradox. Foe is an NPC in view."""

    def __init__(self, campaign, gm_client):
        super().__init__(campaign, gm_client)
        self.add(Foe=1)
        amend(self["Foe"], is_player=False)
        for name in ("Ann", "Foe"):
            amend(self[name], entelechie=3)
            self.rate(name, "forces", 5)
            self.rate(name, "quintessence", 5, current=3)
            self.rate(name, "paradox", 10, current=4)

    def save(self, name="Lance", owner="Ann", **changes):
        return save_spell(self.gm, owner, {"name": name} | LANCE | changes).key

    def task(self, name="Ritual", total=10, *, secret=False):
        tasks.open_task(by_gm(self.gm.campaign, secret=secret), Opening(name, total, 5))
        return Task.objects.get(name=name).key

    def chances(self, **query):
        return words(self.ann.get("seat_chances", **query).text)

    @property
    def gms_card(self):
        page = self.client.get(self.campaign.get_absolute_url()).text
        return words(re.search(r'<article class="card request".*?</article>', page, re.DOTALL)[0])

    @property
    def gauges(self):
        gauges = self.now_with("Ann").gauges
        return gauges["quintessence"].points, gauges["paradox"].points

    def now_with(self, name):
        return table.Table(self.campaign).state([name]).actors[name]


def cards_of(phone):
    return words(phone.get().text.split('data-region="requests"')[1].split('class="tabs"')[0])


@pytest.fixture
def cabal(empty_d10, gm_client):
    return Cabal(empty_d10, gm_client)


def test_a_saved_spell_shows_its_costs_and_goes_from_one_tap_to_the_dice(cabal):
    spell = cabal.save(note="A white line")
    fights.start(cabal.gm, [Recruit("Ann"), Recruit("Foe")])
    costs = ("Lance", "81 %", "Quintessence −1", "Paradox 4 → 5 on a success")
    page = words(cabal.ann.get().text)
    assert [each for each in (*costs, "Quintessence 3 · Paradox 4", "A white line") if each not in page] == []
    key = cabal.ask(saved=spell, aim="Foe")
    assert [each for each in (*costs, "Forces 2, vulgar", "Foe") if each not in cabal.gms_card] == []
    assert "Lance · Foe · waiting for the GM" in cards_of(cabal.ann)
    assert cabal.gauges == (3, 4)

    cabal.as_gm("hand_back", key)
    assert "Lance · Foe Arete 3 = 3 dice, diff. 5 · 81 % Quintessence −1 · Paradox 4 → 5" in cards_of(cabal.ann)
    cabal.ann.post("seat_roll", Request.objects.get(status="handed").key, part="side-0", typed="5 5 2")
    assert (cabal.facts("roll").cast.name, cabal.gauges, cabal["Foe"].vitality) == ("Lance", (2, 5), 10)

    cabal.as_gm("answer_request", cabal.ask(saved=spell), granted=False)
    assert "Ann · Lance · declined" in words(cabal.ann.get().text)


@pytest.mark.parametrize("asked", ["saved", "composed", "speciality"])
def test_adjusting_a_request_keeps_all_of_it(cabal, asked):
    cabal.rate("Ann", "occult", 1, speciality="Doors")
    fields = {
        "saved": {"saved": cabal.save(difficulty=8, needed=2), "aim": "Foe"},
        "composed": VULGAR | {"quintessence": 1, "into": cabal.task()},
        "speciality": {"trait_1": "occult", "speciality": "on", "into": cabal.task("Door")},
    }[asked]
    key = cabal.ask(**fields)
    drawn = cabal.client.get(reverse("panel", args=[cabal.campaign.key]), {"adjust": key}).text
    panel = filled_in(re.sub(r"<input(?![^>]*type=)", '<input type="text"', drawn))
    assert cabal.as_gm("roll", **panel | {"typed": "9 9 2"}).status_code == 204
    rolled, wanted = cabal.facts("roll").plan, Request.objects.get().planned
    assert (rolled.spell, rolled.targets, rolled.task) == (wanted.spell, wanted.targets, wanted.task)
    (side,) = cabal.facts("roll").sides
    expected = {"saved": (8, 2, ""), "composed": (5, 1, ""), "speciality": (6, 1, "Doors")}[asked]
    assert (side.difficulty, side.needed, side.speciality) == expected


def test_a_caster_sees_what_more_quintessence_would_buy(cabal):
    steep = {"sphere.forces": 5, "manner": "witnessed"}
    assert "1 more point of Quintessence: diff. 5, 81 %" in cabal.chances(**VULGAR)
    assert "would buy nothing" in cabal.chances(**VULGAR, quintessence=1)
    assert "2 more points of Quintessence: diff. 8, 54 %" in cabal.chances(**VULGAR | steep)
    cabal.rate("Ann", "quintessence", 5, current=5)
    assert "takes no more Quintessence" in cabal.chances(**VULGAR | steep, quintessence=3)
    cabal.rate("Ann", "quintessence", 5, current=0)
    assert "No more Quintessence to spend" in cabal.chances(**VULGAR)


def test_no_odds_show_where_the_house_rules_keep_them_from_players(cabal):
    cabal.save()
    asked = VULGAR | {"into": cabal.task()}
    cabal.ask(**asked)
    assert "to finish within 5 rolls" in cabal.gms_card
    assert "18 % to finish within 5 rolls" in cabal.chances(**asked)
    change_settings(cabal.gm, {"players_see_odds": False})
    shown = cabal.chances(**asked) + cards_of(cabal.ann)
    assert "%" not in shown
    assert "Ritual 0/10 1 more point of Quintessence: diff. 5" in shown


def test_a_campaign_without_the_gauges_has_plain_magic(cabal):
    cabal.save()
    for key in ("quintessence", "paradox"):
        amend(cabal.campaign.traits.get(key=key), retired=True)
    assert not re.search("Forces|Quintessence|Paradox|Vulgar", cabal.chances(**VULGAR))


def test_what_a_caster_cannot_do_is_refused_and_nothing_waits(cabal):
    spell, done = cabal.save(), cabal.task()
    tasks.edit(cabal.gm, done, {"progress": 10})
    cabal.rate("Ann", "quintessence", 5, current=0)
    before = state_of(cabal.campaign)
    for cause, asked in {
        "has 0 in Quintessence": {"saved": spell},
        "cannot use level 1": {"mode": "magic", "sphere.life": 1},
        "already done": {"mode": "magic", "into": done},
        "no longer on the sheet": {"saved": cabal.save(owner="Foe")},
        "No speciality": {"trait_0": "dexterity", "speciality": "on"},
        "whole number": VULGAR | {"sphere.forces": "many"},
    }.items():
        assert cause in cabal.ann.post("seat_ask", **asked).text
    assert (state_of(cabal.campaign), Request.objects.count()) == (before, 0)
    assert "has 0 in Quintessence" in cabal.chances()

    cabal.ask(mode="magic", spell_name="Mine", effect="wound", damage="9D10", magic_difficulty=2)
    assert Request.objects.get().planned.intents[0].subject == frozenset()


def test_a_speciality_is_offered_with_its_skill_and_in_an_attack(cabal):
    amend(cabal.staff, skill=cabal.campaign.traits.get(key="melee"))
    cabal.rate("Ann", "melee", 1, speciality="Staves")
    fights.start(cabal.gm, [Recruit("Ann"), Recruit("Foe")])
    offered = ("10s count double" in cabal.chances(trait_1=skill) for skill in ("melee", "occult"))
    assert (*offered, "10s count double" in cabal.chances(mode="attack")) == (True, False, True)
    cabal.ask(mode="attack", target="Foe", speciality="on")
    assert "Staves" in cabal.gms_card


def test_a_bar_shows_on_every_seat_until_it_is_put_away(cabal):
    key, seats = cabal.task(total=2), (cabal.ben, Phone(cabal.campaign))

    def bars():
        return {each for seat in seats for each in re.findall(r'data-task="Ritual" (.*?)>', seat.get().text) or [""]}

    assert bars() == {'data-progress="0" data-state="open"'}
    cabal.cast("Ann", "7 7 2", task=key)
    assert bars() == {'data-progress="2" data-state="done"'}
    tasks.edit(cabal.gm, key, {"put_away": True})
    assert bars() == {""}
