"""The dice statistics and the rules page."""

import re

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from campaign.journal.reveals import reveal
from campaign.journal.undo import undo
from rolls.house_rules.services import change_settings
from rolls.play.acts import perform
from rolls.reference import tally
from rolls.rules.checks import FreeRoll
from rolls.rules.dice.faces import RandomCup, TypedCup
from rolls.rules.plans import Side
from tests.rolls.play.script import Scene, key_of, roll
from tests.seated import MASKED_CSRF_TOKEN, Phone
from tests.tables import by_gm

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


def typed_faces(campaign, *, is_gm=True):
    counted = tally.tally(campaign, is_gm=is_gm).items()
    return {
        kind.sides: [face for face, count in enumerate(counts, 1) for _ in range(count)]
        for kind, counts in counted
        if kind.typed
    }


def page(client, route, campaign):
    return client.get(reverse(route, args=[campaign.key])).text


def mark_of(html, words):
    (rule,) = (rule for rule in re.findall(r"<li>(.*?)</li>", html) if words in rule)
    return re.search(r">(.*?)</b>", rule)[1]


def odds_row(html, grid, size):
    row = re.search(rf'data-odds="{grid}".*?<th scope="row">{size}</th>(.*?)</tr>', html, re.DOTALL)[1]
    return [strip_tags(cell) for cell in re.findall(r"<td.*?</td>", row)]


@pytest.mark.parametrize("is_gm", [True, False])
def test_every_kind_of_roll_is_counted(empty_d20, is_gm):
    scene = Scene(empty_d20)
    scene.add(a=5, b=5)
    roll(empty_d20, "17 18", Side(bare=5), Side(bare=6), opposed=True)
    scene.attack("a", "b", damage="2", parry="miss")
    scene.cast("a", "10 7 3 / 4", damage="1D4", targets=("b",))
    scene.wound("a", "1D6", "5")
    scene.wound("a", 1)
    perform(scene.gm, FreeRoll("1D6-1D8"), TypedCup("6 8"))
    expected = {20: [1, 17, 18, 20], 10: [2, 3, 7, 10], 4: [4], 6: [5, 6], 8: [8]}
    assert typed_faces(empty_d20, is_gm=is_gm) == expected


def test_typed_dice_count_apart(empty_d10):
    perform(by_gm(empty_d10), FreeRoll("3D6"), RandomCup())
    perform(by_gm(empty_d10), FreeRoll("1D6"), TypedCup("2"))
    counted = tally.tally(empty_d10, is_gm=True)
    assert {kind: sum(counts) for kind, counts in counted.items()} == {(False, 6): 3, (True, 6): 1}


def test_an_undone_or_revealed_roll_counts_once(empty_d10):
    rolled = roll(empty_d10, "3", Side(bare=1))
    assert typed_faces(empty_d10, is_gm=False) == {10: [3]}
    undo(by_gm(empty_d10), rolled.key)
    reveal(by_gm(empty_d10), roll(empty_d10, "4", Side(bare=1), secret=True).key)
    assert typed_faces(empty_d10) == {10: [3, 4]}
    assert typed_faces(empty_d10, is_gm=False) == {}


def test_counting_goes_on_from_where_it_stopped_unless_the_journal_went_back(empty_d10):
    first = roll(empty_d10, "3", Side(bare=1))
    assert typed_faces(empty_d10) == {10: [3]}
    empty_d10.entries.filter(pk=first.pk).update(facts={})
    second = roll(empty_d10, "4", Side(bare=1))
    assert typed_faces(empty_d10) == typed_faces(empty_d10) == {10: [3, 4]}
    empty_d10.entries.filter(pk=second.pk).delete()
    assert typed_faces(empty_d10) == {}


@pytest.mark.parametrize("is_gm", [True, False])
def test_a_restart_goes_on_from_the_saved_count(empty_d10, monkeypatch, is_gm):
    monkeypatch.setattr(tally, "SAVED_EVERY", 1)
    first, second = (roll(empty_d10, face, Side(bare=1)) for face in "34")
    assert typed_faces(empty_d10, is_gm=is_gm) == {10: [3, 4]}
    tally._kept.cache_clear()
    empty_d10.entries.filter(pk=first.pk).update(facts={}, told={})
    undo(by_gm(empty_d10), second.key)
    roll(empty_d10, "5", Side(bare=1))
    assert typed_faces(empty_d10, is_gm=is_gm) == {10: [3, 4, 5] if is_gm else [3, 5]}


