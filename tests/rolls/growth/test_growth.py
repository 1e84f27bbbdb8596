import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from campaign.catalog.services import save_trait
from campaign.journal.readers import GM, Reader
from campaign.journal.reveals import reveal
from campaign.journal.undo import undo
from campaign.sheets.new_campaign import found_campaign
from campaign.sheets.services import create_sheet, edit_sheet
from campaign.sheets.values import values_of
from rolls.growth.ledger import ledger_of
from rolls.house_rules.services import change_settings
from rolls.models import Request
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.rules.adjustments import MoveGauge
from rolls.rules.checks import Roll
from rolls.rules.dice.system import Check
from rolls.rules.plans import Side
from tests.campaign.forms import filled_in
from tests.rolls.play.script import state_of
from tests.seated import Phone
from tests.tables import by_gm, named


class Mage:
    def __init__(self, campaign, gm_client):
        self.campaign, self.client, self.gm = campaign, gm_client, by_gm(campaign)
        self.key, self.phone = named(campaign, "Maëlle").key, Phone(campaign, "Maëlle")

    def __getitem__(self, name):
        return values_of(Table(self.campaign).sheet(self.key))[name]

    def award(self, points, **more):
        return perform(self.gm, MoveGauge((self.key,), "experience", points, **more))

    def roll(self, *traits, secret=False):
        perform(self.gm, Roll((Side(self.key, traits),), secret=secret))

    def edit(self, changes):
        edit_sheet(self.gm, self.key, changes)

    def ask(self, trait):
        assert self.phone.post("seat_experience", **filled_in(self.look(trait))).status_code == 200
        return Request.objects.last().key

    def look(self, trait):
        return self.phone.get("seat_experience", dot=trait).text

    def by_gm(self, route, key, **data):
        return self.client.post(reverse(route, args=[self.campaign.key, key]), data)

    def ledger(self, reader):
        ledger = ledger_of(Table(self.campaign), self.key, reader)
        return [line.points for line in ledger.lines], ledger.unexplained


@pytest.fixture
def mage(d10, gm_client):
    return Mage(d10, gm_client)


@pytest.mark.parametrize(
    ("trait", "name", "rating", "price"),
    [("forces", "value.forces", 3, 16), ("", "entelechie", 4, 24), ("willpower", "current.willpower", 6, 5)],
)
def test_a_dot_is_paid_once_and_one_undo_takes_it_back(mage, trait, name, rating, price):
    mage.award(60)
    request, entries = mage.ask(trait), mage.campaign.entries.count()
    before = mage[name]
    answers = [mage.by_gm("approve_dot", request, price=price, token=token) for token in "aab"]
    assert [answer.status_code for answer in answers] == [204, 204, 422]
    assert (mage[name], mage["current.experience"]) == (rating, 60 - price)
    assert mage.campaign.entries.count() == entries + 1
    assert "data-request" not in mage.phone.get().text
    undo(mage.gm, mage.campaign.entries.latest("pk").key)
    assert (mage[name], mage["current.experience"], mage.ledger(GM)) == (before, 60, ([60], 0))


def test_a_purchase_is_refused_if_the_sheet_has_changed_under_it(mage):
    mage.award(20)
    request = mage.ask("forces")
    screen = mage.client.get(mage.campaign.get_absolute_url()).text
    shown = re.search(rf'id="answers-{request}".*?name="shown" value="(\w+)"', screen, re.DOTALL)[1]
    mage.award(-5)
    assert "has changed since" in mage.by_gm("approve_dot", request, price=1, shown=shown).text
    assert "costs 16, and Maëlle has only 15" in mage.by_gm("approve_dot", request, price=16).text
    mage.edit({"value.forces": 3})
    before = state_of(mage.campaign)
    assert "Forces is now at 3, not 2" in mage.by_gm("approve_dot", request, price=0).text
    assert "Forces is now at 3, not 2" in mage.client.get(mage.campaign.get_absolute_url()).text
    assert mage.by_gm("answer_request", request, granted=True).status_code == 422
    assert mage.by_gm("answer_request", request).status_code == 204
    assert state_of(mage.campaign) == before
    assert re.search(r"Raise Forces\s+· <b[^>]*>declined", mage.phone.get().text)


def test_only_the_gm_sets_a_price_and_a_roll_settles_no_dot(mage):
    mage.award(60)
    assert "now costs 10" in mage.phone.post("seat_experience", trait="life", rating=0, price=1).text
    assert "cannot raise" in mage.phone.post("seat_experience", trait="paradox", rating=20, price=0).text
    request = mage.ask("occult")
    perform(mage.gm, Roll((Side(mage.key, ("occult",)),)), answering=request)
    assert Request.objects.get().is_asked
    mage.by_gm("experience", mage.key, trait="occult", rating=3, price=0)
    assert (mage["value.occult"], mage["current.experience"], Request.objects.get().is_open) == (4, 60, False)
    mage.edit({"value.life": 3})
    for _ in range(2):
        mage.by_gm("approve_dot", mage.ask("life"), price=Request.objects.last().planned.price)
    assert (mage["value.life"], mage["current.experience"]) == (5, 60 - 24 - 32)
    assert "already at its maximum" in mage.look("life")