def test_secrets_change_no_byte_of_a_seats_statistics(d10, gm_client):
    phone, hidden = Phone(d10, "Bob"), Side(key_of(d10, "Vesper"), bare=1)
    roll(d10, "3 9", Side(bare=1), hidden)
    assert typed_faces(d10, is_gm=False)[10].count(9) == typed_faces(d10)[10].count(9) - 1
    before, gm_before = phone.get("seat_statistics").text, page(gm_client, "statistics", d10)
    roll(d10, "5", hidden)
    secret = perform(by_gm(d10), FreeRoll("1D12", secret=True), TypedCup("7"))
    reveal(by_gm(d10), secret.key, key_of(d10, "Maëlle"))
    assert MASKED_CSRF_TOKEN.sub("", phone.get("seat_statistics").text) == MASKED_CSRF_TOKEN.sub("", before)
    assert "typed-12" not in gm_before
    assert "typed-12" in page(gm_client, "statistics", d10)


def test_the_page_waits_for_enough_dice_before_it_judges(empty_d10, gm_client):
    assert "No dice yet" in page(gm_client, "statistics", empty_d10)
    perform(by_gm(empty_d10), FreeRoll("29D6"), TypedCup("6 " * 29))
    assert "It takes at least 30 dice" in page(gm_client, "statistics", empty_d10)
    perform(by_gm(empty_d10), FreeRoll("1D6"), TypedCup("6"))
    html = page(gm_client, "statistics", empty_d10)
    assert "A very unusual spread" in html
    assert "mean 6.0, expected 3.5" in html


def test_the_switches_reword_the_rules_and_move_the_odds(empty_d10, gm_client):
    html = page(gm_client, "rules", empty_d10)
    assert mark_of(html, "A 1 cancels one success") == "D10 text"
    assert mark_of(html, "Dexterity + Wits") == "Ruling"
    assert odds_row(html, "pool", 1)[1] == "49"
    switches = {"tens": "off", "ones": "off", "botch": "no-success", "wide_difficulty": True}
    change_settings(by_gm(empty_d10), switches | {"initiative_second": "perception"})
    html = page(gm_client, "rules", empty_d10)
    assert "A 1 cancels one success" not in html
    for words in ("A 1 cancels nothing", "no extra die", "is a botch", "2 to 10", "Dexterity + Perception"):
        assert mark_of(html, words) == "This table"
    assert odds_row(html, "pool", 1) == [str(percent) for percent in range(90, 0, -10)]
    assert odds_row(html, "botch", 1) == ["10"] * 9


def test_d20_switches(empty_d20, gm_client):
    html = page(gm_client, "rules", empty_d20)
    assert mark_of(html, "The highest Finesse + Physique") == "D20 text"
    assert odds_row(html, "d20", 17) == ["100", "100", "95", "85", "75", "65", "45"]
    change_settings(by_gm(empty_d20), {"strictly_under": True, "naturals": True, "players_roll": False})
    html = page(gm_client, "rules", empty_d20)
    assert {mark_of(html, words) for words in ("of 0 fails", "a 20 fails", "rolled by the GM")} == {"This table"}
    assert odds_row(html, "d20", 17) == ["95", "95", "90", "80", "70", "60", "40"]


def test_a_seat_gets_no_odds_where_the_house_rules_hide_them(d10, gm_client):
    phone = Phone(d10, "Bob")
    assert "data-odds" in phone.get("seat_rules").text
    change_settings(by_gm(d10), {"players_see_odds": False})
    assert "data-odds" not in phone.get("seat_rules").text
    assert "data-odds" in page(gm_client, "rules", d10)


def test_a_journal_that_was_never_counted_is_read_in_steps(empty_d10, gm_client, monkeypatch):
    monkeypatch.setattr("rolls.reference.views.FIRST_STEP", 1)
    monkeypatch.setattr("rolls.reference.views.STEP", 2)
    for face in "3456":
        roll(empty_d10, face, Side(bare=1))
    address = reverse("statistics", args=[empty_d10.key])
    pages = [gm_client.get(address, headers={"HX-Request": "true"} if step else {}).text for step in range(3)]
    assert ["Counting the dice" in each for each in pages] == [True, True, False]
    assert typed_faces(empty_d10) == {10: [3, 4, 5, 6]}