def test_the_table_of_prices_is_a_house_rule(mage, d20):
    address = reverse("settings", args=[mage.campaign.key])
    mage.client.post(address, filled_in(mage.client.get(address).text) | {"price_sphere": 7})
    assert "data-price>14<" in mage.look("forces")
    assert re.search(r"This table</b><span>Factor of a sphere · <b>7", mage.phone.get("seat_rules").text)
    shown = filled_in(mage.client.get(reverse("settings", args=[d20.key])).text)
    prices = {name: value for name, value in shown.items() if name.startswith("price_")}
    assert prices == {"price_attribute": "2", "price_skill": "2", "price_first_skill": "3", "price_arete": "8"}


def test_the_gain_is_shown_for_the_most_frequent_of_the_told_rolls(mage):
    for traits in ["wits occult", "wits occult", "occult intelligence", "wits alertness"]:
        mage.roll(*traits.split())
    page = mage.look("occult")
    assert re.findall(r"rolled (\d) time", page) == ["2", "1"]
    game = Table(mage.campaign).game
    before, after = (round(100 * game.actions.chance(Check(dice, 6))) for dice in (6, 7))
    assert re.findall(r"(\d+)\s?%", page)[:2] == [str(before), str(after)]
    mage.roll("perception", "occult", secret=True)
    assert mage.look("occult") == page
    change_settings(mage.gm, {"players_see_odds": False})
    assert "%" not in mage.look("occult")


def test_the_ledger_adds_up_and_keeps_secrets(mage):
    mage.award(10, reason="The traboule")
    save_trait(mage.gm, "experience", {"name": "XP"})
    secret = mage.award(4, reason="The pact", secret=True)
    mage.edit({"current.experience": 13})
    mage.by_gm("approve_dot", mage.ask("occult"), price=5)
    player = Reader(character=mage.key)
    assert (mage.ledger(GM), mage.ledger(player)) == (([-5, -1, 4, 10], 0), ([-5, 10], 3))
    page = mage.phone.get("seat_experience").text
    assert "The traboule" in page
    assert "The pact" not in page
    reveal(mage.gm, secret.key, mage.key)
    reveal(mage.gm, secret.key)
    assert mage.ledger(player) == ([4, -5, 10], -1)


def test_each_gauge_says_which_way_a_player_may_move_it(mage):
    perform(mage.gm, MoveGauge((mage.key,), "paradox", 3))
    moves = [("paradox", -1), ("experience", 1), ("paradox", 1), ("willpower", -1)]
    answers = [mage.phone.post("seat_gauge", gauge=gauge, points=points).status_code for gauge, points in moves]
    assert answers == [422, 422, 204, 204]
    address = reverse("edit_trait", args=[mage.campaign.key, "willpower"])
    fields = filled_in(mage.client.get(address).text)
    del fields["players_raise"]
    mage.client.post(address, fields)
    assert "Only the GM can raise Willpower" in mage.phone.post("seat_gauge", gauge="willpower", points=1).text
    disabled = re.findall(r'aria-label="(\w+ .1)" disabled', mage.phone.get().text)
    assert disabled == ["Willpower +1", "Paradox −1"]


def test_an_open_sheet_takes_ratings_only_until_its_character_is_in_play(mage):
    def save(changes, phone=mage.phone):
        return phone.post("seat_sheet", **filled_in(phone.get("seat_sheet").text) | changes)

    mage.edit({"open_to_player": True, "current.paradox": 4})
    mage.roll("wits", secret=True)
    assert save({"value.forces": 3}).status_code == 302
    assert "Only the GM can lower Paradox" in save({"current.paradox": 0}).text
    assert "Only the GM can raise Experience" in save({"current.experience": 9}).text
    mage.roll("wits")
    assert [save({name: 5}).status_code for name in ("value.forces", "entelechie")] == [422, 422]
    assert save({"description": "Older"}).status_code == 302
    assert [mage[name] for name in ("value.forces", "current.paradox", "description")] == [3, 4, "Older"]
    create_sheet(mage.gm, {"name": "Newcomer", "open_to_player": True, "current.experience": 15})
    newcomer = Phone(mage.campaign, "Newcomer")
    assert save({"value.forces": 2}, newcomer).status_code == 302
    perform(mage.gm, MoveGauge((named(mage.campaign, "Newcomer").key,), "experience", -15))
    assert save({"value.forces": 5}, newcomer).status_code == 422


def test_experience_has_no_maximum_but_its_traits_and_no_place_on_npcs(mage):
    mage.edit({"value.experience": 2})
    mage.award(50)
    assert 'data-current="50"><b>50</b></span>' in mage.phone.get().text
    assert mage.by_gm("gauge", mage.key, gauge="experience", points=50).status_code == 422
    foe = named(mage.campaign, "Mère Cottivet").key
    for route in ("controls", "edit_character"):
        pages = [mage.client.get(reverse(route, args=[mage.campaign.key, key])).text for key in (mage.key, foe)]
        assert ["Experience" in page for page in pages] == [True, False]
    assert "earns no experience" in mage.by_gm("experience", foe, trait="wits", rating=3, price=0).text


def test_the_campaign_list_says_when_each_was_last_played(mage):
    mage.edit({"description": "Prepared"})
    assert mage.client.get("/").text.count("Not played yet") == 2
    mage.roll("wits")
    page = mage.client.get("/").text
    assert (page.count("Not played yet"), page.count("Played just now")) == (1, 1)
    mage.campaign.entries.update(created=timezone.now() - timedelta(days=3))
    assert "Last played 3\xa0days ago" in mage.client.get("/").text


def test_the_campaign_list_tells_namesakes_apart_by_their_age(mage, gm):
    assert "Added" not in mage.client.get("/").text
    found_campaign(gm, mage.campaign.name, "d10")
    assert mage.client.get("/").text.count("Added just now") == 2
